"""The one reducer: it takes pieces out of a failing input for as long as it still fails."""

from collections.abc import Callable
from typing import TypeVar

Failing = TypeVar("Failing")


def minimize(
    failing: Failing,
    size_of: Callable[[Failing], int],
    without: Callable[[Failing, int, int], Failing | None],
    most_misses: int,
) -> Failing:
    """Take out half of it, then quarters, and so on, from the end backwards.

    `without(failing, start, stop)` gives it less those units, or None if that does not fail. After
    `most_misses` such misses in a row, one cut is tried at the very start, and then narrower ones.
    """
    size = size_of(failing)
    width = (size + 1) // 2
    while width:
        stop, misses = size, 0
        while stop > 0 and misses <= most_misses:
            if misses == most_misses:
                stop = min(stop, width)
            start = max(stop - width, 0)
            smaller = without(failing, start, stop)
            if smaller is None:
                misses += 1
            else:
                failing, size, misses = smaller, size_of(smaller), 0
            stop = min(start, size)
        width = (width + 1) // 2 if width > 1 else 0
    return failing
