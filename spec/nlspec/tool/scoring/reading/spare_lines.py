"""Finding the lines that are no texts, in files that have a text on each line.

An empty line may be an empty summary, and a summary may start with #. So every line is a text,
unless it is blank or a header in every file, or the files line up only without it.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile

from .headers import TOP
from .patterns import TEXT_HEADING
from .table import Table

COMMENT = re.compile("#+( |$)")
MOST_BLANKS = 100  # at the end of a file, that may be empty texts


def is_plain(table: Table) -> bool:
    return table.format in ("lines", "CSV") and table.width == 1


def without_spare_lines(tables: list[Table]) -> list[Table]:
    """Leave out as few lines as give the most files as many texts as the first."""
    if all(is_plain(table) and header_end(table) for table in tables):
        tables = [keeping(x, list(range(header_end(x), len(x.rows)))) for x in tables]
    by_count = [{len(rows): rows for rows in reversed(list(readings(x)))} for x in tables]
    count = max(by_count[0], key=lambda count: (sum(count in own for own in by_count), count))
    tables = [
        keeping(table, own[count]) if count in own else table
        for table, own in zip(tables, by_count, strict=True)
    ]
    if all(is_plain(table) and len(table.rows) == count for table in tables):
        filled = [n for n in range(count) if any(table.rows[n][0].strip() for table in tables)]
        tables = [keeping(table, filled) for table in tables]
    return tables


def header_end(table: Table) -> int:
    """Return the row after a header such as `summary` that is near the top, or else 0."""
    top = [bool(TEXT_HEADING.fullmatch(text)) for [text] in table.rows[:TOP]]
    if True not in top:
        return 0
    return [*top, False].index(False, top.index(True))


def readings(table: Table) -> Iterator[list[int]]:
    """Yield each choice of rows that may be a file's texts, the likeliest first."""
    rows = list(range(len(table.rows)))
    yield rows
    if not is_plain(table):
        return
    uncommented = list(dropwhile(lambda n: COMMENT.match(table.rows[n][0]), rows))
    for kept in (rows, uncommented, rows[header_end(table) :]):
        filled = [place for place, n in enumerate(kept) if table.rows[n][0].strip()]
        first, after = (filled[0], filled[-1] + 1) if filled else (0, 0)
        for end in range(min(len(kept), after + MOST_BLANKS), after - 1, -1):
            yield kept[:end]
        yield kept[first:after]
        if len(filled) > 1 and all((place - first) % 2 == 0 for place in filled):
            yield kept[first:after:2]  # double spacing
        if table.format == "CSV":
            yield [kept[place] for place in filled]


def keeping(table: Table, rows: list[int]) -> Table:
    """Keep some rows, and record what each of the others is."""
    kept = set(table.lines[rows].tolist())
    for what in ("blank lines", "comments", "header", "title"):
        spare = [n for n, line in enumerate(table.lines.tolist()) if line not in kept]
        table = table.skipping(what, [n for n in spare if what_is(table.rows[n][0]) == what])
    return table


def what_is(text: str) -> str:
    if not text.strip():
        return "blank lines"
    if COMMENT.match(text):
        return "comments"
    return "header" if TEXT_HEADING.fullmatch(text) else "title"
