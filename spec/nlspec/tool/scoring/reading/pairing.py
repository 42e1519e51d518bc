"""Pairing the sentences or texts of two tables: by their ids, or else by place."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from nlspec.tool.core.display import shorten
from nlspec.tool.scoring.errors import BadData, warn
from nlspec.tool.scoring.rows import Rows

from .patterns import (
    ID_HEADING,
    INDEX_HEADING,
    INTEGER,
    NUMBER,
    PROSE_HEADING,
    are_prose,
    composed,
    may_be_predicted,
)
from .sentences import sentence_columns
from .table import COLUMNS, MISSING, Table


class Ids(NamedTuple):
    """A value for each sentence or text of a table, and the column that has them."""

    table: Table
    name: str
    values: list[str]
    is_an_index: bool = False  # that numbers the rows, as pandas' does

    @property
    def file(self) -> str:
        return self.table.source.name

    def at(self, index: int) -> str:
        place = self.table.at(self.table.starts[index])
        return f"{place} has the id {shorten(self.values[index], 60)}"

    def opening(self) -> str:
        shown = [shorten(value, 20) for value in self.values[:3]]
        return ", ".join(shown + ["..."] * (len(self.values) > 3))

    def are_unique(self) -> bool:
        return len(set(self.values)) == len(self.values)


def paired(
    first: Table, other: Table, scored: tuple[int, int] | None = None, is_checked: bool = False
) -> tuple[Table, str | None]:
    """Return `other` in the order of `first`, and the ids that paired them, or None if by place.

    `scored` has the column of texts in each. A pairing by place `is_checked` if the tokens will
    be compared. If not, a column that may be ids is named in a warning.
    """
    columns = scored or (None, None)
    wanted, found = headed_ids(first, columns[0]), headed_ids(other, columns[1])
    if wanted and found and (wanted.name == found.name or set(wanted.values) & set(found.values)):
        return in_order(wanted, found), found.name
    if first.source.path and first.source.path == other.source.path:
        return other, None
    ours = [wanted] if wanted else possible_ids(first, columns[0])
    theirs = [found] if found else possible_ids(other, columns[1])
    # A system may also have a copy of the references, which shows its order as ids would.
    texts = [Ids(first, "", values_in(first, scored[0]))] if scored and theirs else []
    for own, one in product(theirs, ours + texts):
        if one.values == own.values:
            return other, None if are_prose(own.values) else own.name
        if are_the_same_ids(one, own):
            warn(
                f"{own.file} is put in the order of {one.file} by {own.name}, which is taken for "
                "ids. To pair them by place, take that column out."
            )
            return in_order(one, own), own.name
    if not is_checked:
        warn_of_unused_ids(ours, theirs)
    return other, None


def warn_of_unused_ids(ours: list[Ids], theirs: list[Ids]) -> None:
    """Warn of a column that may be ids, if both files have one, or if it is out of order."""
    ours, theirs = ([x for x in side if not are_prose(x.values)] for side in (ours, theirs))
    for ids in theirs + ours:
        if (ours and theirs) or not is_ascending(ids.values):
            warn(
                f"the files are paired by place, though {ids.file} may have ids in {ids.name} "
                f"({ids.opening()}). If their orders differ, give each the same ids, headed id."
            )
            return


def values_in(table: Table, column: int) -> list[str]:
    """Return a column's value for each sentence or text. 4.0 is 4, as pandas may write it."""
    cells = (table.rows[row][column] for row in table.starts)
    values = [composed(str(None if cell is MISSING else cell)) for cell in cells]
    are_whole = all(re.fullmatch(r"\d+\.0", value) for value in values)
    return [value.removesuffix(".0") for value in values] if are_whole else values


