"""The arithmetic behind every score."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import fsum


def ratio(part: float, whole: float) -> float:
    """Divide, and return 0 if the whole is 0."""
    return part / whole if whole else 0.0


def mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def commonest(counts: Mapping[str, int]) -> str:
    """The key with the largest count. A tie goes to the key that was entered first."""
    return max(counts, key=lambda key: counts[key])


def matches(found: Iterable[Hashable], wanted: Iterable[Hashable]) -> int:
    """Clipped matching: each wanted item is used up by the first found item that equals it.

    So an item matches as often as it occurs on the side that has fewer of it.
    """
    unused: dict[Hashable, int] = {}
    for item in wanted:
        unused[item] = unused.get(item, 0) + 1
    matched = 0
    for item in found:
        if unused.get(item):
            unused[item] -= 1
            matched += 1
    return matched
