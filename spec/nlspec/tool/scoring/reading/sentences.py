"""Parting a table of tokens into sentences by a column of ids."""

import re
from dataclasses import replace

import numpy as np

from nlspec.tool.scoring.errors import warn
from nlspec.tool.scoring.rows import Integers

from .columns import Column
from .patterns import ID_HEADING, SENTENCE_HEADING
from .table import COLUMNS, Table

OF_A_TOKEN = re.compile(r"(?i)(token|word|tag|label|pred).*")  # ids that part no sentences


def sentence_columns(table: Table) -> list[int]:
    """List the columns that name each token's sentence.

    An id such as `doc_id` counts beside one such as `sentence_id`, or where nothing else parts.
    """
    named = [n for n, heading in enumerate(table.headings) if SENTENCE_HEADING.fullmatch(heading)]
    ids = [
        n
        for n, heading in enumerate(table.headings)
        if n not in named and ID_HEADING.fullmatch(heading) and not OF_A_TOKEN.fullmatch(heading)
    ]
    return named + [n for n in ids if Column.of(table, n).are_in_runs()]


def in_named_sentences(table: Table) -> Table:
    """Open a sentence wherever an id changes. In a spreadsheet with such ids, only those part."""
    columns = sentence_columns(table) if table.layout == COLUMNS and table.top else []
    is_named = any(SENTENCE_HEADING.fullmatch(table.headings[n]) for n in columns)
    if not columns or not (is_named or len(table.starts) == 1):
        return table
    opens = np.zeros(len(table.rows), np.bool_)
    opens[0 if table.format in ("CSV", "TSV") else table.starts] = True
    for n in columns:
        opens[Column.of(table, n).changes] = True
    return replace(table, sentences=np.cumsum(opens, dtype=np.int64))


def restarts(column: Column) -> Integers:
    """List the tokens at which a column that numbers them starts again."""
    if not column.are_integers() or max(map(len, column.names)) > 9:
        return np.array([], np.int64)
    numbers = np.array(column.names, np.int64)[column.rows.items]
    is_first = numbers == numbers[0]
    is_counting = (is_first | (np.diff(numbers, prepend=0) == 1)).all()
    return np.flatnonzero(is_first & is_counting & (len(column.names) > 1))


def warn_of_unused_parts(unused: list[Column]) -> None:
    """Warn of a column that would part sentences which were read as one."""
    for column in unused:
        table = column.table
        if table.layout != COLUMNS or column.are_confidences() or column.are_tags():
            continue
        opens, cure = restarts(column), "put a blank line before each"
        if column.are_in_runs():
            opens, cure = column.changes, "head the column sentence_id"
        if (inside := np.setdiff1d(opens, table.starts)).size:
            warn(
                f"{column.described} has what may part sentences, as at {table.at(inside[0])}, but "
                f"it is not used. If they are sentences, {cure}."
            )
