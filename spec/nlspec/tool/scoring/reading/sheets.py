"""A file of tags as fields, each with a value for every token, whatever its format and layout."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nlspec.tool.scoring.errors import some_of
from nlspec.tool.scoring.rows import Integers, Rows

from .ids import Ids
from .inputs import Input

COLUMNS, SENTENCES = LAYOUTS = ("columns", "sentences")  # a token on each line, or a sentence
SAMPLE = 1000  # lines, from which the layout and the column of tokens are told
WORD_FIELDS = ("tokens", "words", "token", "word", "form")


@dataclass(frozen=True)
class NamedRows:
    """A row for each sentence, in which each number stands for one of the names."""

    rows: Rows
    names: list[str]

    def __getitem__(self, token: int) -> str:
        return self.names[int(self.rows.items[token])]

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each name stands."""
        counts = np.bincount(self.rows.items, minlength=len(self.names))
        return dict(zip(self.names, counts.tolist(), strict=True))

    @property
    def has_letters(self) -> bool:
        """Whether it has names, and not just placeholders or numbers, such as 1e-5."""
        return any(re.search(r"[^\W\d_e]", name) for name in self.names)

    def first(self, name: str) -> int:
        """Return the first token that has a name."""
        return int(np.argmax(self.rows.items == self.names.index(name)))

    def share_of(self, names: Container[str]) -> float:
        """Return the share of the tokens that have one of these names."""
        chosen = sum(count for name, count in self.counts.items() if name in names)
        return chosen / max(len(self.rows.items), 1)

    def equals(self, other: "NamedRows") -> bool:
        """Tell whether two fields have the same names, token for token."""
        if self.counts != other.counts:
            return False
        number_of = {name: number for number, name in enumerate(other.names)}
        numbers = np.array([number_of[name] for name in self.names], np.int64)
        return np.array_equal(numbers[self.rows.items], other.rows.items)


class Sheet(ABC):
    """The fields of one input. A field is a column, or what the records have under one key."""

    source: Input
    format: str
    layout: str
    headings: list[str]  # "" for a field that has none
    skipped: dict[str, int]
    blanks: Collection[str] = ()  # what its format writes for no value

    @abstractmethod
    def field(self, index: int) -> NamedRows:
        """Return a field, sentence by sentence. Refuse one that has no value for each token."""

    @cached_property
    @abstractmethod
    def free_fields(self) -> list[int]:
        """The fields that may hold tags, as far as the format says."""

    @abstractmethod
    def may_hide_a_prediction(self, index: int, gold: "Sheet") -> bool:
        """Tell whether a field that looks like no tags may yet be a prediction, in another form."""

    @abstractmethod
    def words(self, tags: int) -> NamedRows | None:
        """Return the tokens that go with a field of tags, if there are any."""

    @abstractmethod
    def lines(self, tags: int) -> tuple[Integers, Integers]:
        """Return the line of each token, and the line on which each sentence is over."""

    @abstractmethod
    def ids(self) -> Ids | None:
        """Return the sentences' ids, if they have any."""

    @abstractmethod
    def reorder(self, order: list[int]) -> None:
        """Put the sentences in another order."""

    def name_of(self, index: int) -> str | int:
        """Return what names a field after FILE: its heading, or else its number."""
        heading = self.headings[index]
        return heading if heading and self.headings.count(heading) == 1 else index + 1

    def tagged(self, index: int) -> "Tagged":
        """Return one field as the tags."""
        return Tagged(self, index, self.field(index), self.words(index), *self.lines(index))


@dataclass(frozen=True)
class Tagged:
    """One field of a sheet as tags, with the tokens if there are any, and the line of each."""

    sheet: Sheet
    index: int
    tags: NamedRows
    words: NamedRows | None
    lines: Integers  # the line of each token
    sentence_ends: Integers  # the line on which each sentence is over

    @property
    def source(self) -> Input:
        return self.sheet.source

    @property
    def blanks(self) -> Collection[str]:
        return self.sheet.blanks

    @property
    def described(self) -> str:
        """The input and its field, for a message."""
        if len(self.sheet.headings) == 1:
            return self.source.name
        what = "column" if self.sheet.layout == COLUMNS else "field"
        return (
            f"{self.source.path or self.source.name}, in {what} {self.sheet.name_of(self.index)},"
        )

    @property
    def other_fields(self) -> str:
        """A sentence that lists the headed fields, for a message, or "" if there are none."""
        headings = list(filter(None, self.sheet.headings))
        return f" Its fields are: {some_of(headings)}." if len(headings) > 1 else ""

    def at(self, token: int) -> str:
        """Say where a token stands in its file, for a message."""
        return self.source.at(int(self.lines[token]))
