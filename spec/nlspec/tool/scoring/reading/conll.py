"""Reading a token on each line, as CoNLL columns or as a table, and finding the sentences."""

import re
from io import BytesIO
from typing import Any

import numpy as np

from ..rows import Column, Integers, Numbering, Rows
from .delimited import by_column, find_header
from .inputs import Input
from .names import DOCUMENT, SENTENCE, TAG, matching
from .table import Table

DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")  # the header of CoNLL-U Plus
# These are `# key = value`, and the multiword lines of CoNLL-U, such as `1-2  cannot  _  _`.
NO_TOKEN = re.compile(r"#[\w. -]+=[^\t]*|\d+[-.]\d+(?=.*\t_\t_)(\t(?!O\b|[BI]-)[^\t]*)*")
BOUNDARY = re.compile(r"\s*$|-DOCSTART-|-X-\s")
BLANK, COMMENT = -1, -2
FIX = (
    "Give every line the same columns, separated by tabs if a token has a space. "
    "If each line is a sentence, add --layout sentences."
)


def read_conll(source: Input, text: str) -> Table:
    """Read columns that are separated by tabs, or else by spaces."""
    # Most lines occur many times, so each is known by its first line number, and is split once.
    distinct = Numbering()
    order = distinct.of(BytesIO(text.encode()))
    firsts = np.maximum.accumulate(order).searchsorted(np.arange(len(distinct))) + 1
    numbered = zip(firsts.tolist(), map(bytes.decode, distinct), strict=True)
    lines = {n: line.strip(" \r\n") for n, line in numbered if not BOUNDARY.match(line)}
    last = next((line for line in reversed(lines.values()) if line[0] != "#"), "")
    split = re.compile(r" *\t *" if "\t" in last.strip() else r"[ \t]+").split
    has_letters = re.search(r"\s[BI]-\w", text)

    def is_token(line: str) -> bool:
        """A line that starts with # is a token only if it has a tag or could have a bare label."""
        if line[0] != "#" or any(map(TAG.fullmatch, split(line))):
            return not NO_TOKEN.fullmatch(line)
        is_comment = NO_TOKEN.fullmatch(line) or (has_letters and line[:2] == "# ")
        return not is_comment and len(split(line)) == len(split(last))

    rows = {n: split(line) for n, line in lines.items() if line[0].isalpha() or is_token(line)}
    header = find_header(source, rows.items())
    declared = DECLARATION.match(text)
    names = declared[1].split() if declared else rows.get(header, [])
    rows = {number: row for number, row in rows.items() if number > header}
    row_of = np.full(firsts[-1] + 1, BLANK)
    row_of[list(lines)] = COMMENT
    row_of[list(rows)] = range(len(rows))
    order = row_of[firsts][order]
    tokens = np.flatnonzero(order >= 0)
    table = Table(source, "CoNLL", by_column(source, names, rows, FIX), tokens + 1)
    table.header, table.comments = header, int(np.count_nonzero(order[header:] == COMMENT))
    return in_sentences(table, order[tokens], tokens.searchsorted(np.flatnonzero(order == BLANK)))


def in_sentences(table: Table, rows: Integers, after_blanks: Any) -> Table:
    """Group tokens into sentences, which end where their id changes, or else at a blank line.

    `rows` has each token's row in the fields, and `after_blanks` the tokens after a blank line.
    """
    opens = np.zeros(len(rows), bool)
    if not matching(SENTENCE, table.fields):
        opens[after_blanks[after_blanks < len(rows)]] = True
    opens[0] = True
    keys = matching(f"{SENTENCE}|{DOCUMENT}", table.fields)
    for name in keys:
        ids = Numbering({"": 0}).of(table.fields[name])[rows]
        stated = np.flatnonzero(ids)  # an id may be written only beside the first token
        opens[stated[np.diff(ids[stated], prepend=0) != 0]] = True
    lengths = np.diff(np.flatnonzero(opens), append=len(rows))
    shape, table.lines = Rows(rows, lengths), Rows(table.lines.items, lengths)
    table.fields = {
        name: [cells[row] for row in rows[opens]] if name in keys else Column(shape, cells)
        for name, cells in table.fields.items()
    }
    return table
