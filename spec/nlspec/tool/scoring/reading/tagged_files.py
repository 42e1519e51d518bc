"""Reading tags from a file in either format, or from a caller's list."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nlspec.tool.core.display import counted, warn

from ..rows import Numbering, Rows
from .columns import Columns
from .records import BadData, Input, Records, first_of, some_of
from .tagged import NamedRows, Tagged

WORD_FIELDS = ("tokens", "words")
GOLD_FIELDS = ("gold", "tags", "labels", "ner_tags", "ner")
PREDICTED = re.compile("pred|output|hyp", re.IGNORECASE)  # somewhere in a field's name


def read_tags(origin: Input, is_system: bool = False) -> Tagged:
    """Read gold's or a system's tags, from columns or from records."""
    lines = origin.lines()
    records = origin.records(lines)
    if records is None:
        return Columns(origin, lines).tagged()
    if origin.field or not is_system:
        return from_records(origin, records, origin.field or tag_field(origin, records))
    field = predicted_field(records) or tag_field(origin, records)
    if others := [name for name in list_fields(records) if name not in (field, *GOLD_FIELDS)]:
        warn(
            f"{origin.name}:{field} is scored, and not {some_of(others)}. If wrong, name the field."
        )
    return from_records(origin, records, field)


def read_gold_and_predicted(origin: Input) -> tuple[Tagged, Tagged]:
    """Read both gold and the prediction from one file."""
    lines = origin.lines()
    records = origin.records(lines)
    if records is None:
        return Columns(origin, lines).gold_and_predicted()
    gold = origin.field or tag_field(origin, records)
    predicted = predicted_field(records)
    if predicted is None:
        raise BadData(f"{origin.name} has no field 'predicted'. Name the systems' files after it.")
    return from_records(origin, records, gold), from_records(origin, records, predicted)


def list_fields(records: Records) -> list[str]:
    """List the fields that could hold tags."""
    first = first_of(records)
    fields = first.items() if isinstance(first, Mapping) else []
    return [name for name, row in fields if is_list_of_strings(row) and name not in WORD_FIELDS]


def predicted_field(records: Records) -> str | None:
    """Return the field whose name suggests a prediction, or None."""
    return next(filter(PREDICTED.search, list_fields(records)), None)


def usual_field(records: Records, fields: Sequence[str]) -> str | None:
    """Return the first of these fields that the first record has."""
    first = first_of(records)
    return next((name for name in fields if isinstance(first, Mapping) and name in first), None)


def tag_field(origin: Input, records: Records) -> str | None:
    """Return the usual field of tags, or None if each record is a bare list of them."""
    field = usual_field(records, GOLD_FIELDS)
    first = first_of(records)
    if field is None and isinstance(first, Mapping):
        raise BadData(
            f"{origin.name} has no field 'tags'. Name the field as {origin.name}:FIELD. It has: "
            f"{some_of(first)}."
        )
    return field


def from_records(origin: Input, records: Records, field: str | None) -> Tagged:
    """Read one field of each record as a sentence's tags, with its tokens if it has any."""
    tags = named_rows(origin, records, field, "tags")
    lengths = tags.rows.lengths
    if not lengths.any():
        raise BadData(f"{origin.name} has no tokens. Is it the right file?")
    lines = np.array(list(records), np.int64)
    word_field = usual_field(records, WORD_FIELDS)
    words = named_rows(origin, records, word_field, "tokens") if word_field else None
    if words and (uneven := np.flatnonzero(words.rows.lengths != lengths)).size:
        first = uneven[0]
        raise BadData(
            f"{origin.at(lines[first])} has {counted(words.rows.lengths[first], 'token')} but "
            f"{counted(lengths[first], 'tag')}. Give each token one tag."
        )
    return Tagged(origin, tags, words, np.repeat(lines, lengths), lines)


def named_rows(origin: Input, records: Records, field: str | None, what: str) -> NamedRows:
    """Read one field of each record, which must be a list of strings."""
    rows = []
    for number, record in records.items():
        row = origin.value(record, field, number)
        if not is_list_of_strings(row):
            raise BadData(
                f"{origin.at(number)}: the {what} are not a list of strings. A sentence is as in "
                '{"tokens": ["Oslo", "is"], "tags": ["B-LOC", "O"]}. Turn ids into their names.'
            )
        rows.append(row)
    as_written: Numbering[str] = Numbering()
    numbered = Rows.of(rows, as_written)
    names: Numbering[str] = Numbering()
    composed = names.of(unicodedata.normalize("NFC", name) for name in as_written)
    return NamedRows(Rows(composed[numbered.items], numbered.lengths), list(names))


def is_list_of_strings(row: Any) -> bool:
    if not isinstance(row, list | tuple | np.ndarray):
        return False
    return all(issubclass(type_found, str) for type_found in set(map(type, row)))
