"""Real libraries fail just as their known failures say, and new bugs in them are caught."""

from itertools import product

import pytest

from nlspec.contract.compare import about
from nlspec.lessons.study import Study
from nlspec.tool.author.figures import figures
from nlspec.tool.check.checker import Checker
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from scripts.manual import require_current
from tests.blind_bugs.planted import PLANTED
from tests.helpers import deep_only, needs_node
from tests.measures import report_on

from . import LIBRARIES, checked, failed_cases

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("libraries")]  # they share `checked`
BY_NAME = {library.known.stem: library for library in LIBRARIES}
NAMES = [pytest.param(x, marks=needs_node) if x == "js_rouge" else x for x in BY_NAME]
BUGS = [(name, bug) for name in BY_NAME for bug in PLANTED.get(BY_NAME[name].name, [])]


@pytest.mark.parametrize("name", NAMES)
def test_a_library_fails_just_as_recorded_and_each_difference_is_explained(name):
    library = BY_NAME[name]
    assert checked(library)["known"] == {"departures": []}
    explained = {rule for difference in library.differences for rule in difference.rules.split()}
    assert {case.rule for case in failed_cases(library)} == explained


@deep_only
@pytest.mark.parametrize("name", NAMES)
def test_a_library_fails_just_as_recorded_in_a_full_check(name):
    assert report_on(BY_NAME[name].options(known=BY_NAME[name].known)).unexpected == []


def test_with_its_own_tokens_rouge_scores_overlap_conforms():
    library = BY_NAME["rouge_score_own_tokens"]
    assert checked(library)["operations"]["overlap"] == "pass"
    assert "fails" not in library.known.read_text("utf-8")


@pytest.mark.parametrize(("name", "bug"), BUGS, ids=str)
def test_a_planted_bug_fails_a_run_with_known_failures(name, bug):
    library = BY_NAME[name]
    operation, _ = bug.witness[-1]
    only = "overlap" if library.own_tokens and operation == "tokenize" else operation
    checker = Checker(library.options(bug.edits, known=library.known, only=(only,)))
    checks = sorted(checker.checks, key=lambda check: check.name == "every-small-input")
    assert any(checker.run(check).unexpected for check in checks)


def test_rouge_score_reproduces_the_lessons_overlap():
    adapter = BY_NAME["rouge_score"].options().implementation
    study = Study(read_fiction(PUBLISHED))
    for procedure, n in product(study.summaries, (1, 2)):
        pairs = zip(study.summaries[procedure], study.held_out, strict=True)
        theirs = [adapter.overlap(candidate, note["summary"], n) for candidate, note in pairs]
        assert theirs == about(study.overlaps(procedure, n))


def test_seqeval_reproduces_the_entity_column():
    adapter = BY_NAME["seqeval"].options().implementation
    study = Study(read_fiction(PUBLISHED))
    for system, printed in figures()["tables"]["systems"].items():
        score = adapter.entity_scores(study.gold, study.rows[system])["balanced"]
        assert f"{score:.4f}" == str(printed["entity"])


@needs_node
def test_the_manuals_table_is_current():
    require_current("differences")
