"""Reading one input of texts: its lines, a field of its records, or a column of its table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nlspec.tool.core.display import shorten, warn
from nlspec.tool.scoring.errors import BadData, some_of

from .ids import ID_FIELD, Ids, ids_among
from .inputs import Input, is_number
from .records import Records, read_records
from .tables import Table, no_table, read_table

HEADING = re.compile(
    r"\W*((gold|generated|model|system)[ _-]?)?(summar(y|ies)|ref(erence)?s?|sources?|src|texts?"
    r"|pred(iction)?s?|outputs?|candidates?|targets?|tgt|hyp(othes[ie]s)?|articles?|documents?"
    r"|system|highlights|dialogue|abstract)_?\d*\W*",
    re.IGNORECASE,
)
NAME = re.compile(r"([^\W\d][\w.-]{0,40})?")  # what a heading may be, where a text has spaces


@dataclass(frozen=True)
class TextFile:
    """An input's possible texts, by line number. A reference may have several in one place."""

    source: Input
    format: str
    texts: dict[int, list[str]]
    is_plain: bool = False  # lines, of which some may be no texts
    column: int | None = None
    heading: str | None = None
    ids: Ids | None = None
    skipped: dict[str, int] = field(default_factory=dict)

    def text(self, line: int) -> str:
        return " ".join(self.texts[line])


def read_text_file(source: Input, is_reference: bool) -> TextFile:
    """Read an input's texts, in whichever format it is."""
    lines = source.lines()
    if records := read_records(source, lines):
        return from_records(records, is_reference)
    is_table = source.suffix in (".csv", ".tsv")
    if is_table or source.field:
        table = read_table(source, lines)
        if table and (is_table or table.format == "TSV" or source.field != "1"):
            return from_table(source, table)
        cells = re.split("[,;\t]", "".join(lines.first(1)))
        has_header = any(map(HEADING.fullmatch, cells))
        if source.field in cells and len(cells) == 1:
            return from_table(source, Table("lines", {n: [x] for n, x in enumerate(lines, 1)}, 0))
        if source.field not in (None, "1") or (is_table and has_header and len(cells) > 1):
            raise no_table(source, lines)
        if is_table and re.search("[,\t]" if source.suffix == ".csv" else "\t", "".join(lines)):
            if source.field:
                raise no_table(source, lines)
            warn(f"{source.name} is no table, and is read as one text on each line.")
    return TextFile(source, "lines", {n: [line] for n, line in enumerate(lines, 1)}, is_plain=True)


def from_records(records: Records, is_reference: bool) -> TextFile:
    """Take each record's text from the named field, or from the only one that is no id."""
    source, headings = records.source, records.headings
    index = source.named_index(headings) if records.items else 0
    if index is None:
        first = next(iter(records.items.values()))
        values = [first if key is None else first[key] for key in records.keys]
        index = only_text_field(source, headings, values)
    texts = {
        line: texts_in(value, is_reference, source.at(line))
        for line, value in records.values(index).items()
    }
    lists = [each for each in texts.values() if len(each) > 1]
    if lists and not any(" " in text for each in texts.values() for text in each):
        warn(f"each word in the lists of {source.name} is taken for a reference of its own.")
    column = index + 1 if len(headings) > 1 else None
    heading = headings[index] or None
    return TextFile(
        source, records.format, texts, False, column, heading, records.ids(), records.skipped
    )


def texts_in(value: Any, is_reference: bool, location: str) -> list[str]:
    """Return a record's text, or its list of references. Refuse any other value."""
    if isinstance(value, str):
        return [value]
    is_a_list = isinstance(value, list | tuple | np.ndarray) and getattr(value, "ndim", 1) == 1
    if is_reference and is_a_list and all(isinstance(text, str) for text in value):
        return list(value)
    several = ", or a list of references" if is_reference else ""
    raise BadData(f'{location}: a text must be a string{several}. Write an empty one as "".')


def only_text_field(source: Input, headings: Sequence[str], first: Sequence[Any]) -> int:
    """Return the one field that may hold the texts. Refuse several, and show the first of each."""
    possible = [
        index
        for index, value in enumerate(first)
        if not isinstance(value, int | float | dict)
        and not ID_FIELD.fullmatch(headings[index])
        and not (not headings[index] and is_number(str(value)))
    ]
    if len(possible) == 1 or headings == [""]:
        return possible[0] if possible else 0
    choices = [
        f"\n  {source.with_field(headings[index] or index + 1)}  "
        + shorten(" ".join(str(first[index])[:200].split()), 60)
        for index in possible[:12]
    ]
    cure = "Name the one to score" if source.path else "Keep only the one to score"
    named = f" It has: {some_of(filter(None, headings))}." if any(headings) else ""
    raise BadData(f"{source.name} has no one field of texts.{named} {cure}:{''.join(choices)}")


def from_table(source: Input, table: Table) -> TextFile:
    """Take the texts from the named column, or from the only one that is no id."""
    width = len(table.first_row)
    rows = {line: row for line, row in table.rows.items() if row or width == 1}
    skipped = {"comments": table.comments}
    headings = [""] * width
    if has_header(source, table):
        header = next(line for line, row in rows.items() if row)
        headings = rows[header]
        rows = {line: row for line, row in rows.items() if line > header}
        skipped["header"] = 1
    if not any(rows.values()):
        raise BadData(f"{source.name} has no texts. Is it the right file?")
    index = source.named_index(headings)
    if index is None:
        index = only_text_field(source, headings, next(filter(None, rows.values())))
    texts = {line: [row[index] if row else ""] for line, row in rows.items()}
    id_columns = [n for n, name in enumerate(headings) if ID_FIELD.fullmatch(name) and n != index]
    fields = {headings[n]: [row[n] for row in rows.values()] for n in id_columns}
    ids = ids_among(source, fields, list(rows))
    column, heading = index + 1 if width > 1 else None, headings[index] or None
    return TextFile(source, table.format, texts, width == 1, column, heading, ids, skipped)


def has_header(source: Input, table: Table) -> bool:
    """Tell whether a table's first row is a header. Refuse one that may be either."""
    first = table.first_row
    if source.field in first and not is_number(str(source.field)):
        return True
    if any(HEADING.fullmatch(cell) or cell.lower() == "id" for cell in first):
        return all(len(cell.split()) <= 3 for cell in first)
    others = list(filter(None, table.rows.values()))[1:]
    are_texts = 2 * sum(any(" " in cell for cell in row) for row in others) > len(others)
    is_numbered = first == [str(number) for number in range(len(first))] or first == ["", "0"]
    if are_texts and (is_numbered or all(map(NAME.fullmatch, first))):
        if source.field and not is_number(source.field):
            return True
        raise BadData(
            f"{source.name} has two readings: its first row ({some_of(first)}) may be a header. If "
            f"it is, name the column, as in {source.with_field(first[-1])}. If not, add a header."
        )
    return False
