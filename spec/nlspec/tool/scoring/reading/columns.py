"""One column of a table, token by token, and what its values look like."""

import re
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nlspec.tool.scoring.errors import BadData
from nlspec.tool.scoring.rows import Integers, Numbering, Rows

from .patterns import (
    GOLD_HEADING,
    INTEGER,
    NUMBER,
    PLACEHOLDERS,
    PREFIXED,
    PROSE_HEADING,
    SENTENCE_HEADING,
    UNMARKED,
    USUAL_HEADING,
    composed,
    heads_ids,
    is_a_mark,
    may_be_predicted,
    pieces,
)
from .table import COLUMNS, MISSING, OF_RECORDS, Table, is_a_list

# The kinds of syntactic chunks, whose column stands before the entities in CoNLL-2003.
CHUNKS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
CHUNKS |= {"NC", "VC", "PC"}  # in its German part


@dataclass(frozen=True, eq=False)
class Column:
    """A value for each token. `rows` has a row for each sentence, with the numbers of `names`."""

    table: Table
    index: int
    rows: Rows
    names: list[str]
    broken: int | None = None  # the first row of the table whose cell is no sentence

    @classmethod
    def of(cls, table: Table, index: int) -> "Column":
        """Number the values of a column, whether its cells are tokens or whole sentences."""
        if table.layout == COLUMNS:
            names: Numbering[str] = Numbering()
            numbers = np.zeros(len(table.distinct), np.int64)
            numbers[table.used] = names.of(composed(table.distinct[n][index]) for n in table.used)
            return cls(table, index, Rows(numbers[table.order], table.lengths), list(names))
        cells = table.cells(index)
        if table.format in OF_RECORDS and all(isinstance(x, str) and " " not in x for x in cells):
            return cls.of_sentences(table, index, [None] * len(cells))  # such as a record's class
        return cls.of_sentences(table, index, list(map(as_sentence, cells)))

    @classmethod
    def of_sentences(
        cls, table: Table, index: int, sentences: Sequence[Sequence[str] | None]
    ) -> "Column":
        """Number the values of sentences. None stands for a cell that is no sentence."""
        written: Numbering[str] = Numbering()
        rows = Rows.of((sentence or () for sentence in sentences), written)
        names: Numbering[str] = Numbering()
        numbers = names.of(map(composed, written))
        broken = next((n for n, sentence in enumerate(sentences) if sentence is None), None)
        return cls(table, index, Rows(numbers[rows.items], rows.lengths), list(names), broken)

    def __getitem__(self, token: int) -> str:
        return self.names[int(self.rows.items[token])]

    @property
    def heading(self) -> str:
        return self.table.headings[self.index]

    @cached_property
    def cells(self) -> list[Any]:
        return self.table.cells(self.index)

    @property
    def size(self) -> int:
        return len(self.rows.items)

    @property
    def blanks(self) -> tuple[str, ...]:
        """What the table's format writes for no value."""
        return ("_", "*") if self.table.format == "CoNLL-U" else ()

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each name stands."""
        counts = np.bincount(self.rows.items, minlength=len(self.names))
        return dict(zip(self.names, counts.tolist(), strict=True))

    def share_of(self, names: Container[str]) -> float:
        """Return the share of the tokens that have one of these names."""
        chosen = sum(count for name, count in self.counts.items() if name in names)
        return chosen / max(self.size, 1)

    def equals(self, other: "Column") -> bool:
        """Tell whether two columns have the same names, token for token."""
        if self.counts != other.counts:
            return False
        number_of = {name: number for number, name in enumerate(other.names)}
        numbers = np.array([number_of[name] for name in self.names], np.int64)
        return np.array_equal(numbers[self.rows.items], other.rows.items)

    def at(self, token: int) -> str:
        """Say where a token stands in its file, for a message."""
        return self.table.at(token if self.table.layout == COLUMNS else self.rows.owners[token])

    def at_first(self, name: str) -> str:
        return self.at(int(np.argmax(self.rows.items == self.names.index(name))))

    @property
    def described(self) -> str:
        """The input and its column, for a message."""
        source = self.table.source
        if self.table.width == 1:
            return source.name
        what = "column" if self.table.layout == COLUMNS else "field"
        return f"{source.path or source.name}, in {what} {self.table.name_of(self.index)},"

    def require_whole(self) -> None:
        """Refuse a column in which some record has no sentence."""
        if self.broken is None:
            return
        if self.table.rows[self.broken][self.index] is MISSING and self.heading:
            raise self.table.no_field(self.broken, self.index)
        raise BadData(
            f"{self.table.at(self.broken)}: {self.heading or 'the sentence'} is not a list of "
            "strings. Each record is a sentence, as in "
            '{"tokens": ["Oslo", "is"], "tags": ["B-LOC", "O"]}.'
        )

    def are_mostly_tags(self, known: Collection[str] = ()) -> bool:
        """Tell whether most tokens have a tag such as B-PER or O, or one of the `known` labels."""
        tags = set(filter(may_be_predicted, self.names))
        if any(map(is_a_mark, tags)):  # then a dash or a 0 among them is a slip
            tags |= set(PLACEHOLDERS)
        return self.share_of({*tags, *self.blanks, *known}) > 0.5

    def are_tags(self, known: Collection[str] = ()) -> bool:
        """Tell whether they are mostly tags, or bare labels with more O than any prose has."""
        if PROSE_HEADING.fullmatch(self.heading):
            return bool(self.names) and all(map(may_be_predicted, self.names))
        unmarked = self.share_of((*UNMARKED, *self.blanks))
        return self.are_mostly_tags(known) or unmarked >= (0.25 if self.look_like_words else 0.1)

    def are_prose(self) -> bool:
        """Tell whether they are words and no tags, by their heading or else by their looks."""
        if GOLD_HEADING.fullmatch(self.heading) or USUAL_HEADING.fullmatch(self.heading):
            return False
        are_words = PROSE_HEADING.fullmatch(self.heading) or self.look_like_words
        return bool(are_words) and not self.are_tags()

    @cached_property
    def look_like_words(self) -> bool:
        """Whether they are mixed in case, as sentences are, and seldom repeated."""
        words = [word for word in re.split("[ /]", " ".join(self.names)) if word not in UNMARKED]
        has_sentences = any(x.istitle() or x.endswith((".", ",", "?", "!")) for x in words)
        return has_sentences and any(map(str.islower, words)) and not self.repeat(10)

    @cached_property
    def changes(self) -> Integers:
        """The tokens at which there is a new value. An empty cell repeats the one above."""
        is_filled = np.array([name != "" for name in self.names], np.bool_)
        filled = np.flatnonzero(is_filled[self.rows.items])
        return filled.compress(np.diff(self.rows.items[filled], prepend=-1) != 0)

    def are_in_runs(self) -> bool:
        """Tell whether there are several values, each for one run of tokens, as sentences' ids."""
        values = len(self.names) - ("" in self.counts)
        return 1 < values <= self.size / 2 and values == len(self.changes)

    def repeat(self, times: int) -> bool:
        """Tell whether the names stand so many times in the mean, and are few, as labels are.

        The vocabulary of prose grows faster than twice the root of its length.
        """
        return len(self.names) * times <= self.size and len(self.names) ** 2 <= 4 * self.size

    def have_letters(self) -> bool:
        return any(re.search(r"[^\W\d_]", x) and not NUMBER.fullmatch(x) for x in self.names)

    def are_ids(self) -> bool:
        """Tell whether they are headed as ids. Beside tokens, a column `sentence` is one too."""
        names_sentences = self.table.layout == COLUMNS and SENTENCE_HEADING.fullmatch(self.heading)
        return bool(names_sentences) or heads_ids(self.heading)

    def are_integers(self) -> bool:
        return bool(self.names) and all(map(INTEGER.fullmatch, self.names))

    def are_confidences(self) -> bool:
        """Tell whether they are numbers, of which some are no integers. A few may be missing."""
        if not all(x in PLACEHOLDERS or NUMBER.fullmatch(x) for x in self.names):
            return False
        return not all(x in PLACEHOLDERS or INTEGER.fullmatch(x) for x in self.names)

    def are_chunks(self) -> bool:
        kinds = {parts["kind"] for parts in map(PREFIXED.fullmatch, self.names) if parts}
        return bool(kinds) and kinds <= CHUNKS


class Tagged(NamedTuple):
    """An input's tags, and its tokens if it has any."""

    tags: Column
    tokens: Column | None
    places: list[list[tuple[int, int]]] | None = None  # of each token, if spans were by offset


def as_sentence(cell: Any) -> Sequence[str] | None:
    """Return a cell as a string for each token, or None if it is no such thing."""
    if isinstance(cell, str):
        return pieces(cell)
    if is_a_list(cell) and all(issubclass(x, str | int | np.integer) for x in set(map(type, cell))):
        return list(map(str, cell))
    return None
