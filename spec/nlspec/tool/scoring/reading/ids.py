"""Pairing the records of two inputs by their ids."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nlspec.tool.core.display import shorten, warn
from nlspec.tool.scoring.errors import BadData

from .inputs import Input

ID_FIELD = re.compile(r"(?i:(.*[ _.-])?(id|idx)|(u|uu|gu|q|doc)id|fname)|.*[a-z]I[dD]")


@dataclass(frozen=True)
class Ids:
    """The id of each record of an input, with its line."""

    source: Input
    field: str
    values: list[str]
    lines: Sequence[int]

    def at(self, index: int) -> str:
        return f"{self.source.at(self.lines[index])} has the id {shorten(self.values[index], 60)}"

    def first_repeat(self) -> int | None:
        """Return the index of the first id that an earlier record has too, or None."""
        first_with: dict[str, int] = {}
        return next(
            (n for n, x in enumerate(self.values) if first_with.setdefault(x, n) != n), None
        )


def ids_among(source: Input, fields: Mapping[str, list[Any]], lines: Sequence[int]) -> Ids | None:
    """Choose the ids among fields that are named like ids, or return None if there are none.

    They are the first field that tells the records apart, with `id` first, or else all together.
    """
    if not fields:
        return None
    for name in sorted(fields, key=lambda name: name.lower() != "id"):
        ids = Ids(source, name, list(map(str, fields[name])), lines)
        if ids.first_repeat() is None:
            return ids
    names = sorted(fields)
    together = zip(*(map(str, fields[name]) for name in names), strict=True)
    return Ids(source, "+".join(names), list(map("+".join, together)), lines)


def order_by_id(wanted: Ids | None, found: Ids | None) -> list[int] | None:
    """Return, for each wanted id, the index of the record that has it.

    Return None if the records can only be paired by place. Refuse ids that differ or repeat.
    """
    if not wanted or not found:
        return None
    if wanted.values == found.values:
        return list(range(len(wanted.values)))
    if wanted.field != found.field and set(wanted.values).isdisjoint(found.values):
        warn(
            f"{found.source.name} is paired with {wanted.source.name} by place, since its ids are "
            f"in {found.field} and the other's in {wanted.field}, and they have none in common."
        )
        return None
    for one, other in ((found, wanted), (wanted, found)):
        known = set(other.values)
        if strays := [index for index, value in enumerate(one.values) if value not in known]:
            raise BadData(
                f"the ids differ: {one.at(strays[0])}, which {other.source.name} lacks. They run "
                f"{opening(found)} against {opening(wanted)}. Give both the same ids. To pair them "
                f"by place, take the field {found.field} out of {found.source.name}."
            )
    for ids in (wanted, found):
        if (repeat := ids.first_repeat()) is not None:
            raise BadData(
                f"{ids.at(repeat)} again, so {found.source.name} cannot be paired with "
                f"{wanted.source.name} by id. Give each record its own id, or sort both alike."
            )
    index_of = {value: index for index, value in enumerate(found.values)}
    return [index_of[value] for value in wanted.values]


def opening(ids: Ids) -> str:
    """Show the first ids."""
    shown = [shorten(value, 20) for value in ids.values[:3]]
    return ", ".join(shown + ["..."] * (len(ids.values) > 3))
