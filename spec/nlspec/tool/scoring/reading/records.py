"""Records: the items of JSON Lines, of a JSON array, or of a caller's list."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from nlspec.tool.core.errors import suggestion
from nlspec.tool.scoring.errors import BadData, some_of

from .ids import ID_FIELD, Ids, ids_among
from .inputs import Input
from .lines import Lines

JSON_LINES = (".jsonl", ".ndjson")
OPENING = re.compile(r'\s*(\{\s*".*":|\[\s*\[?".*\]\s*$)')  # of a file that has no such suffix


@dataclass(frozen=True)
class Records:
    """The records of one input. Each is a dictionary of fields, or a bare value."""

    source: Input
    format: str
    items: dict[int, Any]  # by line number
    skipped: dict[str, int] = field(default_factory=dict)

    @cached_property
    def keys(self) -> list[Any]:
        """The fields of the first record, which stand for those of all. A bare value has None."""
        first = self.items[min(self.items)] if self.items else None
        return list(first) if isinstance(first, Mapping) else [None]

    @property
    def headings(self) -> list[str]:
        return ["" if key is None else str(key) for key in self.keys]

    def values(self, index: int) -> dict[int, Any]:
        """Return one field of each record, by line number. Refuse a record that lacks it."""
        key = self.keys[index]
        if key is None:
            return self.items
        for line, record in self.items.items():
            if not isinstance(record, Mapping) or key not in record:
                fields = list(map(str, record)) if isinstance(record, Mapping) else []
                raise BadData(
                    f"{self.source.at(line)} has no field {key!r}.{suggestion(str(key), fields)} "
                    f"It has: {some_of(fields) or 'none'}."
                )
        return {line: record[key] for line, record in self.items.items()}

    def ids(self) -> Ids | None:
        """Return the records' ids, if they have any."""
        if self.source.keys is not None:
            return ids_among(self.source, {"id": list(self.source.keys)}, list(self.items))
        records = [each if isinstance(each, Mapping) else {} for each in self.items.values()]
        names = [key for key in self.keys if ID_FIELD.fullmatch(str(key))]
        fields = {name: [record.get(name) for record in records] for name in names}
        return ids_among(self.source, fields, list(self.items))


def read_records(source: Input, lines: Lines) -> Records | None:
    """Read an input as records, or return None if it is a file that is not JSON."""
    if source.path is None:
        return Records(source, "Python", dict(enumerate(source.items, 1)))
    first = next(filter(is_record, lines), "")
    may_be_whole = first.lstrip().startswith("[") or first.strip() == "{"
    if may_be_whole and (len(lines) > 1 or source.suffix not in JSON_LINES):
        with suppress(ValueError, RecursionError):
            return whole_file(source, json.loads("\n".join(filter(is_record, lines))), lines)
    if source.suffix not in (*JSON_LINES, ".json") and not OPENING.match(first):
        return None
    if first.strip() in ("[", "{"):
        parsed(source, "\n".join(lines), 1)  # it is damaged, and this says where
    items = {n: parsed(source, line, n) for n, line in enumerate(lines, 1) if is_record(line)}
    comments = sum(bool(line.strip()) for line in lines) - len(items)
    return Records(source, "JSON Lines", by_place(source, items), {"comments": comments})


def whole_file(source: Input, value: Any, lines: Lines) -> Records:
    """Make the records of a file that is one JSON value: an array of them, or just one."""
    is_one_line = source.suffix in JSON_LINES and sum(map(is_record, lines)) == 1
    if not isinstance(value, list) or is_one_line:
        return Records(source, "JSON Lines", {1: value})
    items = by_place(source, dict(enumerate(value, 1)))
    return Records(replace(source, is_array=True), "JSON array", items)


def by_place(source: Input, items: dict[int, Any]) -> dict[int, Any]:
    """Number the parts of records that are lists, if the user named a field of them."""
    first = next(iter(items.values()), None)
    if source.field is None or not isinstance(first, list):
        return items
    is_a_sentence = source.field == "1" and not any(" " in str(part) for part in first)
    if is_a_sentence and not any(isinstance(part, list) for part in first):
        return items
    return {
        line: {str(n): part for n, part in enumerate(item, 1)} if isinstance(item, list) else item
        for line, item in items.items()
    }


def is_record(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//"))


def parsed(source: Input, text: str, line: int) -> Any:
    """Parse JSON that starts on a line of a file."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        location = source.at(line + getattr(error, "lineno", 1) - 1)
        raise BadData(
            f"{location} is not JSON ({getattr(error, 'msg', 'too deep or too long')}). Give one "
            "array, or one whole record on each line."
        ) from None
