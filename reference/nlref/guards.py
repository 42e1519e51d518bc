"""Input guards, which raise ValueError for input that has no right answer.

Nothing here affects a score, so you can skip this module on a first reading. A `require_` function
only checks. A `checked_` function also returns its input as a list, since it may be a generator.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sized

from .fiction import Fiction
from .values import BlindNote, KindName, Label, Note, Phrase, Row, Text, Word


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def require_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown {what} {name!r}: use one of {list(known)}")


def require_text(text: Text) -> None:
    if not isinstance(text, str):
        raise ValueError('give a text as one string, as in "a b"')


def is_list(value: object) -> bool:
    """Accept tuples and arrays too, but not strings or dictionaries, which would be misread."""
    if type(value) is list:
        return True
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def checked_list(strings: Iterable[str]) -> list[str]:
    """Return the items of a list or a generator, which must not be nested."""
    shape = 'give a list of strings, as in ["a", "b"]'
    require(is_list(strings) or isinstance(strings, Iterator), shape)
    items = list(strings)
    require(not items or isinstance(items[0], str) or not is_list(items[0]), shape)
    return items


def require_nested(rows: Collection[Iterable[str]]) -> None:
    shape = 'give a list of strings for each note, as in [["a", "b"], ["c"]]'
    require(is_list(rows) and all(map(is_list, rows)), shape)
    checked_list(next(iter(rows), []))


def require_whole_notes(notes: Collection[Note]) -> None:
    shape = 'give a list of whole notes, as in [{"kind": "a", "phrases": ["b c"], ...}]'
    require(is_list(notes), shape)
    for note in notes:
        require(isinstance(note, dict | Mapping) and is_list(note.get("phrases", [])), shape)


def require_same_length(first: Sized, other: Sized) -> None:
    if len(first) != len(other):
        raise ValueError(f"lists must pair up, but have {len(first)} and {len(other)} items")


def require_same_notes(first: Sized, other: Sized) -> None:
    """Both lists must have an entry for each note, and there must be at least one note."""
    require_same_length(first, other)
    require(len(first) > 0, "there are no notes: give at least one")


def require_rows(first: list[list[str]], other: list[list[str]]) -> None:
    """Both lists must have a row for each note, and a note's two rows must be equally long."""
    require_nested(first)
    require_nested(other)
    require_same_notes(first, other)
    for first_row, other_row in zip(first, other, strict=True):
        require_same_length(first_row, other_row)


# Each guard below belongs to one or two operations.


def require_rows_with_tokens(gold: list[Row], predicted: list[Row]) -> None:
    require_rows(gold, predicted)
    require(any(map(len, gold)), "there are no tokens: give at least one")


def require_rows_for_words(tokens: list[list[Word]], gold: list[Row], predicted: list[Row]) -> None:
    require_rows(tokens, gold)
    require_rows(tokens, predicted)


def checked_kinds(kinds: Iterable[Label], predicted: list[Row]) -> list[Label]:
    kinds = checked_list(kinds)
    require_nested(predicted)
    require_same_notes(kinds, predicted)
    return kinds


def checked_candidates(candidates: Iterable[Text], notes: list[Note]) -> list[Text]:
    candidates = checked_list(candidates)
    require_whole_notes(notes)
    require_same_notes(candidates, notes)
    return candidates


def checked_phrases(fiction: Fiction, note: Note) -> list[Phrase]:
    require_known("kind", note["kind"], fiction.kind_named)
    return checked_list(note["phrases"])


def require_candidate(fiction: Fiction, candidate: Text, kind: KindName) -> None:
    require_known("kind", kind, fiction.kind_named)
    require(isinstance(candidate, str), 'give the candidate as one string, as in "a b"')


def require_corpus(train: list[Note], held_out: list[Note]) -> None:
    require_whole_notes(train)
    require_whole_notes(held_out)
    require(len(train) and len(held_out), "train and held_out must each have at least one note")


def require_task(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> None:
    """A procedure or a system needs at least one training note, and a phrase in each blind note."""
    require_whole_notes(train)
    require_nested(notes)
    require(len(train), "train is empty: give at least one note")
    require(all(map(len, notes)), "a blind note is empty: give it at least one phrase")
    for note in train:
        require_known("kind", note["kind"], fiction.kind_named)
