"""A law that calls several operations: when it runs, and which operation its failure costs."""

from types import SimpleNamespace

import pytest

import nlref
from nlspec.contract.operations import Request
from nlspec.inputs import Profile
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.check import prefetching
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.classes import grades
from nlspec.tool.check.reports.text import report_text
from nlspec.tool.check.suite import all_checks, select
from tests.helpers import check, save
from tests.measures import failure_of, report_on

COPY = "NL61.recall-is-free/copy-recall-is-one"
FEW = "NL61.recall-is-free,NL61.no-choice"  # cases of `summarize`, and laws of `score_summaries`
SHORT_COPY = """
    import nlref
    from nlref import overlap, score_summaries

    def summarize(fiction, procedure, train, notes):
        return nlref.summarize(fiction, "first" if procedure == "copy" else procedure, train, notes)
"""


def short_copy(fiction, procedure, train, notes):
    return nlref.summarize(fiction, "first" if procedure == "copy" else procedure, train, notes)


def report_with(only, **functions):
    """Run the worked cases and the laws of a selection, with right scores and these functions."""
    module = SimpleNamespace(overlap=nlref.overlap, score_summaries=nlref.score_summaries)
    vars(module).update(functions)
    checks = [x for x in select(all_checks(), [only], False) if x.kind in ("case", "law")]
    report = report_on(Options("impl.py", only=(only,)), Module(Options(module)), checks)
    report.statuses = report.data()["checks"]
    return report


def test_a_law_that_needs_an_unselected_operation_is_not_run_and_the_rest_conforms():
    report = report_with("score_summaries", summarize=short_copy)
    assert (report.statuses[COPY], report.verdict, report.exit_status) == ("not-run", "conforms", 0)
    assert report.operations["score_summaries"] == "pass"
    assert "laws that also call an operation" in report_text(report)


def test_a_missing_operation_costs_only_itself():
    report = report_with("score_summaries,NL61.copy")
    assert (report.statuses[COPY], report.verdict) == ("not-run", "partial")
    assert report.operations["score_summaries"] == "pass"
    assert report.write_next == "summarize"


def test_a_law_that_is_named_selects_its_operations_and_is_never_a_pass_without_them():
    assert report_with(COPY, summarize=nlref.summarize).verdict == "conforms"
    assert report_with(COPY, summarize=short_copy).verdict == "fails"
    report = report_with(COPY)
    assert (report.verdict, report.exit_status) == (None, 2)
    assert "also calls summarize, which is not implemented" in report.why_no_verdict


def test_a_failure_counts_against_the_operation_that_was_wrong():
    report = report_with(FEW, summarize=short_copy)
    assert (report.statuses[COPY], report.failing_operations) == ("fail", ["summarize"])
    assert [finding["variant"] for finding in report.findings] == ["summarize copy"]


@pytest.mark.parametrize("functions", [{}, {"summarize": short_copy}], ids=["missing", "wrong"])
def test_a_grade_loses_only_the_other_operation(functions):
    report = report_with(FEW, **functions)
    assert grades(report) == [2, 3, 1, 2]


def test_a_known_failure_of_the_other_operation_excuses_the_law(tmp_path):
    save(tmp_path / "impl.py", SHORT_COPY)
    only = f"--only={COPY},NL61.no-choice"
    check(tmp_path, "impl.py", only, "--write-known=known.txt")
    assert COPY not in (tmp_path / "known.txt").read_text()
    done = check(tmp_path, "impl.py", only, "--known=known.txt")
    assert (done.returncode, done.report["checks"][COPY]) == (0, "fail")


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


@pytest.mark.parametrize("summarize", [nlref.summarize, short_copy])
def test_calls_that_were_made_ahead_change_nothing_that_is_sent(summarize, monkeypatch):
    def run():
        module = SimpleNamespace(summarize=summarize, score_summaries=nlref.score_summaries)
        implementation = Module(Options(module))
        failure = failure_of(implementation, *select(all_checks(), [COPY], False))
        sent = [Request(x.operation, x.arguments) for x in implementation.history]
        return failure and failure.call, sent

    direct = run()
    fetched = {(COPY, Profile()): prefetching.packed_calls(COPY, Profile())}
    monkeypatch.setattr(prefetching, "FETCHED", fetched)
    assert run() == direct and len(direct[1]) > 1
