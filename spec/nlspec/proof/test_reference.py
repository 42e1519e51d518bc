"""What is asked of the reference and of no other implementation."""

from typing import Any

import pytest
from hypothesis import given

import nlref
from nlref.fiction import KEYS
from nlref.validity import checked
from nlspec.laws.strategies import Settings, fictions
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.tool.core.folders import shipped_fictions
from nlspec.tool.core.notation import pets

from .studies import param_for_rule, study_of

STRAY = {"kind": "fish", "phrases": ["purrs"], "text": "purrs", "summary": "purrs"}
LAWS = [param_for_rule(claim.rule, name, name=name) for name, claim in CLAIMS.items() if claim.law]


@pytest.mark.parametrize("name", LAWS)
def test_a_claim_that_is_a_law_holds_in_the_shipped_fictions(name: str) -> None:
    for path in shipped_fictions():
        judged = CLAIMS[name].judge(study_of(path))
        assert judged.holds, judged.evidence


@pytest.mark.parametrize("name", LAWS)
@given(fiction=fictions())
def test_a_claim_that_is_a_law_holds_in_every_fiction(name: str, fiction: Settings) -> None:
    judged = CLAIMS[name].judge(Study(checked(fiction)))
    assert judged.holds, judged.evidence


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        param_for_rule("NL63.refusals", "summarize", ("copy", [STRAY], []), name="summarize"),
        param_for_rule(
            "NL59.refusals", "score_summaries", (["x"], [STRAY]), name="score_summaries"
        ),
        param_for_rule("NL65.refusals", "gold_labels", (STRAY,), name="gold_labels"),
        param_for_rule("NL71.refusals", "label_tokens", ("D", [STRAY], []), name="label_tokens"),
        param_for_rule("NL70.refusals", "baselines", ([STRAY], [STRAY]), name="baselines"),
    ],
)
def test_a_note_of_an_unknown_kind_is_rejected(operation: str, arguments: tuple[Any, ...]) -> None:
    """Such a note is inconsistent, so it is never sent to an implementation."""
    with pytest.raises(ValueError, match="unknown kind 'fish'"):
        getattr(nlref, operation)(pets(), *arguments)


@pytest.mark.rule("NL56.refusals")
@pytest.mark.parametrize("key", ["seed", "stream_offset", "train_size", "held_out_size"])
def test_a_fiction_may_use_the_last_stream_and_no_more(key: str) -> None:
    fiction = pets() | {"seed": KEYS - 3, "stream_offset": 1, "train_size": 1, "held_out_size": 1}
    assert len(nlref.corpus(fiction)["held_out"]) == 1
    with pytest.raises(ValueError, match="is too large"):
        nlref.corpus(fiction | {key: fiction[key] + 1})
