"""What a check makes of a reply."""

from types import SimpleNamespace

import pytest

import nlref
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import verdict
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.module import Module
from tests.measures import result_of


def perform(name, **operations):
    [check] = [check for check in all_checks() if check.id == name]
    return result_of(Module(SimpleNamespace(**operations)), check)


def test_unimplemented_input_does_not_hide_a_wrong_answer():
    def overlap(candidate, reference, n):
        if n == 1:
            raise NotImplementedError
        return {"precision": 0.25, "recall": 0.25}

    assert perform("NL60.smaller-count/agrees-with-the-reference", overlap=overlap).status == "fail"


def test_a_check_with_unimplemented_input_is_not_a_pass():
    def overlap(candidate, reference, n):
        if n > 2:
            raise NotImplementedError
        return nlref.overlap(candidate, reference, n)

    result = perform("NL60.smaller-count/agrees-with-the-reference", overlap=overlap)
    assert result.status == "not-implemented"


def test_a_laws_failure_is_reduced():
    def spans(labels):
        return nlref.spans(labels) if labels.count("x") < 2 else []

    options = Options(
        SimpleNamespace(spans=spans), only=("NL67.maximal-run/spans-rebuild-their-row",)
    )
    [finding] = Runner(options).report().findings
    assert finding.wrong.call.request.arguments == {"labels": ["x", "x"]}


def test_a_wrong_answer_that_keeps_a_law_does_not_fail_it():
    def balanced(precision, recall):
        return min(precision, recall)

    assert (
        perform("NL59.balanced/balanced-is-a-symmetric-low-mean", balanced=balanced).status
        == "pass"
    )


def test_a_target_that_answers_differently_each_time_fails_a_law_cleanly():
    calls = iter(range(10**6))

    def spans(labels):
        return [[0, 0, "ghost"]] if next(calls) == 5 else nlref.spans(labels)

    assert perform("NL67.maximal-run/spans-rebuild-their-row", spans=spans).status == "fail"


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["pass"], "conforms"),
        (["pass", "not-implemented"], "partial"),
        (["pass", "not-run"], "partial"),
        (["pass", "not-implemented", "fail"], "fails"),
        (["not-implemented"], None),
        ([], None),
    ],
)
def test_the_verdict(statuses, expected):
    assert verdict(statuses) == expected
