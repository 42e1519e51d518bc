"""Taking tables apart into cells, and finding the cells that differ between two versions."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from nlspec.contract.compare import same

CellPath = tuple[str, ...]


def cells(data: Any, path: CellPath = ()) -> Iterator[tuple[CellPath, Any]]:
    """Yield the path and the value of every leaf of some nested dictionaries."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from cells(value, (*path, str(key)))
    else:
        yield path, data


def with_cells(data: Any, change: Callable[[CellPath, Any], Any], path: CellPath = ()) -> Any:
    """Return a copy of some nested dictionaries in which each leaf is `change(path, value)`."""
    if isinstance(data, dict):
        return {key: with_cells(value, change, (*path, str(key))) for key, value in data.items()}
    return change(path, data)


class Move(NamedTuple):
    """A cell that differs between two versions. It is None in a version that lacks it."""

    place: CellPath
    old: Any
    new: Any

    @property
    def difference(self) -> Any:
        are_numbers = {type(self.old), type(self.new)} <= {int, float, Decimal}
        return self.new - self.old if are_numbers else None

    def record(self) -> dict[str, str]:
        """Write the move as text. Numbers get four decimals, or ten if four would hide it."""
        decimals = 10 if self.difference and abs(self.difference) < 1e-4 else 4

        def text(value: Any, sign: str = "") -> str:
            if isinstance(value, float):
                return f"{value:{sign}.{decimals}f}"
            return "" if value is None else f"{value:{sign}}"

        values = {"old": text(self.old), "new": text(self.new)}
        return {"cell": " / ".join(self.place), **values, "difference": text(self.difference, "+")}


def moves(old: Any, new: Any) -> list[Move]:
    """List the cells that differ between two versions of some tables."""
    before, after = dict(cells(old)), dict(cells(new))
    pairs = (Move(path, before.get(path), after.get(path)) for path in after | before)
    return [move for move in pairs if not same(move.old, move.new)]
