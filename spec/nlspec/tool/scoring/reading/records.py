"""The formats with records: JSON Lines, a JSON array or object, and a caller's own items.

Each is one function to a table, which has a column for each field.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nlspec.tool.scoring.errors import BadData

from .inputs import Input
from .patterns import CODE, ID_HEADING, is_a_known_heading
from .table import MISSING, Row, Table, first_lines, is_a_list, is_named, lines_of

JSON_LINES = (".jsonl", ".ndjson")
# A first line that shows a file to be JSON, where no suffix says so.
OPENING = re.compile(r'\{\s*".*":|\[\s*([\[{]?".*|\[\s*\d.*|\d+,[\d, -]+)?\]$')


def json_table(source: Input, text: str) -> Table | None:
    """Read a file in the form of JSON that it has, or return None if it is not JSON."""
    lines = [line.strip() for line in first_lines(text) if not is_a_comment(line)]
    first, *others = list(filter(None, lines)) or [""]
    is_named_so = source.suffix in (*JSON_LINES, ".json")
    is_whole = first in ("[", "{") and (is_named_so or "".join(others).startswith(('"', "[", "{")))
    if first.startswith(("[", "{")) and (others or source.suffix not in JSON_LINES):
        try:
            return from_json(source, text)
        except BadData:
            if is_whole or (not others and (is_named_so or OPENING.match(first))):
                raise
    return from_json_lines(source, text) if is_named_so or OPENING.match(first) else None


def from_python(source: Input) -> Table:
    """Read a caller's list, or dictionary by id."""
    table = from_records(source, "Python", source.items)
    return replace(table, keys=None if source.keys is None else list(map(str, source.keys)))


def from_json_lines(source: Input, text: str) -> Table:
    """Read a record from each line that is neither blank nor a comment."""
    records, comments = {}, []
    for number, line in enumerate(lines_of(text), 1):
        if is_a_comment(line):
            comments.append(number)
        elif line.strip():
            records[number] = parsed(source, line, number)
    table = from_records(source, "JSON Lines", list(records.values()))
    return replace(table, lines=np.array(list(records), np.int64), skipped={"comments": comments})


def from_json(source: Input, text: str) -> Table:
    """Read a file that is one JSON value: an array of records, an object of them, or just one."""
    uncommented = "\n".join("" if is_a_comment(line) else line for line in lines_of(text))
    value = parsed(source, uncommented, 1, object_pairs_hook=without_repeats)
    if isinstance(value, list):
        return from_records(source, "JSON array", value)
    if not isinstance(value, dict):
        return from_records(source, "JSON Lines", [value])
    is_pandas_table = "data" in value and ("columns" in value or "schema" in value)
    if is_pandas_table or is_a_list(value.get("id")):
        raise BadData(
            f"{source.path} has all its records in one object. Save it with a record for each "
            'sentence or text, as pandas does with orient="records".'
        )
    has_fields = any(is_a_field(key, source) for key in value)
    are_objects = all(isinstance(each, dict) for each in value.values())
    index = dict.fromkeys(row for column in value.values() if are_objects for row in column)
    if index and (has_fields or all(map(str.isdecimal, index))):  # by column, as pandas writes it
        rows = [{key: value[key].get(row, MISSING) for key in value} for row in index]
        records = [own | {"index": row} for row, own in zip(index, rows, strict=True)]
        return from_records(source, "JSON object", records)
    are_alike = len({type(each) for each in value.values() if each is not None}) == 1
    is_by_number = (source.field or "").isdecimal() and not are_objects
    if are_alike and not has_fields and not is_by_number and (len(value) > 1 or are_objects):
        return replace(from_records(source, "JSON object", list(value.values())), keys=list(value))
    return from_records(source, "JSON Lines", [value])


def from_records(source: Input, format: str, items: Sequence[Any]) -> Table:
    """Make a row of each record. An item that has no fields goes in a column with no heading."""
    records = [fields_of(item, source.field) for item in items]
    keys = list(dict.fromkeys(key for record in records for key in record)) or [""]
    rows: list[Row] = [[record.get(key, MISSING) for key in keys] for record in records]
    return Table.of(source, format, list(map(str, keys)), rows)


def with_tags_as_one_sentence(table: Table) -> Table:
    """Take a JSON array of single tags for one sentence."""
    if table.format != "JSON array" or table.headings != [""] or not table.rows:
        return table
    if all(isinstance(cell, str) and " " not in cell for [cell] in table.rows):
        return Table.of(table.source, table.format, [""], [[table.cells(0)]])
    return table


def fields_of(item: Any, named: str | None) -> Mapping[Any, Any]:
    """Return the fields of an item. A list has them by number, if the user named one."""
    if isinstance(item, Mapping):
        meta = item.get("meta")  # where Prodigy keeps a record's id
        if not isinstance(meta, Mapping):
            return item
        return {**item, **{f"meta.{x}": meta[x] for x in meta if ID_HEADING.fullmatch(str(x))}}
    if not isinstance(item, list | tuple):
        return {"": item}
    if len(item) == 2 and isinstance(item[0], str) and isinstance(item[1], Mapping):
        return {"text": item[0], **item[1]}  # spaCy's training data
    has_parts = named and any(isinstance(part, list) or " " in str(part) for part in item)
    if named and (named != "1" or has_parts):
        return {str(number): part for number, part in enumerate(item, 1)}
    return {"": item}


def is_a_field(key: str, source: Input) -> bool:
    """Tell whether the key of a JSON object names a field, and so is not the id of a record."""
    return is_named(key, source.field) or (is_a_known_heading(key) and not CODE.fullmatch(key))


def is_a_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//"))


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make an object. Raise KeyError if a key repeats, since json would keep only its last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return found


def parsed(source: Input, text: str, line: int, **options: Any) -> Any:
    """Parse JSON that starts on a line of a file."""
    try:
        return json.loads(text, **options)
    except KeyError as key:
        raise BadData(f"{source.path} has the key {key} twice. Give each record its own.") from None
    except (ValueError, RecursionError) as error:
        raise BadData(
            f"{source.path}:{line + getattr(error, 'lineno', 1) - 1} is not JSON "
            f"({getattr(error, 'msg', 'too deep or too long')}). Give one array, or one whole "
            "record on each line."
        ) from None
