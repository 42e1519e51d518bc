"""Some input has no answer. Saying so is better than a number that looks like one."""

from collections.abc import Sized


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def require_paired(first: Sized, *others: Sized) -> None:
    """Lists that are read side by side must be equally long."""
    for other in others:
        if len(other) != len(first):
            raise ValueError(f"lists must pair up, but have {len(first)} and {len(other)} items")


def require_notes(first: Sized, *others: Sized) -> None:
    """A score needs at least one note, and an entry for each note in every list."""
    require_paired(first, *others)
    require(first, "there are no notes: give at least one")
