"""Some input has no answer. Saying so is better than a number that looks like one."""

from collections.abc import Iterator, Sequence
from typing import Any


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def paired(first: Sequence[Any], *others: Sequence[Any]) -> Iterator[Any]:
    """Read lists side by side. A bare zip would stop at the shortest and hide the misalignment."""
    for other in others:
        if len(other) != len(first):
            raise ValueError(f"lists must pair up, but have {len(first)} and {len(other)} items")
    return zip(first, *others, strict=False)


def by_note(first: Sequence[Any], *others: Sequence[Any]) -> Iterator[Any]:
    """Pair lists that have an entry for each note. A score needs at least one."""
    require(first, "there are no notes: give at least one")
    return paired(first, *others)
