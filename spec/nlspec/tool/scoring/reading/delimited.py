"""CSV, TSV and such tables, which the csv module parses."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData

from .inputs import LARGEST_DATA, Input
from .table import Row, Table, first_lines, lines_of

MARKDOWN_RULE = re.compile(r"\|?( *:?-{3,}:? *\|)+( *:?-{3,}:?)?")

Headed = Callable[[Table], Table]  # takes the title and the header off a table


class Dialect(NamedTuple):
    """How the cells of a table are parted."""

    separator: str
    has_quotes: bool = True  # in most files with tabs, a quote is only a quote


COMMAS = [Dialect(","), Dialect(";")]  # Excel writes semicolons in much of the world
TABS = [Dialect("\t"), Dialect("\t", has_quotes=False)]
BARS = [Dialect("|"), Dialect("|", has_quotes=False)]


def from_csv(
    source: Input, text: str, dialect: Dialect, keeps_blanks: bool = False, most: int | None = None
) -> Table:
    """Read a table in one dialect, or its first `most` rows. Raise csv.Error if quotes do not fit.

    A blank row parts sentences, or with `keeps_blanks` is an empty text. A title or a header is
    still among the rows.
    """
    lines = lines_of(text)
    comment = re.compile(f"sep=.$|# [^{dialect.separator}]*$")  # the first is Excel's own line
    body = list(dropwhile(comment.match, lines))
    comments = len(lines) - len(body)
    reader = csv.reader(
        ("\n" if MARKDOWN_RULE.fullmatch(line) else line + "\n" for line in body),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = []
    ends = [0]  # the line of the body on which each row ends
    callers_limit = csv.field_size_limit(LARGEST_DATA)
    try:
        for row in islice(reader, most):
            cells = [cell.strip(" ") for cell in row]
            if keeps_blanks and not any(cells[1:]):
                rows.append(cells[:1] or [""])
            else:
                rows.append(cells if any(cells) else [])
            ends.append(reader.line_num)
    finally:
        csv.field_size_limit(callers_limit)
    format = "TSV" if dialect.separator == "\t" else "CSV"
    starts = np.array(ends[:-1], np.int64) + comments + 1
    table = replace(Table.of(source, format, [], rows), lines=starts).in_sentences()
    return replace(table, skipped={"comments": list(range(1, comments + 1))})


def tables_in(source: Input, text: str, headed: Headed) -> Iterator[tuple[Dialect, Table]]:
    """Yield a file in each dialect that gives it several columns, the likeliest first."""
    lines = list(filter(str.strip, first_lines(text)))
    dialects = COMMAS + TABS + BARS if source.suffix == ".csv" else TABS + COMMAS + BARS
    if all(line.startswith('"') for line in lines):
        dialects.append(Dialect(" "))  # as R writes tables
    for dialect in dialects:
        if any(dialect.separator in line for line in lines):
            table = table_in(source, text, dialect, headed)
            if table and table.width > 1:
                yield dialect, table


def table_in(
    source: Input, text: str, dialect: Dialect, headed: Headed, keeps_blanks: bool = False
) -> Table | None:
    """Read a file in one dialect, or return None if the rows below its header differ in width."""
    for most in (100, None):  # a look at the top rules out most dialects quickly
        try:
            table = headed(from_csv(source, text, dialect, keeps_blanks, most))
        except csv.Error:
            return None
        if not table.is_rectangular:
            return None
    if dialect == TABS[0] and any("\n" in x and "\t" in x for row in table.rows for x in row):
        return None  # two tokens that are quotes have swallowed the rows between them
    used = [n for n in range(table.width) if table.headings[n] or any(table.cells(n))] or [0]
    kept = slice(used[0] if dialect in BARS else 0, used[-1] + 1)  # Markdown opens with a bar
    return replace(
        table, headings=table.headings[kept], distinct=[row[kept] for row in table.distinct]
    )


def no_table(source: Input, text: str) -> BadData:
    """Make the error for a file that is no table, with the first line that is amiss."""
    separator = max(",;\t|", key="".join(first_lines(text)[:10]).count)
    try:
        table = from_csv(source, text, Dialect(separator))
    except csv.Error as error:
        return BadData(f"{source.path} is no table: {error}. Is a quote left open?")
    for n, row in enumerate(table.rows):
        if len(row) != table.width:
            return BadData(
                f"{table.at(n)} has {counted(len(row), 'column')}, and most rows {table.width}. "
                f"Remove a title or a footer, and put a cell that holds {separator!r} in quotes. "
                "A file with a text on each line is named .txt."
            )
    return BadData(f"{source.path} has one column, so leave out :{source.field}.")
