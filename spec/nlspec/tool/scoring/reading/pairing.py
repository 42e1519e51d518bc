"""Pairing the items of every input with those of the first: by id, or else by position."""

import numpy as np

from ..errors import BadData
from ..rows import Column
from .names import ID, matching, not_matching, plain_name
from .table import Table

Values = tuple[str, ...]


class Pairing:
    """Puts tables into the order of the first one, and checks that they agree on that order."""

    def __init__(self, first: Table) -> None:
        self.first = first
        # For the sorted values of each field so far, this has the field's name and its order.
        self.orders: dict[Values, tuple[str, Values]] = {}
        self.compare_orders(first)
        for start in (0, 1):
            numbers = tuple(map(str, range(start, start + len(first))))
            self.orders.setdefault(tuple(sorted(numbers)), ("the row numbers", numbers))

    def pair(self, table: Table) -> Table:
        """Put a table's items into the order of the first table, and return it."""
        wanted, own = id_fields(self.first, table), id_fields(table, self.first)
        if wanted and own:
            table.paired_by = ", ".join(own)
            reorder(table, ids_in(table, own), self.first, ids_in(self.first, wanted))
        elif len(table) == len(self.first):
            self.compare_orders(table)
        else:
            shorter, longer = sorted([table, self.first], key=len)
            is_unlike = shorter.lines.lengths != longer.lines.lengths[: len(shorter)]
            item = np.append(is_unlike & (table.format == self.first.format), True).argmax()
            raise BadData(
                f"{longer.source.name} has {len(longer):,} items (read as {longer.format}), but "
                f"{shorter.source.name} has {len(shorter):,} (read as {shorter.format}). Look for "
                f"a missing or extra line at or before {longer.at(item)}."
            )
        return table

    def compare_orders(self, table: Table) -> None:
        """Reject a field whose values an earlier table has in another order."""
        own = {}
        for name, cells in table.fields.items():
            if isinstance(next(iter(cells)), str | int):
                values = tuple(map(str, cells))
                key = tuple(sorted(values))
                own[key] = table.source.with_field(name), values
                other, order = self.orders.get(key, own[key])
                if values != order and len(table.fields) > 1:
                    table.source.suspect(
                        f"{table.at(np.argmax(np.array(values, object) != order))}: {name} has the "
                        f"same values as {other}, in another order. Sort the rows, or add an id."
                    )
        self.orders = own | self.orders


def id_fields(table: Table, other: Table) -> list[str]:
    """Return the ids that both tables have, or else this table's own, apart from a row number."""
    names = [name for name in matching(ID, table.fields) if isinstance(table.fields[name], list)]
    shared = [name for name in names if plain_name(name) in map(plain_name, other.fields)]
    return sorted(shared or not_matching("idx", names), key=plain_name)


def ids_in(table: Table, names: list[str]) -> list[Values]:
    return list(zip(*(map(str, table.fields[name]) for name in names), strict=True))


def reorder(table: Table, own: list[Values], first: Table, wanted: list[Values]) -> None:
    """Put a table with its `own` ids into the order of the first table's."""
    if own == wanted:
        return
    places = positions(table, own, first, wanted)
    order = np.array([places[key] for key in positions(first, wanted, table, own)])
    table.lines = table.lines.taken(order)
    for name, field in table.fields.items():
        if isinstance(field, Column):
            field.rows = field.rows.taken(order)
        else:
            table.fields[name] = [field[item] for item in order]


def positions(
    table: Table, ids: list[Values], other: Table, other_ids: list[Values]
) -> dict[Values, int]:
    """Return the position of each id. Reject one that is repeated, or that another table lacks."""
    found: dict[Values, int] = {}
    known = set(other_ids)
    for item, key in enumerate(ids):
        if key in found or key not in known:
            problem = "is repeated" if key in found else f"is missing from {other.source.name}"
            fix = "Give both inputs the same ids, once each, or remove the ids to pair by position."
            raise BadData(f"{table.at(item)}: the id {', '.join(key)} {problem}. {fix}")
        found[key] = item
    return found
