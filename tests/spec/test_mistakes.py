"""The spec rejects every known mistake, and every law rejects some mistake."""

from contextlib import suppress

import pytest

from nlspec.contract.mistakes import Mistake
from nlspec.contract.operations import Request
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.laws import law_checks
from nlspec.tool.check.replies import WRONG_ANSWER
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import FICTIONS
from nlspec.tool.core.pages import cases, note_of
from nlspec.tool.core.patching import replacing
from tests.helpers import sampled
from tests.measures import Mistaken, code_reached, examined_mistake, failure_of

BY_NAME = {mistake.name: mistake for mistake in MISTAKES}
UNNAMED = "b-reuses-the-vote-of-a"  # it needs calls to two systems, and a diagnosis replays one
# The mistake that each of these laws must reject. For other laws, the test searches for one.
REJECTED_BY = {
    "a-longer-stream-begins-as-a-shorter": "stream-runs-on",
    "a-text-matches-itself": "matches-deduplicated",
    "clipping-never-undercounts": "n-grams-in-a-set",
    "each-summary-stands-alone": "votes-carried-over",
    "first-phrase-has-precision-one": "commas-kept",
    "foreign-words-never-raise-precision": "last-n-gram-lost",
    "gold-scores-one-against-itself": "last-span-lost",
    "names-and-order-change-no-document-score": "kind-tie-alphabetical",
    "names-and-order-change-no-entity-score": "label-cut-at-a-hyphen",
    "one-other-word-spoils-an-ngram": "n-capped-at-two",
    "only-the-tokens-count": "empty-tokens-kept",
    "order-of-notes-changes-no-summary-score": "last-note-left-out",
    "shares-decide-only-the-kind": "lender-by-shares",
    "the-rule-makes-every-summary": "summary-is-first-phrase",  # so it does not rely on that rule
    "the-selector-keeps-a-subsequence": "selector-may-say-nothing",
}


@pytest.mark.parametrize("mistake", MISTAKES, ids=repr)
@pytest.mark.slow
def test_a_mistake_is_rejected_under_its_own_rule(mistake):
    """A few fail no case of that rule. The diagnosis of a generated failure then names the rule."""
    own = (case for case in cases() if case.rule == mistake.rule)
    fails_a_case = any(failure_of(Mistaken(mistake), case) for case in own)
    assert fails_a_case or mistake.rule in examined_mistake(mistake).broken


@pytest.mark.parametrize("mistake", sampled(MISTAKES, 15), ids=repr)
@pytest.mark.slow
def test_a_mistake_is_told_from_the_others(mistake):
    found = examined_mistake(mistake)
    assert mistake.rule in found.broken
    assert found.look_first[0] == note_of(mistake.rule)
    assert found.diagnoses == ([] if mistake.name == UNNAMED else [mistake.name])


def likely_first(rule):
    return sorted(MISTAKES, key=lambda m: (m.rule != rule, note_of(m.rule) != note_of(rule)))


def mistakes_to_try(law):
    if law.name in REJECTED_BY:
        return [BY_NAME[REJECTED_BY[law.name]]]
    reached = set().union(*(code_reached(c) for c in cases() if c.operation == law.operation))
    return [mistake for mistake in likely_first(law.rule) if mistake.replaces.__code__ in reached]


@pytest.mark.parametrize("law", law_checks(), ids=lambda law: law.name)
def test_a_law_rejects_some_mistake(law, monkeypatch):
    """The mistake must give a well-formed answer. A crash does not count."""
    monkeypatch.delenv("CI", raising=False)  # or pytest diffs the lists of each failed assertion
    failures = (failure_of(Mistaken(mistake), law) for mistake in mistakes_to_try(law))
    is_rejected = any(failure and failure.problem == WRONG_ANSWER for failure in failures)
    assert is_rejected, "add a mistake to spec/nlspec/mistakes that breaks this law"


@pytest.mark.parametrize("claim", [c for c in CLAIMS.values() if c.law], ids=lambda c: c.id)
def test_a_claim_that_is_a_law_rejects_some_mistake(claim):
    fiction = read_fiction(FICTIONS / "helpdesk.toml")
    for mistake in likely_first(claim.rule):
        with replacing(Mistaken(mistake).replacements), suppress(Exception):  # a crash is no proof
            if not claim.judge(Study(fiction)).holds:
                return
    pytest.fail("add a mistake to spec/nlspec/mistakes that breaks this claim")


def test_names_are_distinct():
    assert len(BY_NAME) == len(MISTAKES)


@pytest.mark.parametrize("other", ["ngrams", len, lambda tokens, n: tokens])
def test_a_mistake_can_replace_only_a_function_of_the_reference(other):
    with pytest.raises(TypeError, match="not in nlref"):
        Mistake("a", "NL59.n-grams", "", "", replaces=other, by=len)


def test_the_reference_is_restored_after_a_mistake_that_raises():
    request = Request.of("balanced", 0, 0)
    assert Mistaken(BY_NAME["balanced-of-zeros-crashes"]).ask(request).kind == "error"
    assert request.reference_answer() == 0
