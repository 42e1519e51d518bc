"""Counting in many rows at once. Property tests hold all of it to the reference."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, count
from typing import TypeVar
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from .errors import BadData

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Item = TypeVar("Item", bound=Hashable)


class Numbering(defaultdict[Item, int]):
    """Numbers things from 0, in the order in which they are first looked up."""

    def __init__(self, numbered: Mapping[Item, int] | Iterable[tuple[Item, int]] = ()) -> None:
        known = dict(numbered)
        super().__init__(count(len(known)).__next__, known)

    def of(self, items: Iterable[Item]) -> Integers:
        """Return each item's number."""
        return np.fromiter(map(self.__getitem__, items), np.int64)


def first_indexes(numbers: Integers) -> Integers:
    """Return the index at which each number of a `Numbering` first appears."""
    firsts = np.full(numbers.max() + 1, len(numbers))
    np.minimum.at(firsts, numbers, np.arange(len(numbers)))
    return firsts


@dataclass(frozen=True)
class Rows:
    """Rows of numbers, laid end to end: the words of texts, say, or the tags of sentences."""

    items: Integers
    lengths: Integers

    @classmethod
    def of(cls, rows: Iterable[Sequence[Item]], numbering: Numbering[Item]) -> "Rows":
        """Number the items of some rows. No row is kept, so they may be made one by one."""
        lengths = []

        def measured(row: Sequence[Item]) -> Sequence[Item]:
            lengths.append(len(row))
            return row

        items = numbering.of(chain.from_iterable(map(measured, rows)))
        return cls(items, np.array(lengths, np.int64))

    @cached_property
    def owners(self) -> Integers:
        """For each item, the number of its row."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def starts(self) -> Integers:
        """The index at which each row starts."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def positions(self) -> Integers:
        """For each item, how many stand before it in its row."""
        return np.arange(len(self.items)) - self.starts[self.owners]

    def count(self, chosen: Flags | Integers) -> Integers:
        """Count each row's chosen items, which are given as flags or as indexes."""
        return np.bincount(self.owners[chosen], minlength=len(self.lengths))

    def only(self, chosen: Flags) -> "Rows":
        """Keep only the chosen items."""
        indexes = np.flatnonzero(chosen)
        return Rows(self.items[indexes], self.count(indexes))

    def expand(self, meanings: "Rows") -> "Rows":
        """Replace each item by the row of `meanings` that has its number."""
        sizes = meanings.lengths[self.items]
        before = np.concatenate([[0], np.cumsum(sizes)])  # new items, before each old one
        shifts = np.repeat(meanings.starts[self.items] - before[:-1], sizes)
        items = meanings.items[np.arange(before[-1]) + shifts]
        return Rows(items, before[self.starts + self.lengths] - before[self.starts])

    def with_items(self, items: Integers) -> "Rows":
        """Return rows of the same lengths with other items. They share all that is cached."""
        rows = Rows(items, self.lengths)
        vars(rows).update(vars(self), items=items)
        return rows

    def taken(self, order: Integers) -> "Rows":
        """Return the rows that have these numbers, in this order."""
        return Rows(order, np.ones(len(order), np.int64)).expand(self)

    def lists(self) -> Iterator[list[int]]:
        """Yield each row as a list."""
        for start, length in zip(self.starts, self.lengths, strict=True):
            yield self.items[start : start + length].tolist()


class Column:
    """A string for each token of each sentence, such as a word or a tag.

    The strings are put into NFC, and numbered in the order in which they first appear.
    """

    def __init__(self, rows: Rows, strings: Iterable[str]) -> None:
        """Each item of `rows` is an index into `strings`."""
        self.values: Numbering[str] = Numbering()
        numbers = self.values.of(map(partial(normalize, "NFC"), strings))
        self.rows = rows.with_items(numbers[rows.items])

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str | int]]) -> "Column":
        """Make a column from a list for each sentence."""
        numbering: Numbering[str | int] = Numbering()
        return cls(Rows.of(sentences, numbering), map(str, numbering))

    def __iter__(self) -> Iterator[list[str]]:
        values = list(self.values)
        return ([values[number] for number in row] for row in self.rows.lists())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Column) and self.fits(other) and not len(self.differences(other))

    def at(self, token: int | np.intp) -> str:
        """Return the string of a token, which is counted through all sentences."""
        return list(self.values)[int(self.rows.items[token])]

    def is_all(self, pattern: str) -> bool:
        """Tell whether every string matches a pattern."""
        return all(map(re.compile(pattern).fullmatch, self.values))

    def has_runs(self) -> bool:
        """Tell whether strings repeat, but never after another has followed them, as ids do."""
        return bool(np.diff(self.rows.items).min(initial=1) == 0)

    def fits(self, other: "Column") -> bool:
        """Tell whether each sentence has as many tokens in both columns."""
        return np.array_equal(self.rows.lengths, other.rows.lengths)

    def differences(self, other: "Column") -> Integers:
        """Return the tokens at which another column, which must fit, has another string."""
        numbers = Numbering(self.values).of(other.values)
        return np.flatnonzero(self.rows.items != numbers[other.rows.items])


class Ngrams:
    """How often each n-gram stands in each row, for n of 1 or 2. All items are below `base`.

    A row's number and an n-gram's items are the digits of one key, in that base.
    """

    def __init__(self, rows: Rows, n: int, base: int) -> None:
        self.keys_per_row = base**n
        if len(rows.lengths) * self.keys_per_row >= 2**63:
            raise BadData("there are too many texts and different words. Score them in parts.")
        keys = rows.owners * base + rows.items
        if n == 2:
            in_one_row = rows.owners[:-1] == rows.owners[1:]
            keys = (keys[:-1] * base + rows.items[1:])[in_one_row]
        self.keys, self.counts = np.unique(keys, return_counts=True)
        self.totals = np.maximum(rows.lengths - n + 1, 0)

    def matches(self, wanted: "Ngrams") -> Floats:
        """Count each row's clipped matches: the sum of the smaller of each n-gram's two counts."""
        if not len(self.keys):
            return np.zeros(len(self.totals))
        nearest = np.minimum(np.searchsorted(self.keys, wanted.keys), len(self.keys) - 1)
        found = np.where(self.keys[nearest] == wanted.keys, self.counts[nearest], 0)
        smaller = np.minimum(found, wanted.counts)
        sums = np.bincount(wanted.keys // self.keys_per_row, smaller, len(self.totals))
        return sums.astype(np.float64)


def ratio(part: Floats | Integers, whole: Floats | Integers) -> Floats:
    """Divide, with 0 wherever the whole is 0."""
    shares: Floats = np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole != 0)
    return shares


def balanced(precision: Floats, recall: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)
