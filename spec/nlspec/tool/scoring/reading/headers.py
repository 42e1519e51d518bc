"""Finding the title and the header that stand above a table's data."""

import re
from dataclasses import replace

from nlspec.tool.scoring.errors import BadData, some_of

from .patterns import (
    CODE,
    ID_HEADING,
    PLACEHOLDERS,
    PROSE,
    TAG_HEADING,
    TEXT_HEADING,
    are_prose,
    is_a_known_heading,
    is_a_mark,
    looks_like_a_tag,
    may_be_predicted,
    pieces,
)
from .table import Row, Table, is_named, usual_width

TOP = 10  # rows, within which the data must start
BELOW = 200  # rows, that are looked at to tell where it does
NAME = re.compile(r"([^\W\d][\w.-]{0,40})?")  # what a heading may be, where a text has spaces


def with_header(table: Table, size: int) -> Table:
    """Take the first `size` rows out of the data.

    The header is those at the end that are as wide as the data. All above it is a title.
    """
    width = usual_width(table.rows[size:]) if table.rows[size:] else table.width
    header: list[int] = []  # from the bottom up
    for n in reversed(range(size)):
        row = table.rows[n]
        is_a_title = width > 1 and not any(row[1:]) and not is_a_known_heading(row[0])
        is_apart = header and table.lines[n] + 1 != table.lines[header[-1]]
        if len(row) == width and not is_a_title and not is_apart:
            header.append(n)
    rows = [table.rows[n] for n in header]
    headings = [heading_in(rows, column, table.source.field) for column in range(width)]
    table = table.skipping("header", header).skipping("title", range(size - len(header)))
    return replace(table, headings=headings)


def heading_in(header: list[Row], column: int, named: str | None) -> str:
    """Choose a column's heading among the rows of a header, which are listed from the bottom up."""

    def merit(row: Row) -> tuple[bool, bool]:
        cell = row[column]
        return is_named(cell, named), is_a_known_heading(cell) and row.count(cell) == 1

    return str(max(header, key=merit)[column]) if header else ""


def has_the_named_column(row: Row, table: Table) -> bool:
    name = table.source.field or ""
    return not name.isdecimal() and any(is_named(cell, name) for cell in row)


def with_header_of_tags(table: Table) -> Table:
    """Take off the rows that stand above the first tag, if they are no data.

    They are none above a column whose every cell is a tag such as B-PER or O. A bare label may be
    any word, so above those a header must have a heading that we know, or that the user named.
    """
    rows, width = table.rows[:BELOW], table.width
    first_tag, tag_column = len(rows), None
    for column in range(-width, 0):  # from the end of the row, since a token may have spaces
        cells = [pieces(row[column]) if len(row) >= width else [] for row in rows]
        tagged = [n for n, cell in enumerate(cells) if any(map(may_be_predicted, cell))]
        tagged = [n for n in tagged if not is_a_known_heading(rows[n][column])]
        if tagged and 2 * len(tagged) >= len(rows) - tagged[0]:
            first_tag = min(first_tag, tagged[0])
            below = {tag for cell in cells[tagged[0] :] for tag in cell or [""]}
            if all(map(may_be_predicted, below)) and any(map(is_a_mark, below)):
                tag_column = column
    top = rows[: min(first_tag, TOP, len(rows) - 1)]
    size = max((n + 1 for n in range(len(top)) if heads_tags(table, n)), default=0)
    while tag_column and first_tag <= TOP and size < first_tag:
        if lacks_its_tag(rows[size], tag_column, width):
            break
        size += 1
    return with_header(table, size)


def lacks_its_tag(row: Row, column: int, width: int) -> bool:
    """Tell whether a row is a token with a dash or such for its tag, and so is no header."""
    return len(row) == width and row[column] in PLACEHOLDERS[1:] and row[0] != ""


def heads_tags(table: Table, n: int) -> bool:
    """Tell whether a row has the named column, or a word such as `tag` that does not come again."""
    row = table.rows[n]
    if any(looks_like_a_tag(cell) and not is_a_known_heading(cell) for cell in row):
        return False
    if has_the_named_column(row, table):
        return True
    may_be_data_above = any(len(x) >= len(row) and all(x) for x in table.rows[:n])
    if may_be_data_above and sum(map(is_a_known_heading, row)) < 2:
        return False
    labels = {cell for below in table.rows[n + 1 : BELOW] for cell in below[1:] or below}
    return any(TAG_HEADING.fullmatch(cell) and cell not in labels for cell in row[1:] or row)


def with_header_of_texts(table: Table) -> Table:
    """Take off a header that has a heading which we know, or which the user named.

    In one column, any line may be a text. So there only the user's name finds a header below
    the first row, and the others wait until the files are paired.
    """
    for n, row in enumerate(table.rows[:TOP]):
        if len(row) < table.width:
            continue
        is_known = heads_texts(row, is_first=n == 0) and (n == 0 or table.width > 1)
        if is_known or has_the_named_column(row, table):
            size = n + 1
            while table.width > 1 and size < len(table.rows) and goes_on(row, table.rows[size]):
                size += 1
            return with_header(table, size)
    return table


def heads_texts(row: Row, is_first: bool) -> bool:
    """Tell whether a row is a header. Below the first, one with an id such as d1 is data."""
    known = [cell for cell in row if TEXT_HEADING.fullmatch(cell) or cell.lower() == "id"]
    is_short = all(len(cell.split()) <= 3 for cell in row)
    may_be_data = not is_first and len(known) < 2 and any(map(CODE.fullmatch, row))
    return bool(known) and is_short and not may_be_data


def goes_on(header: Row, row: Row) -> bool:
    """Tell whether a row is more of a header: it has headings too, or neither an id nor a text."""
    pairs = zip(header, row, strict=False)
    lacks_an_id = any(ID_HEADING.fullmatch(heading) and not cell for heading, cell in pairs)
    return heads_texts(row, is_first=False) or (lacks_an_id and not any(map(PROSE.search, row)))


def require_no_doubtful_header(table: Table) -> None:
    """Refuse a table of texts whose first row has only single words, none of which we know."""
    if any(table.headings) or not table.rows:
        return
    first, *others = [row for row in table.rows[:BELOW] if any(row)] or [("",)]
    is_numbered = list(filter(None, first)) == list(map(str, range(len(first) - first.count(""))))
    is_doubtful = is_numbered or all(map(NAME.fullmatch, first))
    has_texts = any(are_prose([row[n] for row in others]) for n in range(table.width))
    if is_doubtful and has_texts and not (table.source.field or "1").isdecimal():
        return  # the error is that it lacks the named column
    if is_doubtful and has_texts:
        cure = "head the texts `text`" if is_numbered else "name the column of texts"
        example = "" if is_numbered else f", as in {table.source.with_field(first[-1])}"
        raise BadData(
            f"{table.source.name} has two readings: its first row ({some_of(first)}) may be a "
            f"header. If it is, {cure}{example}. If not, add a header."
        )
