"""The spec rejects every known mistake by fixed cases, points at its note and names it."""

import pytest

from nlspec.mistakes import MISTAKES
from nlspec.tool.checking.running import Run
from nlspec.tool.model.checks import Effort
from nlspec.tool.readers.pages import cases, note_of, rules
from nlspec.tool.targets.altered import Mistaken

from .generated import require_current
from .measures import examined_mistake

pytestmark = pytest.mark.xdist_group("mistakes")  # they share the runs of `examined_mistake`

# It shows only across the calls of two systems, and a diagnosis replays one system's.
UNNAMED = {"b-reuses-the-vote-of-a"}


@pytest.mark.parametrize("mistake", MISTAKES, ids=repr)
def test_a_mistake_is_caught_placed_and_named(mistake):
    found = examined_mistake(mistake)
    assert mistake.rule in found.broken
    assert found.look_first[0] == note_of(mistake.rule)
    assert found.diagnoses == ([] if mistake.name in UNNAMED else [mistake.name])


@pytest.mark.parametrize("rule", rules())
def test_a_rules_own_cases_reject_some_mistake(rule):
    own = [case for case in cases() if case.rule == rule]
    likely_first = sorted(MISTAKES, key=lambda mistake: mistake.rule != rule)
    runs = (Run(Mistaken(mistake), Effort()) for mistake in likely_first)
    assert any(run.perform(case).failure for run in runs for case in own)


def test_names_are_distinct():
    assert len({mistake.name for mistake in MISTAKES}) == len(MISTAKES)


def test_the_docs_figures_are_current():
    require_current("catalogue")
