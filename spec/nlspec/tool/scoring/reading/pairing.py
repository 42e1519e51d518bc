"""Pairing the items of every input with those of the first: by id, or else by position."""

from collections import Counter
from itertools import count

import numpy as np

from ..errors import BadData
from ..rows import Column, Numbering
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
                f"{longer.at(item)} or an earlier item has no match in {shorter.source.name}, "
                f"which has only {len(shorter):,} of the {len(longer):,} items. Give both the same "
                "items in the same order, with no title and no lost or extra blank line. A table "
                "needs the suffix .csv, and JSON needs one record for each item."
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
    for one, ids, unmatched in (
        (table, own, Counter(own) - Counter(set(wanted))),
        (first, wanted, Counter(wanted) - Counter(set(own))),
    ):
        for key in unmatched:
            raise BadData(
                f"{one.at(ids.index(key))}: the id {', '.join(key)} is repeated, or is not in both "
                f"{first.source.name} and {table.source.name}. Give both the same ids, once each, "
                "or remove the ids to pair the items by position."
            )
    order = Numbering(zip(own, count())).of(wanted)
    table.lines = table.lines.taken(order)
    for name, field in table.fields.items():
        if isinstance(field, Column):
            field.rows = field.rows.taken(order)
        else:
            table.fields[name] = [field[item] for item in order]
