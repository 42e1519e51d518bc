"""The lessons' printed figures (figures.toml), each beside what is computed for it."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.tables import Data
from nlspec.tool.core.cells import CellPath, Move, cells
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_text
from nlspec.tool.core.folders import FIGURES


@cache
def figures() -> Data:
    """Read figures.toml. Its numbers are decimals, since their digits say how they were rounded."""
    try:
        return tomllib.loads(read_text(FIGURES), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{FIGURES} is not valid TOML: {error}. Mend that line.") from None


def claims_named(names: str | Iterable[str]) -> list[str]:
    """Read the names of claims, which may have commas between them. Refuse one that is unknown."""
    joined = names if isinstance(names, str) else ",".join(map(str, names))
    found = joined.replace(",", " ").split()
    for name in found:
        if name not in CLAIMS:
            raise UserError(
                f"{name!r} is no claim.{suggestion(name, CLAIMS)} `nlspec claims` lists them."
            )
    return found


def made_claims(retracted: Iterable[str] | None = None) -> list[str]:
    """List the claims that an edition makes: all but those that it or figures.toml retracts.

    A law cannot be retracted.
    """
    own = claims_named(retracted or ())
    for name in own:
        if CLAIMS[name].law:
            raise UserError(f"{name} is a law: it holds in every fiction. Do not retract it.")
    try:
        gone = own + claims_named(figures()["retracted_claims"])
    except UserError as error:
        raise UserError(f"{FIGURES}, under retracted_claims: {error}") from None
    return [name for name, claim in CLAIMS.items() if claim.law or name not in gone]


def luck_of(claim: str) -> str:
    """Say how often a claim holds if it fails on some of the other seeds, or else return ""."""
    counts = figures()["other_seeds"]
    held, tried = counts["held"].get(claim, counts["of"]), counts["of"]
    return f"it holds on {held} of {tried} other seeds" if held < tried else ""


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
