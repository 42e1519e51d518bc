"""CSV and TSV, as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import dropwhile

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData

from .inputs import LARGEST_DATA, Input
from .lines import Lines

Row = list[str]
# How the cells may be parted, the likeliest first. Excel writes semicolons in much of the world,
# and in most files with tabs a quote is only a quote.
Dialect = tuple[str, bool]  # the delimiter, and whether quotes enclose cells
COMMAS: list[Dialect] = [(",", True), (";", True), ("\t", True)]
TABS: list[Dialect] = [("\t", True), ("\t", False)]


@dataclass(frozen=True)
class Table:
    """Rows of equal width, by the line on which each starts. A blank line is an empty row."""

    format: str
    rows: dict[int, Row]
    comments: int  # lines before the first row

    @property
    def first_row(self) -> Row:
        return next(filter(None, self.rows.values()), [])


def read_table(source: Input, lines: Lines) -> Table | None:
    """Read lines as a table, or return None if no dialect gives rows of one width.

    One column counts as a table only in a file that is named .csv.
    """
    dialects = {".csv": COMMAS, ".tsv": TABS}.get(source.suffix, TABS + COMMAS)
    for dialect in dialects:
        table = table_in(lines, dialect)
        if table and len(table.first_row) > 1:
            return table
    return table_in(lines, COMMAS[0]) if source.suffix == ".csv" else None


def table_in(lines: Lines, dialect: Dialect) -> Table | None:
    """Read lines in one dialect, or return None if it does not fit."""
    delimiter, has_quotes = dialect
    preamble = re.compile(f"sep=.$|# [^{delimiter}]*$")  # Excel's own line, or a comment
    body = list(dropwhile(preamble.match, lines))
    try:
        rows = rows_in(body, dialect, first_line=len(lines) - len(body) + 1)
    except csv.Error:
        return None
    if len({len(row) for row in rows.values() if row}) > 1:
        return None
    cells = (cell for row in rows.values() for cell in row)
    if delimiter == "\t" and has_quotes and any("\t" in cell and "\n" in cell for cell in cells):
        return None  # two tokens that are quotes have swallowed the rows between them
    filled = [row for row in rows.values() if row]
    width = max(
        (n for n, cells in enumerate(zip(*filled, strict=True), 1) if any(cells)), default=0
    )
    rows = {line: row[:width] for line, row in rows.items()}
    return Table("TSV" if delimiter == "\t" else "CSV", rows, len(lines) - len(body))


def rows_in(lines: Iterable[str], dialect: Dialect, first_line: int = 1) -> dict[int, Row]:
    """Parse lines with the csv module. A row whose cells are all blank becomes an empty one."""
    csv.field_size_limit(LARGEST_DATA)
    delimiter, has_quotes = dialect
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if has_quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, line = {}, first_line
    for row in reader:
        cells = [cell.strip(" ") for cell in row]
        rows[line] = cells if any(cells) else []
        line = first_line + reader.line_num
    return rows


def no_table(source: Input, lines: Lines) -> BadData:
    """Make the error for lines that are no table, with the first line that is amiss."""
    delimiter = max(",;\t", key=lambda mark: "".join(lines.first(5)).count(mark))
    try:
        rows = rows_in(lines, (delimiter, True))
    except csv.Error as error:
        return BadData(f"{source.path} is no table: {error}. Is a quote left open?")
    widths = Counter(len(row) for row in rows.values() if row)
    usual = max(widths, key=widths.__getitem__, default=0)
    for line, row in rows.items():
        if row and len(row) != usual:
            return BadData(
                f"{source.at(line)} has {counted(len(row), 'column')}, and most rows {usual}. "
                f"Put a cell that holds {delimiter!r} in quotes. A file with a text on each line "
                "is named .txt."
            )
    return BadData(f"{source.path} has one column, so leave out :{source.field}.")
