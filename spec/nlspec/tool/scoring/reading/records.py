"""Reading records: JSON, JSON Lines, and a caller's own items."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ..errors import BadData
from .inputs import Input
from .names import HEADING, matching
from .table import Table

NEXT_VALUE = re.compile(r"[^\s\ufeff]")


def read_records(source: Input) -> Table:
    """Read an input whose items are records, or are plain values, which become field 1."""
    lines, items = json_values(source) if source.file else (None, [source.items])
    format = "JSON Lines"
    match items:
        case [list(whole)]:
            format, lines, items = "JSON array", None, whole
        case [Mapping() as whole] if not (source.file and matching(HEADING, whole)):
            if not source.has_suffix(".jsonl", ".ndjson"):
                format, lines = "JSON object", None
                items = [{"id": key} | as_record(item) for key, item in whole.items()]
    records = list(map(as_record, items))
    names = {name: None for record in records for name in record}
    if not names:
        raise BadData(f"{source.name} has no items. Is it the right input?")
    fields = {name: [record.get(name) for record in records] for name in names}
    return Table(source, format if source.file else "Python", fields, lines)


def as_record(item: Any) -> dict[str, Any]:
    """Return an item's fields. Those of an inner object get names such as `meta.id`."""
    match item:
        case [str(text), {"entities": spans}]:  # spaCy's training data
            item = {"text": text, "entities": spans}
    record: dict[str, Any] = {}
    for name, value in item.items() if isinstance(item, Mapping) else [(1, item)]:
        if isinstance(value, dict):
            record |= {f"{name}.{key}": inner for key, inner in value.items()}
        elif hasattr(value, "tolist"):  # an array or a number of numpy's
            record[str(name)] = value.tolist()
        else:
            record[str(name)] = list(value) if isinstance(value, tuple) else value
    return record


def json_values(source: Input) -> tuple[list[int], list[Any]]:
    """Parse the JSON values that follow each other in a file. Return their lines too."""
    text, decoder = source.text(), json.JSONDecoder(object_pairs_hook=without_repeated_keys)
    lines, values, line, start, end = [], [], 1, 0, 0
    while found := NEXT_VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            fix = "Correct it, or give the file the suffix of its format, such as .txt or .csv."
            raise BadData(f"{source.file}:{line} is not valid JSON: {error}. {fix}") from None
        lines.append(line)
        values.append(value)
    return lines, values


def without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return dict(pairs)
