"""What is asked of the reference and of no other implementation."""

from typing import Any

import pytest

import nlref
from nlref.fiction import Fiction
from nlspec.laws.strategies import fictions
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.tool.basics.folders import shipped
from nlspec.tool.model.laws import QUICK_EXAMPLES, for_examples
from nlspec.tool.readers.notation import pets

from .studies import study_of, under

STRAY = {"kind": "fish", "phrases": ["purrs"], "text": "purrs", "summary": "purrs"}


@pytest.mark.parametrize("name", [under(c.rule, n, name=n) for n, c in CLAIMS.items() if c.law])
def test_a_claim_that_is_a_law_holds_in_every_fiction(name: str) -> None:
    def holds(study: Study) -> None:
        outcome, evidence = CLAIMS[name].judge(study)
        assert outcome, evidence

    def holds_in(fiction: Fiction) -> None:
        holds(Study(fiction))

    for path in shipped():
        holds(study_of(path))
    for_examples(fictions(), holds_in, seed=0, examples=QUICK_EXAMPLES)


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        under("NL63.refusals", "summarize", ("copy", [STRAY], []), name="summarize"),
        under("NL59.refusals", "score_summaries", (["x"], [STRAY]), name="score_summaries"),
        under("NL65.refusals", "gold_labels", (STRAY,), name="gold_labels"),
        under("NL71.refusals", "label_tokens", ("D", [STRAY], []), name="label_tokens"),
        under("NL70.refusals", "baselines", ([STRAY], [STRAY]), name="baselines"),
    ],
)
def test_a_note_of_an_unknown_kind_is_refused(operation: str, arguments: tuple[Any, ...]) -> None:
    """Such a note is inconsistent, so it is never sent to a target."""
    with pytest.raises(ValueError, match="unknown kind 'fish'"):
        getattr(nlref, operation)(pets(), *arguments)
