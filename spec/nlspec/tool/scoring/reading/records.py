"""Reading an input of `score`, a file or a list, as lines or as JSON records."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlspec.tool.core.decoding import decode, tidied
from nlspec.tool.core.display import shorten
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_bytes, require_readable

LARGEST_DATA = 2**29  # bytes in one file

Given = str | os.PathLike[str] | Sequence[Any]  # a file, or the items that a file would hold
Systems = Mapping[str, Given] | Sequence[str | os.PathLike[str]]
Records = dict[int, Any]  # by line number


class BadData(UserError, ValueError):
    """Input that cannot be scored."""


@dataclass(frozen=True)
class Input:
    """A file, and perhaps the field of it that is meant. Or else a caller's own list."""

    name: str
    path: Path | None = None
    field: str | None = None
    items: Sequence[Any] = ()
    encoding: str | None = None  # of a file that is not Unicode

    @classmethod
    def of(cls, given: Given, role: str, encoding: str | None = None) -> "Input":
        """Make an input.

        A file that is missing or too large is refused here, before any is read.
        """
        if not isinstance(given, str | os.PathLike):
            return cls(role, items=list(given))
        name = os.fspath(given)
        file, _, field = name.rpartition(":")
        has_field = not os.path.lexists(name) and (os.path.lexists(file) or ".json" in file)
        path = Path(file if has_field else name)
        try:
            require_readable(path, LARGEST_DATA)
        except UserError as error:
            raise BadData(str(error)) from None
        return cls(name, path, field if has_field else None, encoding=encoding)

    def at(self, line: int) -> str:
        """Name a line of the file, or an item of the list."""
        return f"{self.path}:{line}" if self.path else f"{self.name}, item {line}"

    def lines(self) -> list[str]:
        """Read the file's lines. A list has none."""
        if self.path is None:
            return []
        try:
            decoded = decode(read_bytes(self.path, LARGEST_DATA), self.path, self.encoding)
        except UserError as error:
            raise BadData(str(error)) from None
        decoded.warn_of_guess(self.path)
        lines = tidied(decoded.text).replace("\n\ufeff", "\n").split("\n")
        return lines if lines[-1] else lines[:-1]

    def records(self, lines: list[str]) -> Records | None:
        """Parse the lines as JSON Lines, or return None if they are not."""
        if self.path is None:
            return dict(enumerate(self.items, 1))
        has_suffix = self.path.suffix.lower() in (".jsonl", ".ndjson", ".json")
        first = next(filter(is_record, lines), "")
        if (
            self.field is None
            and not has_suffix
            and not re.match(r'\s*(\{\s*".*":|\[".*\]$)', first)
        ):
            return None
        is_one_line = self.path.suffix.lower() == ".json" and lines == [first]
        if first.strip() == "[" or (is_one_line and first.startswith("[")):
            raise BadData(f"{self.path} is one JSON array. Put each item on a line of its own.")
        numbered = enumerate(lines, 1)
        return {number: self.parsed(line, number) for number, line in numbered if is_record(line)}

    def parsed(self, line: str, number: int) -> Any:
        """Parse one line of JSON."""
        try:
            return json.loads(line)
        except (ValueError, RecursionError) as error:
            raise BadData(
                f"{self.at(number)} is not JSON ({getattr(error, 'msg', 'too deep or too long')})."
                " JSON Lines has one whole record on each line."
            ) from None

    def value(self, record: Any, field: str | None, number: int) -> Any:
        """Return a field of a record, or with no field the record itself."""
        if field is None:
            return record
        if not isinstance(record, Mapping) or field not in record:
            fields = list(record) if isinstance(record, Mapping) else []
            raise BadData(
                f"{self.at(number)} has no field {field!r}.{suggestion(field, fields)} It has: "
                f"{some_of(fields) or 'none'}."
            )
        return record[field]


def is_record(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//"))


def first_of(records: Records) -> Any:
    """Return the first record, whose fields stand for those of all, or None."""
    return next(iter(records.values()), None)


def some_of(names: Iterable[object]) -> str:
    """Join names with commas, and cut a long list short."""
    return shorten(", ".join(map(str, names)), 200)


def named_inputs(systems: Systems, encoding: str | None) -> dict[str, Input]:
    """Name the systems.

    Each file goes by its name, or by its whole path if another has that name too.
    """
    if isinstance(systems, Mapping):
        return {name: Input.of(given, name, encoding) for name, given in systems.items()}
    if isinstance(systems, str) or not all(isinstance(s, str | os.PathLike) for s in systems):
        raise BadData('give the systems as a list of files, or by name, as in {"mine": [...]}.')
    inputs = [Input.of(given, "system", encoding) for given in systems]
    counts = Counter(Path(each.name).name for each in inputs)
    named: dict[str, Input] = {}
    for each in inputs:
        short = Path(each.name).name
        named[unused_name(short if counts[short] == 1 else each.name, named)] = each
    return named


def unused_name(name: str, taken: Mapping[str, object]) -> str:
    """Add "(again)" to a name until it is not taken."""
    while name in taken:
        name += " (again)"
    return name
