"""Some input has no answer. Saying so is better than a number that looks like one."""

from collections.abc import Collection, Sequence, Sized

from .fiction import Fiction
from .values import BlindNote, Note


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def require_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown {what} {name!r}: use one of {list(known)}")


def require_same_length(first: Sized, other: Sized) -> None:
    if len(first) != len(other):
        raise ValueError(f"lists must pair up, but have {len(first)} and {len(other)} items")


def require_notes(first: Sized, other: Sized) -> None:
    """Two lists with an entry for each note. A score needs at least one note."""
    require_same_length(first, other)
    require(len(first) > 0, "there are no notes: give at least one")


def require_rows(first: Sequence[Sized], other: Sequence[Sized]) -> None:
    """Two lists with a row for each note, in which the rows pair up too."""
    require_notes(first, other)
    for first_row, other_row in zip(first, other, strict=True):
        require_same_length(first_row, other_row)


def require_task(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> None:
    """Whatever predicts needs something to learn from, and a phrase in each note."""
    require(train, "train is empty: give at least one note")
    require(all(notes), "a blind note is empty: give it at least one phrase")
    for note in train:
        require_known("kind", note["kind"], fiction.kind_named)
