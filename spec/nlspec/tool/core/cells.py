"""Tables taken apart into cells, and what moved between two versions of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from nlspec.contract.compare import same
from nlspec.contract.json_values import is_number

CellPath = tuple[str, ...]


def cells(data: Any, path: CellPath = ()) -> Iterator[tuple[CellPath, Any]]:
    """Yield the path and the value of every leaf of some nested dictionaries."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from cells(value, (*path, str(key)))
    else:
        yield path, data


def with_cells(data: Any, change: Callable[[CellPath, Any], Any], path: CellPath = ()) -> Any:
    """Return nested dictionaries in which each leaf is `change` of its path and its value."""
    if isinstance(data, dict):
        return {key: with_cells(value, change, (*path, str(key))) for key, value in data.items()}
    return change(path, data)


@dataclass(frozen=True)
class Move:
    """One cell that differs. A side that lacks the cell has None."""

    path: CellPath
    old: Any
    new: Any

    @property
    def difference(self) -> Any:
        numbers = all(is_number(x) or isinstance(x, Decimal) for x in (self.old, self.new))
        return self.new - self.old if numbers else None

    def row(self) -> list[str]:
        """Format the move as a row of a table.

        Numbers get four digits, or as many as show the move.
        """
        step = self.difference
        digits = 4
        while step is not None and abs(step) < 10**-digits and digits < 10:
            digits += 3

        def spell(value: Any, sign: str = "") -> str:
            if isinstance(value, float):
                return f"{value:{sign}.{digits}f}"
            return "" if value is None else f"{value:{sign}}"

        return [" / ".join(self.path), spell(self.old), spell(self.new), spell(step, "+")]


MOVE_HEADERS = ("cell", "old", "new", "difference")


def moves(old: Any, new: Any) -> list[Move]:
    """List the cells that differ between two versions of some tables."""
    before, after = dict(cells(old)), dict(cells(new))
    pairs = (Move(path, before.get(path), after.get(path)) for path in after | before)
    return [move for move in pairs if not same(move.old, move.new)]
