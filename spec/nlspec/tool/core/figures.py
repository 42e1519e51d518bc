"""The lessons' printed figures (figures.toml), each beside what is computed for it."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.tables import Data

from .cells import CellPath, Move, cells
from .errors import UserError, suggestion
from .files import read_text
from .folders import FIGURES


@cache
def figures() -> Data:
    """Read figures.toml. Its numbers are decimals, since their digits say how they were rounded."""
    try:
        return tomllib.loads(read_text(FIGURES), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{FIGURES} is not valid TOML: {error}. Mend that line.") from None


def made_claims() -> list[str]:
    """List the claims that this edition makes: all that it does not retract.

    A law cannot be retracted.
    """
    retracted = figures()["retracted_claims"]
    for name in retracted:
        if name not in CLAIMS:
            cure = suggestion(str(name), CLAIMS) or " `nlspec claims` lists them."
            raise UserError(f"{FIGURES} retracts {name!r}, which is no claim.{cure}")
    return [name for name, claim in CLAIMS.items() if claim.law or name not in retracted]


@dataclass(frozen=True)
class PrintedFigure:
    """A figure as the lessons print it, beside the value that is computed for it."""

    path: CellPath
    printed: Any
    computed: Any  # None if nothing is computed for this place

    @property
    def as_printed(self) -> Any:
        """The computed value, with the digits of the printed one."""
        if isinstance(self.printed, Decimal) and isinstance(self.computed, int | float):
            return Decimal(self.computed).quantize(self.printed)
        return self.computed

    @property
    def agrees(self) -> bool:
        return bool(self.printed == self.as_printed)

    @property
    def in_full(self) -> str:
        """The computed value, with enough digits to see how it rounds."""
        return f"{self.computed:.8f}" if isinstance(self.computed, float) else str(self.computed)


def side_by_side(printed: Data, computed: Data) -> list[PrintedFigure]:
    """Pair each printed figure with its computed value."""
    now = dict(cells(computed))
    return [PrintedFigure(path, value, now.get(path)) for path, value in cells(printed)]


def stale(printed: Data, computed: Data) -> list[Move]:
    """List the printed cells that are not what the computed ones round to."""
    return [
        Move(figure.path, figure.printed, figure.as_printed)
        for figure in side_by_side(printed, computed)
        if not figure.agrees
    ]
