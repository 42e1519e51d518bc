"""The spec rejects every known mistake, and every rule and law rejects some mistake."""

import pytest

from nlref.text import ngrams
from nlspec.contract.mistakes import Mistake
from nlspec.contract.operations import Request
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.laws import all_laws, law_checks
from nlspec.tool.check.replies import WRONG_ANSWER
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import FICTIONS
from nlspec.tool.core.pages import cases, note_of
from nlspec.tool.core.patching import replacing
from tests.helpers import sampled
from tests.measures import ByKeyword, Mistaken, code_reached, examined_mistake, failure_of

# It shows only across the calls of two systems, and a diagnosis replays one system's.
UNNAMED = {"b-reuses-the-vote-of-a"}


@pytest.mark.parametrize("mistake", MISTAKES, ids=repr)
@pytest.mark.slow
def test_a_mistake_is_rejected_under_its_own_rule(mistake):
    """A few fail no case of that rule, and get it from the diagnosis of a generated failure."""
    own = (case for case in cases() if case.rule == mistake.rule)
    fails_a_case = any(failure_of(Mistaken(mistake), case) for case in own)
    assert fails_a_case or mistake.rule in examined_mistake(mistake).broken


@pytest.mark.parametrize("mistake", sampled(MISTAKES, 15), ids=repr)
@pytest.mark.slow
def test_a_mistake_is_told_from_the_others(mistake):
    """That other code gets the same names is shown by tests/check/test_naming.py."""
    found = examined_mistake(mistake)
    assert mistake.rule in found.broken
    assert found.look_first[0] == note_of(mistake.rule)
    assert found.diagnoses == ([] if mistake.name in UNNAMED else [mistake.name])


def is_refuted(statement, mistake, examples):
    """Only a failed `assert` counts. A mistake that crashes says nothing for the law."""
    with replacing(Mistaken(mistake).replacements):
        for example in examples:
            try:
                statement(ByKeyword(), **example)
            except AssertionError:
                return True
            except Exception:
                continue
    return False


def likely_first(rule):
    return sorted(MISTAKES, key=lambda m: (m.rule != rule, note_of(m.rule) != note_of(rule)))


@pytest.mark.parametrize("law", all_laws(), ids=lambda law: law.name)
def test_a_law_rejects_some_mistake(law, monkeypatch):
    """By an answer of the right shape, and as any implementation is judged."""
    monkeypatch.delenv("CI", raising=False)  # or pytest diffs the lists of each failed assertion
    [check] = [check for check in law_checks() if check.id == law.id]
    reached = set().union(*(code_reached(c) for c in cases() if c.operation == law.operation))
    for mistake in likely_first(law.rule):
        if mistake.replaces.__code__ in reached:
            wrong = failure_of(Mistaken(mistake), check)
            if wrong and wrong.problem == WRONG_ANSWER:
                return
    pytest.fail("add a mistake to spec/nlspec/mistakes that breaks this law")


@pytest.mark.parametrize("claim", [c for c in CLAIMS.values() if c.law], ids=lambda c: c.id)
def test_a_claim_that_is_a_law_rejects_some_mistake(claim):
    def statement(impl, fiction):
        assert claim.judge(Study(fiction, impl)).holds

    examples = [{"fiction": read_fiction(FICTIONS / "helpdesk.toml")}]
    assert any(is_refuted(statement, mistake, examples) for mistake in likely_first(claim.rule))


def test_the_law_of_summaries_does_not_lean_on_the_rule_that_it_tests():
    [law] = [law for law in law_checks() if law.name == "the-rule-makes-every-summary"]
    [mistake] = [mistake for mistake in MISTAKES if mistake.name == "summary-is-first-phrase"]
    assert failure_of(Mistaken(mistake), law).problem == WRONG_ANSWER


def test_names_are_distinct():
    assert len({mistake.name for mistake in MISTAKES}) == len(MISTAKES)


@pytest.mark.parametrize("stranger", ["ngrams", len, lambda tokens, n: tokens])
def test_a_mistake_can_replace_only_a_function_of_the_reference(stranger):
    with pytest.raises(TypeError, match="not in nlref"):
        Mistake("a", "NL59.n-grams", "", "", replaces=stranger, by=ngrams)


def test_the_reference_is_whole_again_after_a_mistake_that_raises():
    [mistake] = [mistake for mistake in MISTAKES if mistake.name == "balanced-of-zeros-crashes"]
    request = Request.of("balanced", 0, 0)
    assert Mistaken(mistake).ask(request).kind == "error"
    assert request.reference_answer() == 0
