"""Finding the title and the header that stand above a table's data."""

from dataclasses import replace

from nlspec.tool.scoring.errors import BadData, some_of

from .patterns import (
    CODE,
    ID_HEADING,
    NAME,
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


def with_header(table: Table, size: int) -> Table:
    """Take the first `size` rows out of the data.

    The header is those at the end that are as wide as the data. All above it is a title.
    """
    width = usual_width(table.top[size:]) if table.top[size:] else table.width
    header: list[int] = []  # from the bottom up
    for n in reversed(range(size)):
        row = table.top[n]
        is_a_title = width > 1 and not any(row[1:]) and not is_a_known_heading(row[0])
        is_apart = header and table.lines[n] + 1 != table.lines[header[-1]]
        if len(row) == width and not is_a_title and not is_apart:
            header.append(n)
    rows = [table.top[n] for n in header]
    headings = [heading_in(rows, column, table.source.field) for column in range(width)]
    table = table.skipping("header", header).skipping("title", range(size - len(header)))
    return replace(table, headings=headings)


def heading_in(header: list[Row], column: int, named: str | None) -> str:
    """Choose a column's heading among the rows of a header, which are listed from the bottom up."""

    def merit(row: Row) -> tuple[bool, bool]:
        cell = row[column]
        return is_named(cell, named), is_a_known_heading(cell) and row.count(cell) == 1

    return str(max(header, key=merit)[column]) if header else ""


def title_rows(table: Table) -> int:
    """Count the opening rows that have some words and no other cell, above tokens or ids."""
    rows = table.top[:BELOW]
    size = next((n for n, row in enumerate(rows) if any(row[1:]) or " " not in row[0]), 0)
    below = [row[0] for row in rows[size:]]
    return size if table.width > 1 and size < min(TOP, len(below)) and not are_prose(below) else 0


def has_the_named_column(row: Row, table: Table) -> bool:
    name = table.source.field or ""
    return not name.isdecimal() and any(is_named(cell, name) for cell in row)


def with_header_of_tags(table: Table) -> Table:
    """Take off the rows that stand above the first tag, if they are no data.

    They are none above a column whose every cell is a tag such as B-PER or O. A bare label may be
    any word, so above those a header must have a heading that we know, or that the user named.
    """
    rows = table.top[:BELOW]
    columns = range(-table.width, 0)  # from the end of the row, since a token may have spaces
    starts = {column: first_tag(rows, column, table.width) for column in columns}
    start = min(starts.values())
    top = range(min(start, TOP, len(rows) - 1))
    size = max((n + 1 for n in top if heads_tags(table, n)), default=title_rows(table))
    sure = [x for x in columns if starts[x] == start <= TOP and are_all_tags(rows[start:], x)]
    while sure and size < start and not is_a_token(rows[size], rows[start:], sure[-1]):
        size += 1
    return with_header(table, size)


def first_tag(rows: list[Row], column: int, width: int) -> int:
    """Return the row from which a column has mostly tags, or else the number of rows."""
    tagged = [
        n
        for n, row in enumerate(rows)
        if len(row) >= width
        and any(map(may_be_predicted, pieces(row[column])))
        and not is_a_known_heading(row[column])
    ]
    return tagged[0] if tagged and 2 * len(tagged) >= len(rows) - tagged[0] else len(rows)


def are_all_tags(rows: list[Row], column: int) -> bool:
    tags = {tag for row in rows if len(row) >= -column for tag in pieces(row[column]) or [""]}
    return all(map(may_be_predicted, tags)) and any(map(is_a_mark, tags))


def is_a_token(row: Row, below: list[Row], tag_column: int) -> bool:
    """Tell whether a row with no tag is data: it has a dash for one, or a label that recurs."""
    if len(row) != len(below[0]) or (len(row) == 1 and row[0] != "-"):
        return False
    lacks_its_tag = row[tag_column] in PLACEHOLDERS[1:] and row[0] != ""
    return lacks_its_tag or any(row[-1] and row[-1] == other[-1] for other in below)


def heads_tags(table: Table, n: int) -> bool:
    """Tell whether a row has the named column, or a word such as `tag` that does not come again."""
    row = table.top[n]
    if any(looks_like_a_tag(cell) and not is_a_known_heading(cell) for cell in row):
        return False
    if has_the_named_column(row, table):
        return True
    headings = [cell for cell in row[1:] or row if TAG_HEADING.fullmatch(cell)]
    if sum(map(is_a_known_heading, row)) > 1:
        return bool(headings)
    may_be_data_above = any(len(x) >= len(row) and all(x) for x in table.top[:n])
    labels = {cell for below in table.top[n + 1 : BELOW] for cell in below[1:] or below}
    return not may_be_data_above and not labels.issuperset(headings)


def with_header_of_texts(table: Table) -> Table:
    """Take off a header that has a heading which we know, or which the user named.

    In one column, any line may be a text. So there only the user's name finds a header below
    the first row, and the others wait until the files are paired.
    """
    for n, row in enumerate(table.top[:TOP]):
        if len(row) < table.width:
            continue
        is_known = heads_texts(row, is_first=n == 0) and (n == 0 or table.width > 1)
        if is_known or has_the_named_column(row, table):
            size = n + 1
            while table.width > 1 and size < len(table.top) and goes_on(row, table.top[size]):
                size += 1
            if table.width > 1 and not TEXT_HEADING.fullmatch(row[0]):
                size += rows_above_ids(table.top[size:BELOW])
            return with_header(table, size)
    return with_header(table, size) if (size := title_rows(table)) else table


def heads_texts(row: Row, is_first: bool = True) -> bool:
    """Tell whether a row is a header. Below the first, one with an id such as d1 is data."""
    known = [cell for cell in row if TEXT_HEADING.fullmatch(cell) or ID_HEADING.fullmatch(cell)]
    is_short = all(len(cell.split()) <= 3 for cell in row)
    may_be_data = not is_first and len(known) < 2 and any(map(CODE.fullmatch, row))
    return bool(known) and is_short and not may_be_data


def goes_on(header: Row, row: Row) -> bool:
    """Tell whether a row is more of a header: it has headings too, or neither an id nor a text."""
    pairs = zip(header, row, strict=False)
    lacks_an_id = any(ID_HEADING.fullmatch(heading) and not cell for heading, cell in pairs)
    return heads_texts(row, is_first=False) or (lacks_an_id and not any(map(PROSE.search, row)))


def rows_above_ids(rows: list[Row], column: int = 0) -> int:
    """Count the one or two opening rows that have no id such as d1, if all the others have one."""
    has_an_id = [bool(CODE.fullmatch(row[column])) for row in rows]
    size = has_an_id.count(False)
    return size if size <= min(2, len(rows) - size) and all(has_an_id[size:]) else 0


def require_no_doubtful_header(table: Table) -> None:
    """Refuse a table of texts whose first row is unlike the others, but has no heading we know."""
    rows = [row for row in table.top[:BELOW] if any(row)]
    if any(table.headings) or len(rows) < 2 or not (table.source.field or "1").isdecimal():
        return
    first = list(rows[0])
    texts = [heading for heading, *cells in zip(*rows, strict=True) if are_prose(cells)]
    is_numbered = first in (["", "0"], [str(n) for n in range(len(first))])  # by pandas
    is_above_ids = any(rows_above_ids(rows, column) for column in range(table.width))
    if texts and (is_numbered or is_above_ids or all(map(NAME.fullmatch, first))):
        cure = f"name the column, as in {table.source.with_field(texts[-1])}"
        if is_numbered or not texts[-1]:
            cure = "head the texts `text`"
        raise BadData(
            f"{table.source.name} has two readings: its first row ({some_of(first)}) may be a "
            f"header. If it is, {cure}. If not, add a header."
        )
