"""The table that every format is read into, and the choice of the field to score."""

from typing import Any

import numpy as np

from nlspec.lessons.tables import Data
from nlspec.tool.core.display import shorten

from ..errors import BadData
from ..rows import Column, Rows
from .inputs import Input
from .names import plain_name

SHOWN = 40  # characters of an input's first item


class Table:
    """The items of one input, which are texts or sentences, and the line numbers of each.

    A field is a list with a cell for each item, or a `Column` if the file has a token on each line.
    """

    header = 0  # its line, if there is one
    comments = 0  # how many lines were skipped as comments
    paired_by: str | None = None

    def __init__(self, source: Input, format: str, fields: Data, lines: Any = None) -> None:
        self.source, self.format, self.fields = source, format, fields
        if lines is None:
            lines = np.arange(len(next(iter(fields.values())))) + 1
        self.lines = Rows(np.asarray(lines), np.ones_like(lines))

    def __len__(self) -> int:
        return len(self.lines.lengths)

    def at(self, item: Any, position: int = 0) -> str:
        """Say where an item is, or the token at a position in it."""
        start, count = self.lines.starts[item], self.lines.lengths[item]
        line = self.lines.items[start + min(position, count - 1)]
        if self.format in ("Python", "JSON array", "JSON object"):
            return f"{self.source.name}, item {line}"
        return f"{self.source.file}:{line}"

    def at_first(self, column: Column, chosen: Any) -> str:
        """Say where the first chosen token of a column is."""
        token = chosen.argmax()
        return self.at(column.rows.owners[token], column.rows.positions[token])

    def first(self, name: str) -> str:
        """Show the start of the first item in a field."""
        cell = next(iter(self.fields[name]))
        return shorten(" ".join(map(str, cell)) if isinstance(cell, list) else str(cell), SHOWN)

    def choose(self, candidates: list[str], what: str) -> str:
        """Return the field that the user named, or else the only candidate."""
        if typed := self.source.field:
            alike = [name for name in self.fields if plain_name(name) == plain_name(typed)]
            numbered = [name for n, name in enumerate(self.fields, 1) if str(n) == typed]
            candidates = [typed] if typed in self.fields else alike or numbered
            what = repr(typed)
        if len(candidates) == 1:
            return candidates[0]
        amount = "more than one" if candidates else "no"
        raise self.choices(f"has {amount} field {what}", candidates)

    def choices(self, problem: str, names: list[str]) -> BadData:
        """Make an error that lists some fields, or else all, as the user would type them."""
        lines = [f"{self.source.with_field(x)}  {self.first(x)}" for x in names or self.fields]
        opening = f"{self.source.file or self.source.name} {problem}. Name the one to score:"
        return BadData("\n  ".join([opening, *lines[:20]]))

    def description(self, role: str, name: str) -> Data:
        """Say how a field was read, as an entry of the result's `inputs`."""
        lines = {"title": self.header - 1, "header": min(self.header, 1), "comments": self.comments}
        return {
            "name": self.source.name,
            "role": role,
            "format": self.format,
            "column": list(self.fields).index(name) + 1 if len(self.fields) > 1 else None,
            "field": None if name.isdecimal() else name,
            "count": len(self),
            "first": self.first(name),
            "skipped": {what: count for what, count in lines.items() if count > 0},
            "paired_by": self.paired_by,
            "layout": None,
            "scheme": None,
        }
