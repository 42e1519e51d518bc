"""How answers are compared with the expected ones, and with their shapes."""

import pytest

from nlspec.contract.compare import difference
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import shape_difference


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
