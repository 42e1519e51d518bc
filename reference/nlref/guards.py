"""Some input has no answer. Saying so is better than a number that looks like one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sized

from .fiction import Fiction
from .values import BlindNote, Note


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def require_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown {what} {name!r}: use one of {list(known)}")


def is_list(value: object) -> bool:
    """A tuple or an array will do. A string would be read as letters, a dictionary as keys."""
    if type(value) is list:
        return True
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def flat(strings: Iterable[str]) -> list[str]:
    """The items of a list, or of a generator, that has no list inside it."""
    shape = 'give a list of strings, as in ["a", "b"]'
    require(is_list(strings) or isinstance(strings, Iterator), shape)
    items = list(strings)
    require(not items or isinstance(items[0], str) or not is_list(items[0]), shape)
    return items


def require_nested(rows: Collection[Iterable[str]]) -> None:
    shape = 'give a list of strings for each note, as in [["a", "b"], ["c"]]'
    require(is_list(rows) and all(map(is_list, rows)), shape)
    flat(next(iter(rows), []))


def require_whole(notes: Collection[Note]) -> None:
    shape = 'give a list of whole notes, as in [{"kind": "a", "phrases": ["b c"], ...}]'
    require(is_list(notes), shape)
    for note in notes:
        require(isinstance(note, dict | Mapping) and is_list(note.get("phrases", [])), shape)


def require_same_length(first: Sized, other: Sized) -> None:
    if len(first) != len(other):
        raise ValueError(f"lists must pair up, but have {len(first)} and {len(other)} items")


def require_notes(first: Sized, other: Sized) -> None:
    """Two lists with an entry for each note. A score needs at least one note."""
    require_same_length(first, other)
    require(len(first) > 0, "there are no notes: give at least one")


def require_rows(first: list[list[str]], other: list[list[str]]) -> None:
    """Two lists with a row for each note, in which the rows pair up too."""
    require_nested(first)
    require_nested(other)
    require_notes(first, other)
    for first_row, other_row in zip(first, other, strict=True):
        require_same_length(first_row, other_row)


def require_task(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> None:
    """Whatever predicts needs something to learn from, and a phrase in each note."""
    require_whole(train)
    require_nested(notes)
    require(len(train), "train is empty: give at least one note")
    require(all(map(len, notes)), "a blind note is empty: give it at least one phrase")
    for note in train:
        require_known("kind", note["kind"], fiction.kind_named)
