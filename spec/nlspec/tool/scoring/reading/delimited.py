"""Reading rows of cells: the header, the number of columns, and the quoting of CSV."""

import csv
import re
from collections.abc import Iterable
from itertools import zip_longest

from nlspec.tool.core.display import counted

from ..errors import BadData
from .inputs import LARGEST_DATA, Input
from .names import HEADING, TAG, matching, plain_name
from .table import Table

Row = list[str]
FIX = "Give each row one cell for each heading, and quote any cell with a separator or a quote."


def find_header(source: Input, rows: Iterable[tuple[int, Row]]) -> int:
    """Return the line of the first row with a known name, or 0 if there is none before any tag.

    A single cell, such as `Predictions`, is a title if the next row is a header of several cells.
    """
    typed = re.escape(plain_name(source.field))
    known = f"{HEADING}|{typed}" if typed and not typed.isdecimal() else HEADING
    header = 0
    for line, cells in rows:
        filled = sum(map(bool, cells))
        if any(map(TAG.fullmatch, cells)):
            break
        if (len(cells) if header else filled) > 1 and matching(known, cells):
            return line
        if header and filled:
            break
        if matching(known, cells):
            header = line
    return header


def by_column(source: Input, header: Row, rows: dict[int, Row], fix: str) -> dict[str, Row]:
    """Turn rows, which are given by line, into columns under their headings or their numbers."""
    if not rows:
        raise BadData(f"{source.file} has no data. Is it the right file?")
    first = header or next(iter(rows.values()))
    needed = max(number for number, cell in enumerate(first, 1) if cell)
    width = needed if header else len(first)
    for line, row in rows.items():
        if len(row) < needed or any(row[width:]):
            columns = counted(len(row), "column")
            raise BadData(f"{source.file}:{line} has {columns} instead of {width}. {fix}")
    names = [(first[n] or f"unnamed {n + 1}") if header else str(n + 1) for n in range(width)]
    if len(set(names)) < width:
        raise BadData(f"{source.file} has two columns with the same heading. Rename one.")
    return dict(zip(names, map(list, zip_longest(*rows.values(), fillvalue="")), strict=False))


def separator_of(line: str) -> str:
    """Return the separator of a row. A single column gets the tab, so its commas stay text."""
    return "\t" if "\t" in line else max("\t,;", key=line.count)


def read_csv(source: Input, has_texts: bool = False) -> Table:
    """Read a table whose cells are separated by tabs, commas or semicolons.

    Empty rows are skipped, except in a single column of texts, where they are empty texts.
    """
    lines = source.text().rstrip("\n").split("\n")
    callers_limit = csv.field_size_limit(LARGEST_DATA)
    rows: dict[int, Row] = {}
    start = 0
    try:
        each_alone = (next(csv.reader([line], delimiter=separator_of(line))) for line in lines)
        header = find_header(source, enumerate(each_alone, 1))
        start = above = max(header - 1, 0)
        separator = separator_of(lines[header - 1])
        below = (f"{line}\n" for line in lines[above:])
        reader = csv.reader(below, delimiter=separator, strict=True, skipinitialspace=True)
        for row in reader:
            is_a_text = has_texts and len(rows.get(header, [])) == 1
            if is_a_text or ("".join(row).strip() and "-DOCSTART-" not in row):
                rows[start + 1] = [cell.strip() for cell in row] or [""]
            start = above + reader.line_num
    except csv.Error as error:
        raise BadData(f"{source.file}:{start + 1} is not a valid row: {error}. {FIX}") from None
    finally:
        csv.field_size_limit(callers_limit)
    fields = by_column(source, rows.pop(header, []), rows, FIX)
    table = Table(source, source.file[-3:].upper(), fields, list(rows))
    table.header = header
    return table
