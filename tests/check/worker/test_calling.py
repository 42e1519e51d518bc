"""Calling a Python function, and converting its answer. Right code is not failed for its form."""

import itertools
import json
from collections import namedtuple
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.worker.calling import answer


@dataclass(slots=True)
class Scores:
    precision: float
    recall = property(lambda self: 2)


def converted(operation, value):
    return json.loads(answer(lambda: value, {}, OPERATIONS[operation].outline))


def wrapped(function):
    return lambda *arguments, **keywords: function(*arguments, **keywords)


@pytest.mark.parametrize(
    "function",
    [lambda a, b: a - b, lambda x, y, /: x - y, lambda a, *, y: a - y, wrapped(lambda a, b: a - b)],
)
def test_a_function_with_other_parameter_names_is_called_by_position(function):
    assert answer(function, {"x": 3, "y": 1}, None) == b"2"


def test_a_function_whose_own_body_misnames_an_argument_is_called_once():
    calls = []
    with pytest.raises(TypeError, match="keyword argument 'digits'"):
        answer(lambda **named: calls.append(1) or (lambda: 0)(digits=4), {"x": 1}, None)
    assert calls == [1]


@pytest.mark.parametrize(
    ("operation", "value", "expected"),
    [
        ("random_stream", np.array([1, 2], dtype=np.uint32), [1, 2]),
        ("content_ok", np.bool_(True), True),
        ("balanced", np.longdouble(0.5), 0.5),
        ("balanced", Fraction(1, 2), 0.5),
        ("spans", [(np.int64(0), np.array(1), np.str_("a"))], [[0, 1, "a"]]),
        ("label_tokens", map(iter, ["ab"]), [["a", "b"]]),
        ("overlap", Scores(1), {"precision": 1, "recall": 2}),
        ("overlap", namedtuple("Sides", "recall precision")(2, 1), {"precision": 1, "recall": 2}),
        ("corpus", MappingProxyType({"train": iter([Scores(1)])}), {"train": [{"precision": 1}]}),
        ("tokenize", "ab", "ab"),
        ("tokenize", {"a": 1}, {"a": 1}),
        ("overlap", (1, 1), [1, 1]),
        ("tokenize", [range], [{"not a JSON value": "builtins.type"}]),
    ],
)
def test_an_answer_is_converted_only_if_it_fits_the_shape(operation, value, expected):
    assert converted(operation, value) == expected


def test_an_endless_answer_is_an_error():
    with pytest.raises(OverflowError, match="seems endless"):
        converted("spans", (itertools.count() for _ in itertools.count()))
