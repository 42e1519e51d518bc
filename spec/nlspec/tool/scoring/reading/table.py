"""The table that every format is read into, and the choice of the field to score."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nlspec.tool.core.display import shorten

from ..data import SHOWN, InputRead
from ..errors import BadData
from ..rows import Column, Rows
from .inputs import Input
from .names import plain_name


@dataclass
class Table:
    """The items of one input, which are texts or sentences, and the line numbers of each.

    A field is a list with a cell for each item, or a `Column` if the file has a token on each line.
    """

    source: Input
    format: str
    fields: dict[str, Any]
    lines: Rows
    header: int  # its line, or 0 if there is none
    comments: int = 0
    paired_by: str | None = None

    @classmethod
    def of(
        cls, source: Input, format: str, fields: dict[str, Any], lines: Any = None, header: int = 0
    ) -> "Table":
        """Make a table whose items start on these lines, or else are numbered from 1."""
        if lines is None:
            lines = np.arange(len(next(iter(fields.values())))) + 1
        return cls(source, format, fields, Rows(np.asarray(lines), np.ones_like(lines)), header)

    def __len__(self) -> int:
        return len(self.lines.lengths)

    def at(self, item: Any, position: int = 0) -> str:
        """Say where an item is, or the token at a position in it."""
        start, count = self.lines.starts[item], self.lines.lengths[item]
        line = self.lines.items[start + min(position, count - 1)]
        if self.format in ("Python", "JSON array", "JSON object"):
            return f"{self.source.name}, item {line}"
        return f"{self.source.file}:{line}"

    def at_token(self, column: Column, token: Any) -> str:
        """Say where a token is, which is counted through the whole file."""
        return self.at(column.rows.owners[token], column.rows.positions[token])

    def first(self, name: str) -> str:
        """Show the start of the first item in a field."""
        cell = next(iter(self.fields[name]))
        return shorten(" ".join(map(str, cell)) if isinstance(cell, list) else str(cell), SHOWN)

    def choose(self, candidates: list[str], what: str) -> str:
        """Return the field that the user names, or else the only candidate."""
        if typed := self.source.field:
            alike = [name for name in self.fields if plain_name(name) == plain_name(typed)]
            numbered = [name for n, name in enumerate(self.fields, 1) if str(n) == typed]
            candidates = [typed] if typed in self.fields else alike or numbered
        if len(candidates) == 1:
            return candidates[0]
        raise self.choices(f"has no single field {repr(typed) if typed else what}", candidates)

    def choices(self, problem: str, names: list[str]) -> BadData:
        """Make an error that lists some fields, or else all, as the user would type them."""
        lines = [f"{self.source.with_field(x)}  {self.first(x)}" for x in names or self.fields]
        opening = f"{self.source.file or self.source.name} {problem}. Name the one to score:"
        return BadData("\n  ".join([opening, *lines[:20]]))

    def reading(self, role: str, name: str) -> InputRead:
        """Record how a field was read, for the report."""
        skipped = {
            "title": self.header - 1,
            "header": min(self.header, 1),
            "comments": self.comments,
        }
        return InputRead(
            self.source.name,
            role,
            self.format,
            list(self.fields).index(name) + 1 if len(self.fields) > 1 else None,
            None if name.isdecimal() else name,
            len(self),
            self.first(name),
            {what: count for what, count in skipped.items() if count > 0},
            self.paired_by,
            "columns" if isinstance(self.fields[name], Column) else None,
        )
