import pytest

from nlspec.lessons.study import Study
from nlspec.tool.author.figures import figures, stale
from nlspec.tool.check.checker import Checker
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from scripts.manual import require_current
from tests.blind_bugs.planted import PLANTED
from tests.helpers import deep_only, needs_node
from tests.measures import report_on

from . import LIBRARIES, checked, failed_cases
from .table import differing_pairs

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("libraries")]  # they share `checked`
[SEQEVAL] = [library for library in LIBRARIES if library.name == "seqeval"]


@pytest.mark.parametrize(
    "library",
    [pytest.param(x, id=x.known.stem, marks=[needs_node] * x.in_javascript) for x in LIBRARIES],
)
def test_a_library_fails_just_as_recorded_and_each_difference_is_explained(library):
    report = checked(library)
    assert report["known"] == {"departures": []}
    explained = {rule for difference in library.differences for rule in difference.rules}
    assert {case.rule for case in failed_cases(library)} == explained


@deep_only
@needs_node
@pytest.mark.parametrize("library", LIBRARIES, ids=lambda library: library.known.stem)
def test_so_it_does_on_every_other_check(library):
    report = report_on(library.options(known=library.known))
    assert report.unexpected == []


def test_with_its_own_tokens_rouge_scores_overlap_conforms():
    [library] = [library for library in LIBRARIES if library.own_tokens]
    assert checked(library)["operations"]["overlap"] == "pass"
    assert "fails" not in library.known.read_text("utf-8")


@pytest.mark.parametrize(
    ("library", "bug"),
    [
        pytest.param(library, bug, id=f"{library.known.stem}-{bug.name}")
        for library in LIBRARIES
        for bug in PLANTED.get(library.name, [])
    ],
)
def test_a_planted_bug_fails_a_run_with_known_failures(library, bug):
    operation, _ = bug.witness[-1]
    only = "overlap" if library.own_tokens and operation == "tokenize" else operation
    checker = Checker(library.options(bug.edits, known=library.known, only=(only,)))
    checks = sorted(checker.checks, key=lambda check: check.name == "every-small-input")
    assert any(checker.run(check).unexpected for check in checks)


def test_rouge_score_reproduces_the_lessons_overlap():
    assert differing_pairs(LIBRARIES[0]) == 0


def test_seqeval_reproduces_the_entity_column():
    adapter = SEQEVAL.options().implementation
    study = Study(read_fiction(PUBLISHED))
    column = {
        s: adapter.entity_scores(study.gold, rows)["balanced"] for s, rows in study.rows.items()
    }
    assert (
        stale({s: row["entity"] for s, row in figures()["tables"]["systems"].items()}, column) == []
    )


@needs_node
@pytest.mark.parametrize(
    "block", [pytest.param("libraries", marks=deep_only), "differences", "confirmations"]
)
def test_the_docs_table_is_current(block):
    require_current(block)
