"""Choosing the column to score: the one that the user named, or the only one that we recognise.

A column is never taken because it is all that is left.
"""

from collections.abc import Callable
from typing import NamedTuple

from nlspec.tool.core.display import shorten
from nlspec.tool.scoring.errors import BadData, some_of

from .patterns import CODE, SOURCE_HEADING, TEXT_HEADING, are_prose, heads_ids
from .table import COLUMNS, MISSING, OF_RECORDS, Table, is_a_list


class Candidates(NamedTuple):
    """The columns that may be the one to score. With a `doubt`, even one of them must be named."""

    columns: list[int]
    doubt: str = ""
    cure: str = "Name the one to score:"


def choose(table: Table, what: str, candidates: Callable[[], Candidates]) -> int:
    """Return the column that the user named, or else the only candidate. Refuse any doubt."""
    if (named := table.named_column()) is not None:
        return named
    columns, doubt, cure = candidates()
    if len(columns) == 1 and not doubt:
        return columns[0]
    source, headings = table.source, list(filter(None, table.headings))
    noun = "field" if table.format in OF_RECORDS else "column"
    doubt = doubt or f"has two readings: more than one {noun} looks like {what}."
    listing = f" Its fields are: {some_of(headings)}." if len(headings) > len(columns) else ""
    cure = f" {cure}" if source.path else " Keep only the one to score:"
    choices = "".join(
        f"\n  {source.with_field(table.name_of(column))}  {glimpse(table, column)}".rstrip()
        for column in sorted(columns)[:12]
    )
    raise BadData(f"{source.name} {doubt}{listing}{cure if choices else ''}{choices}")


def glimpse(table: Table, column: int) -> str:
    """Show a column's first text, or the first few different values of its tokens."""
    cells = [row[column] for row in table.top if row[column] is not MISSING] or [""]
    if is_a_list(cells[0]):
        cells = [value for cell in cells if is_a_list(cell) for value in cell]
    elif table.layout != COLUMNS:
        cells = cells[:1]
    shown = " ".join(list(dict.fromkeys(map(str, cells)))[:6])
    return shorten(" ".join(shown[:200].split()), 60)


def text_candidates(table: Table) -> Candidates:
    """List the columns that hold texts: prose, what is headed as texts, and single words."""
    if table.headings == [""] or not table.rows:
        return Candidates([0])
    prose, headed, words = [], [], []
    for n, heading in enumerate(table.headings):
        first = table.rows[0][n]
        is_optional = first is MISSING and not TEXT_HEADING.fullmatch(heading)
        if is_optional or isinstance(first, int | float | dict) or heads_ids(heading):
            continue
        cells = [str(row[n]) for row in table.top if is_a_list(row[n]) or row[n]]
        if is_a_list(first) or are_prose(cells):
            prose.append(n)
        elif TEXT_HEADING.fullmatch(heading) or (heading and not cells):  # it may have no output
            headed.append(n)
        elif cells and 2 * sum(bool(CODE.fullmatch(cell)) for cell in cells) <= len(cells):
            words.append(n)
    if len(prose) == 1 and not SOURCE_HEADING.fullmatch(table.headings[prose[0]]):
        words = []  # beside summaries, they are ids, or the name of a model
    found = prose + headed + words
    return Candidates(found, "" if found else "has no one field of texts, but only ids or numbers.")
