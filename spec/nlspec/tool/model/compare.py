"""When two answers are the same, and where they first differ."""

from dataclasses import dataclass
from typing import Any

TOLERANCE = 1e-9
TYPE_NAMES = {str: "string", float: "number", int: "integer", bool: "boolean"}


class Described(str):
    """Words that stand in for a value, and so are shown without quotes."""


NOTHING = Described("nothing")


@dataclass(frozen=True)
class Difference:
    path: str
    expected: Any
    actual: Any


def is_number(value: Any) -> bool:
    """Not a boolean, NaN or infinity."""
    return type(value) in (int, float) and abs(value) < 1e308


def describe_shape(shape: Any) -> str:
    if isinstance(shape, dict):
        return "{" + ", ".join(f'"{key}": {describe_shape(s)}' for key, s in shape.items()) + "}"
    if isinstance(shape, tuple):
        return f"[{', '.join(map(describe_shape, shape))}]"
    return f"[{describe_shape(shape[0])}, ...]" if isinstance(shape, list) else TYPE_NAMES[shape]


def misfit(shape: Any, value: Any, path: str = "result") -> Difference | None:
    """The first place at which a value does not have the shape. Extra keys are ignored."""
    if isinstance(shape, dict) and isinstance(value, dict):
        inner = (misfit(s, value.get(key, NOTHING), f"{path}.{key}") for key, s in shape.items())
    elif isinstance(shape, list) and isinstance(value, list):
        inner = (misfit(shape[0], item, f"{path}[{i}]") for i, item in enumerate(value))
    elif isinstance(shape, tuple) and isinstance(value, list) and len(value) == len(shape):
        inner = (misfit(shape[i], item, f"{path}[{i}]") for i, item in enumerate(value))
    elif is_number(value) if shape in (int, float) else type(value) is shape:
        return None
    else:
        return Difference(path, Described(describe_shape(shape)), value)
    return next(filter(None, inner), None)


def difference(expected: Any, actual: Any, path: str = "result") -> Difference | None:
    """The first place at which `actual` differs. Keys that `expected` lacks are ignored."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        inner = (difference(e, actual.get(k, NOTHING), f"{path}.{k}") for k, e in expected.items())
    elif isinstance(expected, list) and isinstance(actual, list):
        pairs = zip([*expected, NOTHING], [*actual, NOTHING], strict=False)
        inner = (difference(e, a, f"{path}[{i}]") for i, (e, a) in enumerate(pairs))
    elif is_number(expected) and is_number(actual):
        return None if abs(expected - actual) <= TOLERANCE else Difference(path, expected, actual)
    elif type(expected) is type(actual) and expected == actual:
        return None
    else:
        return Difference(path, expected, actual)
    return next(filter(None, inner), None)


def same(one: Any, other: Any) -> bool:
    return difference(one, other) is None
