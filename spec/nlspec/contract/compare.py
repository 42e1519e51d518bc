"""When two answers are the same, and where they first differ."""

from dataclasses import dataclass
from itertools import repeat, zip_longest
from typing import Any

from .json_values import Described, JsonPath, is_number, path_text

TOLERANCE = 1e-9  # as docs/contract.md states
FOR_FLOAT32 = 1e-6
NOTHING = Described("nothing")


@dataclass(frozen=True)
class Difference:
    """The first path at which two values differ, with what each has there."""

    path: JsonPath
    expected: Any
    actual: Any

    @property
    def where(self) -> str:
        """The path as a report writes it, such as `result.train[0]`."""
        return path_text(self.path, "result")


def same(expected: Any, actual: Any, tolerance: float = TOLERANCE) -> bool:
    """Tell whether an answer equals the expected one.

    Numbers may differ by the tolerance. Keys that `expected` lacks are ignored.
    """
    if isinstance(expected, list):
        if not isinstance(actual, list) or len(expected) != len(actual):
            return False
        if set(map(type, expected)) == {str}:  # a shortcut, for strings only, since True == 1
            return expected == actual
        return all(map(same, expected, actual, repeat(tolerance)))
    if isinstance(expected, dict):
        if not isinstance(actual, dict):
            return False
        return all(
            key in actual and same(expected[key], actual[key], tolerance) for key in expected
        )
    if type(expected) is type(actual) and expected == actual:
        return True
    if not is_number(expected) or not is_number(actual):
        return False
    if tolerance > TOLERANCE and isinstance(expected, float):
        tolerance *= max(1, abs(expected))  # a mean length has fewer decimals in float32
    return bool(abs(expected - actual) <= tolerance)


@dataclass(frozen=True, eq=False, repr=False)
class About:
    """A value that compares equal to anything within the tolerance of it."""

    expected: Any

    def __eq__(self, actual: object) -> bool:
        return same(self.expected, actual)

    def __repr__(self) -> str:
        return f"about({self.expected!r})"


def about(expected: Any) -> Any:
    """Use it as in `assert recall == about(1)`. Unlike `same`, it lets pytest show both values."""
    return About(expected)


def judged(answer: Any, expected: Any) -> Any:
    """Return an answer without the keys that the expected answer lacks, at every depth."""
    if isinstance(answer, dict) and isinstance(expected, dict):
        return {key: judged(answer[key], expected[key]) for key in expected if key in answer}
    if isinstance(answer, list) and isinstance(expected, list):
        return [*map(judged, answer, expected), *answer[len(expected) :]]
    return answer


def difference(
    expected: Any, actual: Any, tolerance: float = TOLERANCE, path: JsonPath = ()
) -> Difference | None:
    """Return where `actual` first differs from `expected`, or None if it does not."""
    if same(expected, actual, tolerance):
        return None
    inner: list[tuple[Any, Any, JsonPath]] = []
    if isinstance(expected, dict) and isinstance(actual, dict):
        inner = [(expected[key], actual.get(key, NOTHING), (*path, key)) for key in expected]
    elif isinstance(expected, list) and isinstance(actual, list):
        pairs = zip_longest(expected, actual[: len(expected) + 1], fillvalue=NOTHING)
        inner = [(wanted, found, (*path, i)) for i, (wanted, found) in enumerate(pairs)]
    for wanted, found, inner_path in inner:
        if not same(wanted, found, tolerance):
            return difference(wanted, found, tolerance, inner_path)
    return Difference(path, expected, actual)