def headed_ids(table: Table, scored: int | None) -> Ids | None:
    """Return the ids that are headed as such, or None if there are none.

    They are the first column that tells the rows apart, with `id` first, or else all together.
    The keys of a JSON object come before them, unless they only number the records.
    """
    columns = [n for n, x in enumerate(table.headings) if ID_HEADING.fullmatch(x) and n != scored]
    if table.layout == COLUMNS:
        columns = sentence_columns(table)
    every = [Ids(table, table.headings[n], values_in(table, n)) for n in columns]
    every = [ids for ids in every if len(set(ids.values)) > 1 or len(ids.values) == 1]
    every.sort(key=lambda ids: ids.name.lower() != "id")
    unique = [ids for ids in every if ids.are_unique()]
    if table.keys is not None and not (unique and all(map(INTEGER.fullmatch, table.keys))):
        return Ids(table, "id", list(map(composed, table.keys)))
    if unique:
        return unique[0]
    if not every:
        return None
    every.sort(key=lambda ids: ids.name)
    together = list(map("+".join, zip(*(ids.values for ids in every), strict=True)))
    return Ids(table, "+".join(ids.name for ids in every), together)


def possible_ids(table: Table, scored: int | None) -> list[Ids]:
    """List the other columns whose values tell the rows apart. An index says least, and is last."""
    if table.layout == COLUMNS or table.width == 1 or len(table.rows) < 2:
        return []
    found = []
    for n, heading in enumerate(table.headings):
        if n == scored or not all(isinstance(cell, str | int) for cell in table.cells(n)):
            continue
        values = values_in(table, n)
        are_integers = all(map(INTEGER.fullmatch, values))
        are_scores = all(map(NUMBER.fullmatch, values)) and not are_integers
        may_be_scored = scored is None and (
            PROSE_HEADING.fullmatch(heading) or are_prose(values) or any(map(is_tags, values))
        )
        is_an_index = are_integers and bool(INDEX_HEADING.fullmatch(heading) or not (n or heading))
        ids = Ids(table, heading or f"column {n + 1}", values, is_an_index)
        if ids.are_unique() and not are_scores and not may_be_scored:
            found.append(ids)
    return sorted(found, key=lambda ids: ids.is_an_index)


def is_tags(text: str) -> bool:
    return may_be_predicted(text) or text.startswith("[")


def are_the_same_ids(one: Ids, other: Ids) -> bool:
    """Tell whether two columns have the same values, and that this is no accident."""
    if sorted(one.values) != sorted(other.values):
        return False
    if all(map(INTEGER.fullmatch, one.values)):  # ranks and lengths are integers too
        return one.is_an_index and other.is_an_index
    return not are_prose(one.values) or one.name.lower() in ("", other.name.lower())


def is_ascending(values: Sequence[str]) -> bool:
    """Tell whether values have numbers that rise, as in d1, d2, d10."""
    numbers = [[int(digits) for digits in re.findall("[0-9]{1,18}", x)] for x in values]
    return all(numbers) and numbers == sorted(numbers)


def in_order(wanted: Ids, found: Ids) -> Table:
    """Return the table of `found`, in the order of `wanted`. Refuse ids that differ or repeat."""
    table = found.table
    if wanted.values == found.values:
        return table
    for one, other in ((found, wanted), (wanted, found)):
        known = set(other.values)
        if strays := [index for index, value in enumerate(one.values) if value not in known]:
            cure = "make a list" if table.keys else f"take the field {found.name} out"
            raise BadData(
                f"the ids differ: {one.at(strays[0])}, which {other.file} lacks. They run "
                f"{found.opening()} against {wanted.opening()}. Give both the same ids. Or, if "
                f"you know that they are in the same order, {cure} of {found.file}."
            )
    for ids in (wanted, found):
        first_with: dict[str, int] = {}
        for index, value in enumerate(ids.values):
            if first_with.setdefault(value, index) != index:
                raise BadData(
                    f"{ids.at(index)} again, so {found.file} cannot be paired with {wanted.file} "
                    "by id. Give each record its own id, or sort both alike."
                )
    index_of = {value: index for index, value in enumerate(found.values)}
    order = np.array([index_of[value] for value in wanted.values])
    return table.only(Rows(np.arange(len(table.rows)), table.lengths).taken(order).items)
