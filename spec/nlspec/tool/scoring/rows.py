"""Sentences and texts as arrays of numbers, so that a whole file is counted in one step."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from .errors import BadData

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Numbering(dict[Any, int]):
    """Numbers things from 0, in the order in which they are first looked up."""

    def __missing__(self, item: Hashable) -> int:
        return self.setdefault(item, len(self))

    def of(self, items: Iterable[Hashable]) -> Integers:
        return np.fromiter(map(self.__getitem__, items), np.int64)


@dataclass
class Rows:
    """Rows of numbers laid end to end, such as the words of texts or the tags of sentences."""

    items: Integers
    lengths: Integers

    @staticmethod
    def of(rows: Iterable[Sequence[Hashable]], numbering: Numbering) -> "Rows":
        """Replace each item of some rows with its number."""
        items: list[int] = []
        lengths = []
        for row in rows:
            items += map(numbering.__getitem__, row)
            lengths.append(len(row))
        return Rows(np.fromiter(items, np.int64), np.array(lengths, np.int64))

    @cached_property
    def owners(self) -> Integers:
        """For each item, the number of its row."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def starts(self) -> Integers:
        """For each row, the index of its first item."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def positions(self) -> Integers:
        """For each item, its index within its row."""
        return np.arange(len(self.items)) - self.starts[self.owners]

    def count(self, chosen: Flags | Integers) -> Integers:
        """Count each row's chosen items, which are given as flags or as indexes."""
        return np.bincount(self.owners[chosen], minlength=len(self.lengths))

    def only(self, chosen: Flags | Integers) -> "Rows":
        return Rows(self.items[chosen], self.count(chosen))

    def best(self, scores: NDArray[Any]) -> Integers:
        """Return the index of the first item with the highest score, in each row that has items."""
        return np.lexsort((-scores, self.owners))[self.starts[self.lengths > 0]]

    def expand(self, meanings: "Rows") -> "Rows":
        """Replace each item with the row of `meanings` that has its number."""
        sizes = meanings.lengths[self.items]
        before = np.append(0, sizes.cumsum())  # how many new items come before each old one
        shifts = np.repeat(meanings.starts[self.items] - before[:-1], sizes)
        items = meanings.items[np.arange(before[-1]) + shifts]
        return Rows(items, before[self.starts + self.lengths] - before[self.starts])

    def with_items(self, items: Integers) -> "Rows":
        """Return rows of the same lengths with other items. They share the cached properties."""
        rows = Rows(items, self.lengths)
        vars(rows).update(vars(self), items=items)
        return rows

    def taken(self, order: Integers) -> "Rows":
        """Return the rows that have these numbers, in this order."""
        return Rows(order, np.ones_like(order)).expand(self)

    def __iter__(self) -> Iterator[list[int]]:
        for start, length in zip(self.starts, self.lengths, strict=True):
            yield self.items[start : start + length].tolist()


class Column:
    """A string, such as a word or a tag, for each token of each sentence."""

    def __init__(self, rows: Rows, strings: Iterable[object]) -> None:
        """Each item of `rows` is an index into `strings`."""
        self.values = Numbering()
        numbers = self.values.of(normalize("NFC", str(string)) for string in strings)
        self.rows = rows.with_items(numbers[rows.items])

    @staticmethod
    def of(sentences: Iterable[Sequence[Hashable]]) -> "Column":
        numbering = Numbering()
        return Column(Rows.of(sentences, numbering), numbering)

    def __iter__(self) -> Iterator[list[str]]:
        values = list(self.values)
        return ([values[number] for number in row] for row in self.rows)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Column)
            and np.array_equal(self.rows.lengths, other.rows.lengths)
            and not self.differences(other).any()
        )

    def first(self, chosen: Flags) -> Any:
        """Return the string of the first chosen token."""
        return list(self.values)[self.rows.items[chosen.argmax()]]

    def is_all(self, pattern: str) -> bool:
        """Tell whether every string matches a pattern."""
        return all(map(re.compile(pattern).fullmatch, self.values))

    def has_runs(self) -> bool:
        """Tell whether strings repeat, but only in unbroken runs, as sentence ids do."""
        return bool(np.diff(self.rows.items).min(initial=1) == 0)

    def differences(self, other: "Column") -> Flags:
        """Flag the tokens at which another column of the same shape has a different string."""
        numbers = Numbering(self.values).of(other.values)
        return np.not_equal(self.rows.items, numbers[other.rows.items])


class Ngrams:
    """How often each n-gram occurs in each row, for an n of 1 or 2.

    All items are below `base`, so a row's number and an n-gram's items are the digits of one key.
    """

    def __init__(self, rows: Rows, n: int, base: int) -> None:
        self.keys_per_row = base**n
        if len(rows.lengths) * self.keys_per_row >= 2**63:
            raise BadData("there are too many texts and different words. Score them in parts.")
        keys = rows.owners * base + rows.items
        if n == 2:
            keys = (keys[:-1] * base + rows.items[1:])[np.diff(rows.owners) == 0]
        self.keys, self.counts = np.unique(keys, return_counts=True)
        self.totals = np.maximum(rows.lengths - n + 1, 0)

    def matches(self, other: "Ngrams") -> Integers:
        """Count each row's clipped matches: the sum of the smaller of each n-gram's two counts."""
        keys, here, there = np.intersect1d(
            self.keys, other.keys, assume_unique=True, return_indices=True
        )
        smaller = np.minimum(self.counts[here], other.counts[there])
        return np.bincount(keys // self.keys_per_row, smaller, len(self.totals))


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """Divide, giving 0 wherever the whole is 0."""
    shares: Floats = np.divide(part, whole, out=np.zeros(part.shape), where=whole != 0)
    return shares


def f_scores(matched: NDArray[Any], found: NDArray[Any], wanted: NDArray[Any]) -> dict[str, Floats]:
    precision, recall = ratio(matched, found), ratio(matched, wanted)
    return {"precision": precision, "recall": recall, "f1": balanced(precision, recall)}


def balanced(precision: Floats, recall: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)
