"""Running a law, above all one that calls several operations."""

from types import SimpleNamespace

import pytest

import nlref
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.classes import grades
from nlspec.tool.check.suite import all_checks, select
from tests.measures import failure_of

from .helpers import checked
from .test_known import record

COPY = "NL61.recall-is-free/copy-recall-is-one"
REBUILDS = "NL67.maximal-run/spans-rebuild-their-row"
FEW = "NL61.recall-is-free,NL61.no-choice"  # cases of `summarize`, and laws of `score_summaries`
SCORES = "import nlref\nfrom nlref import overlap, score_summaries\n"
SHORT_COPY = f"""{SCORES}
def summarize(fiction, procedure, train, notes):
    return nlref.summarize(fiction, "first" if procedure == "copy" else procedure, train, notes)
"""


def test_hypothesis_shrinks_the_example_that_breaks_a_law(monkeypatch):
    monkeypatch.setattr("nlspec.tool.check.checker.diagnose", lambda *_: None)
    source = "import nlref\nspans = lambda x: [] if x.count('x') > 1 else nlref.spans(x)"
    assert checked(source, REBUILDS, True).findings[0]["params"] == {"labels": ["x", "x"]}


def test_a_wrong_answer_that_keeps_a_law_does_not_fail_it():
    law = "NL59.balanced/balanced-is-a-symmetric-low-mean"
    assert checked("balanced = lambda p, r: min(p, r)", law).verdict == "conforms"


def test_a_wrong_answer_that_does_not_come_back_still_fails_a_law():
    source = """
        import nlref
        calls = iter(range(10**6))
        spans = lambda x: [[0, 0, "ghost"]] if next(calls) == 5 else nlref.spans(x)
    """
    assert checked(source, REBUILDS, True).verdict == "fails"


def test_a_law_that_needs_an_unselected_operation_is_not_run_and_the_rest_conforms():
    report = checked(SHORT_COPY, "NL61.recall-is-free")
    assert (report.data()["checks"][COPY], report.verdict) == ("not-run", "conforms")
    assert (report.operations["score_summaries"], report.exit_status) == ("pass", 0)
    assert "laws that also call an operation" in report.text


def test_a_missing_operation_costs_only_itself():
    report = checked(SCORES, FEW)
    assert (report.data()["checks"][COPY], report.verdict) == ("not-run", "partial")
    assert (report.write_next, grades(report)) == ("summarize", [2, 3, 1, 2])


def test_a_failure_counts_against_the_operation_that_was_wrong():
    report = checked(SHORT_COPY, FEW)
    assert (report.data()["checks"][COPY], report.failing_operations) == ("fail", ["summarize"])
    assert [finding["variant"] for finding in report.findings] == ["summarize copy"]
    assert grades(report) == [2, 3, 1, 2]


@pytest.mark.parametrize(
    ("source", "verdict"),
    [("from nlref import *", "conforms"), (SHORT_COPY, "fails"), (SCORES, None)],
    ids=["right", "wrong", "missing"],
)
def test_a_law_that_is_named_selects_its_operations_and_never_passes_without_them(source, verdict):
    assert checked(source, COPY).verdict == verdict


def test_a_known_failure_of_the_other_operation_excuses_the_law(tmp_path):
    only = f"{COPY},NL61.no-choice"
    assert COPY not in record(tmp_path / "known.txt", SHORT_COPY, only)
    report = checked(SHORT_COPY, only, known=tmp_path / "known.txt")
    assert (report.exit_status, report.data()["checks"][COPY]) == (0, "fail")


def test_a_mark_selects_operations_as_only_does(repo):
    repo.save("mine.py", SHORT_COPY)
    done = repo.spec(f"mine, only={FEW!r}", "-m", "not nlspec_summarize")
    assert (done.returncode, done.outcomes[COPY]) == (0, "skipped"), done.text


def test_a_wrong_answer_is_not_passed_on_as_invalid_input():
    module = SimpleNamespace(**vars(nlref) | {"label_tokens": lambda **_: [["x"] * 99]})
    implementation = Module(Options(module))
    [law] = select(all_checks(), ["NL72.d-marks-everything/d-gets-one-on-overlap"], False)
    assert failure_of(implementation, law).call.request.operation == "label_tokens"
    assert all(answer_if_any(request) is not None for request in implementation.history)
