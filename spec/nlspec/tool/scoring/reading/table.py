"""The plain table that every format is read into."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from nlspec.tool.core.errors import suggestion
from nlspec.tool.scoring.data import InputRead
from nlspec.tool.scoring.errors import BadData, some_of, warn
from nlspec.tool.scoring.rows import Integers

from .inputs import Input
from .patterns import composed

COLUMNS, SENTENCES = LAYOUTS = ("columns", "sentences")  # a token in each row, or a sentence
OF_ITEMS = ("Python", "JSON array", "JSON object")  # formats whose items are counted, not lines
OF_RECORDS = (*OF_ITEMS, "JSON Lines")  # formats whose cells may be lists, numbers or objects
SAMPLE = 1000  # rows, from which a file's format is told
MISSING = object()  # the cell of a record that lacks a field

Row = Sequence[Any]


@dataclass(frozen=True)
class Table:
    """The rows of one input. Each holds a text, a sentence or a token.

    In columns most rows stand many times, so each is kept once in `distinct`, and `order` says
    where. That is only for speed: `rows` has them all.
    """

    source: Input
    format: str
    headings: list[str]  # "" for a column that has none
    distinct: list[Row]
    order: Integers
    lines: Integers  # on which each row starts
    sentences: Integers | None = None  # where rows are tokens: a number that each sentence shares
    keys: list[str] | None = None  # of the rows, if they came in a dictionary or a JSON object
    skipped: dict[str, list[int]] = field(default_factory=dict)  # lines, by what they are

    @classmethod
    def of(cls, source: Input, format: str, headings: list[str], rows: list[Row]) -> "Table":
        """Make a table that has a row on each line."""
        return cls(source, format, headings, rows, np.arange(len(rows)), np.arange(len(rows)) + 1)

    @cached_property
    def rows(self) -> list[Row]:
        rows: list[Row] = np.fromiter(self.distinct, object)[self.order].tolist()
        return rows

    @cached_property
    def top(self) -> list[Row]:
        """The first rows, from which the table's form is told."""
        return [self.distinct[n] for n in self.order[:SAMPLE]]

    @cached_property
    def used(self) -> list[int]:
        """The numbers of the distinct rows that stand in the table."""
        used: list[int] = np.flatnonzero(np.bincount(self.order)).tolist()
        return used

    @property
    def layout(self) -> str:
        return SENTENCES if self.sentences is None else COLUMNS

    @property
    def width(self) -> int:
        return len(self.headings)

    @property
    def is_rectangular(self) -> bool:
        return all(len(self.distinct[n]) == self.width for n in self.used)

    @cached_property
    def starts(self) -> Integers:
        """The row at which each sentence or text starts."""
        if self.sentences is None:
            return np.arange(len(self.order))
        return np.flatnonzero(np.diff(self.sentences, prepend=-1))

    @cached_property
    def lengths(self) -> Integers:
        """The number of rows in each sentence or text."""
        return np.diff(self.starts, append=len(self.order))

    def cells(self, column: int) -> list[Any]:
        return list(map(itemgetter(column), self.rows))

    def only(self, chosen: Sequence[int] | Integers) -> "Table":
        """Keep only some rows, in the order in which they are given."""
        chosen = np.asarray(chosen, np.int64)
        return replace(
            self,
            order=self.order[chosen],
            lines=self.lines[chosen],
            sentences=None if self.sentences is None else self.sentences[chosen],
            keys=self.keys and [self.keys[row] for row in chosen],
        )

    def in_sentences(self) -> "Table":
        """Leave out the rows that have no cells. Each of those ends a sentence."""
        is_filled = np.array(list(map(bool, self.distinct)), np.bool_)[self.order]
        table = replace(self, sentences=np.cumsum(~is_filled, dtype=np.int64))
        table = table.only(np.flatnonzero(is_filled))
        return table.without_headings()

    def without_headings(self) -> "Table":
        return replace(self, headings=[""] * usual_width(self.top))

    def skipping(self, what: str, rows: Collection[int]) -> "Table":
        """Leave some rows out, and record what they are."""
        if not rows:
            return self
        lines = sorted([*self.skipped.get(what, []), *self.lines[list(rows)].tolist()])
        kept = self.only(np.delete(np.arange(len(self.order)), list(rows)))
        return replace(kept, skipped=self.skipped | {what: lines})

    def at(self, row: int | np.integer) -> str:
        """Say where a row stands, for a message."""
        return self.at_line(int(self.lines[row]))

    def at_line(self, line: int) -> str:
        name = self.source.path or self.source.name
        return f"{name}, item {line}" if self.format in OF_ITEMS else f"{name}:{line}"

    def name_of(self, column: int) -> str | int:
        """Return what names a column after FILE: its heading, or else its number."""
        heading = self.headings[column]
        return heading if heading and self.headings.count(heading) == 1 else column + 1

    def named_column(self) -> int | None:
        """Return the column that the user named after FILE:, or None if none was named.

        A heading as it was typed comes first, then one in another case, and then a number.
        """
        name = self.source.field
        if name is None:
            return None
        exact = [n for n, heading in enumerate(self.headings) if name and heading == name]
        found = exact or [n for n, heading in enumerate(self.headings) if is_named(heading, name)]
        if len(found) > 1:
            raise BadData(f"{self.source.path} has the column {name!r} twice. Rename one of them.")
        if found:
            return found[0]
        if name in map(str, range(1, self.width + 1)):
            return int(name) - 1
        names = [heading or number for number, heading in enumerate(self.headings, 1)]
        raise BadData(
            f"{self.source.path} has no column or field {name!r}.{suggestion(name, self.headings)}"
            f" It has: {some_of(names) or 'none'}."
        )

    def no_field(self, row: int, column: int) -> BadData:
        """Make the error for a record that lacks a field."""
        cells = zip(self.headings, self.rows[row], strict=True)
        fields = [heading for heading, cell in cells if heading and cell is not MISSING]
        wanted = self.headings[column]
        return BadData(
            f"{self.at(row)} has no field {wanted!r}.{suggestion(wanted, fields)} "
            f"It has: {some_of(fields) or 'none'}."
        )

    def warn_of_skipped(self) -> None:
        """Warn of the lines that were skipped on a guess. A format's own comments are none."""
        guesses = ["title", "blank lines"]
        if self.format in ("CoNLL", "lines") or (self.width == 1 and self.format == "CSV"):
            guesses.append("comments")
        is_unsure = self.format in ("CoNLL", "lines") and self.source.field not in self.headings
        if is_unsure or len(self.skipped.get("header", [])) > 1:
            guesses.append("header")
        for what in guesses:
            if lines := self.skipped.get(what):
                warn(f"lines are skipped as {what}: {len(lines)}, from {self.at_line(lines[0])}.")

    def reading(self, role: str, column: int, paired_by: str | None) -> InputRead:
        """Record how the table was read, for the report."""
        return InputRead(
            name=self.source.name,
            role=role,
            format=self.format,
            column=column + 1 if self.width > 1 else None,
            field=self.headings[column] or None,
            count=len(self.starts),
            skipped={what: len(lines) for what, lines in self.skipped.items() if lines},
            paired_by=paired_by,
        )


def lines_of(text: str) -> list[str]:
    """Split a text at LF alone. Python's `splitlines` would also split at a form feed and such."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def first_lines(text: str) -> list[str]:
    return text.split("\n", SAMPLE)[:SAMPLE]


def is_a_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | np.ndarray) and getattr(cell, "ndim", 1) == 1


def is_named(heading: str, name: str | None) -> bool:
    """Tell whether a heading is the name that the user gave, in any case."""
    return bool(name) and composed(heading).casefold() == composed(name or "").casefold()


def usual_width(rows: Sequence[Row]) -> int:
    """Return the commonest number of cells. A tie goes to the smallest that is more than one."""
    counts = Counter(map(len, rows[:SAMPLE]))
    return max(counts, key=lambda width: (counts[width], width > 1, -width), default=1)
