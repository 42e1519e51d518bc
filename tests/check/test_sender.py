"""Comparing answers, and what a check makes of a reply."""

from types import SimpleNamespace

import pytest

import nlref
from nlspec.contract.compare import difference
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import shape_difference
from nlspec.tool.check.options import Options
from nlspec.tool.check.results import verdict
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.targets.module import Module
from nlspec.tool.core.display import abridge, grid, plain, show
from tests.measures import result_of


@pytest.mark.parametrize(
    ("expected", "actual", "path"),
    [
        (1, 1.0, None),
        (0.5, 0.5 + 9e-10, None),
        (0.5, 0.5 + 2e-9, "result"),
        (1, True, "result"),
        (False, 0, "result"),
        (1, "1", "result"),
        (0, float("nan"), "result"),
        (0.5, 10**400, "result"),
        ([], None, "result"),
        ({"a": 1}, {"a": 1, "extra": 2}, None),
        ({"a": [1, 2]}, {"a": [1]}, "result.a[1]"),
        ({"a": [1]}, {"a": [1, 2]}, "result.a[1]"),
        ({"a": 1, "b": 2}, {"a": 1}, "result.b"),
    ],
)
def test_the_first_difference(expected, actual, path):
    assert getattr(difference(expected, actual), "where", None) == path


@pytest.mark.parametrize(
    ("value", "path"),
    [
        ([[0, 1.0, "x"]], None),
        ([[0, 1]], "result[0]"),
        ([[0, True, "x"]], "result[0][1]"),
        ({}, "result"),
    ],
)
def test_the_first_place_with_the_wrong_shape(value, path):
    assert getattr(shape_difference(OPERATIONS["spans"].answer, value), "where", None) == path


def test_foreign_text_stays_text():
    assert plain("a\x1b[2J\x9b\u202e\ud800ş") == r"a\x1b[2J\x9b\u202e\ud800ş"
    assert r"a\|\<b\>\*\[x\](y)" in grid(["h"], [["a|<b>*[x](y)"]], "markdown")
    assert "1e3" in grid(["h"], [["1e3"], ["007"]]) and "007" in grid(["h"], [["007"]])


def test_an_abridged_value_is_small_however_wide_or_deep():
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert len(show(abridge([deep, ["x" * 10**6] * 10**4]))) < 4000


def perform(name, **operations):
    [check] = [check for check in all_checks() if check.id == name]
    return result_of(Module(SimpleNamespace(**operations)), check)


def test_a_gap_does_not_hide_a_wrong_answer():
    def overlap(candidate, reference, n):
        if n == 1:
            raise NotImplementedError
        return {"precision": 0.25, "recall": 0.25}

    assert perform("NL60.smaller-count/agrees-with-the-reference", overlap=overlap).status == "fail"


def test_a_check_with_a_gap_is_not_a_pass():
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
