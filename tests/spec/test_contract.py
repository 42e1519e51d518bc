"""How answers are compared, and that the checks never test what the contract leaves open."""

import re

import pytest

from nlspec.contract import limits
from nlspec.contract.compare import difference
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import shape_difference
from tests.helpers import ROOT, check

PERMITTED = ROOT / "tests/samples/permitted.py"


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


def test_the_first_place_with_the_wrong_shape():
    shape = OPERATIONS["spans"].answer
    assert shape_difference(shape, [[0, 1.0, "x"]]) is None
    assert shape_difference(shape, [[0, 1]]).where == "result[0]"
    assert shape_difference(shape, [[0, True, "x"]]).where == "result[0][1]"
    assert shape_difference(shape, {}).where == "result"


def test_the_manual_states_the_limits():
    table = (ROOT / "docs/contract.md").read_text("utf-8").partition("## Limits")[2]
    stated = [int(n.replace(",", "")) for n in re.findall(r"\| ([\d,]+) \|$", table, re.MULTILINE)]
    assert stated == [value for value in vars(limits).values() if isinstance(value, int)]


@pytest.mark.slow
@pytest.mark.xdist_group("every check")
def test_permitted_differences_conform(tmp_path):
    assert check(tmp_path, PERMITTED).report["verdict"] == "conforms"


@pytest.mark.slow
def test_permitted_differences_conform_in_a_deep_check(tmp_path):
    only = "--only=balanced,NL67.maximal-run/near-twins,NL59.commas,NL66.pooled,NL67.hit"
    report = check(tmp_path, PERMITTED, "--deep", "--seed=1", only).report
    assert (report["verdict"], report["deep"]) == ("conforms", True)
