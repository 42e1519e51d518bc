"""figures.toml: the numbers that the lessons print, and the claims that they make."""

import tomllib
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.tables import Data
from nlspec.tool.core.cells import Move, cells
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_text
from nlspec.tool.core.folders import FIGURES


@cache
def figures() -> Data:
    """Read figures.toml. Its numbers are decimals, since their digits say how they were rounded."""
    try:
        return tomllib.loads(read_text(FIGURES), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{FIGURES} is not valid TOML: {error}. Fix that line.") from None


def claims_named(names: Iterable[str], where: str = "") -> list[str]:
    """Read the names of claims, which may be separated by commas. Reject an unknown name."""
    found = ",".join(map(str, names)).replace(",", " ").split()
    for name in found:
        if name not in CLAIMS:
            hint = suggestion(name, CLAIMS)
            raise UserError(f"{name!r}{where} is not a claim.{hint} `nlspec claims` lists them.")
    return found


def made_claims(retracted: Iterable[str] | None = None) -> list[str]:
    """List all claims but those that are retracted here or in figures.toml. Laws always stay."""
    names = claims_named(retracted or ())
    for name in names:
        if CLAIMS[name].law:
            raise UserError(f"{name} is a law, which holds in every fiction. Do not retract it.")
    names += claims_named(figures()["retracted_claims"], f" in {FIGURES}")
    return [name for name, claim in CLAIMS.items() if claim.law or name not in names]


def luck_of(claim: str) -> str:
    """Say how often a claim holds if it fails on some of the other seeds, or else return ""."""
    counts = figures()["other_seeds"]
    held, tried = counts["held"].get(claim, counts["of"]), counts["of"]
    return f"it holds on {held} of {tried} other seeds" if held < tried else ""


def rounded_like(printed: Any, computed: Any) -> Any:
    """Round a computed value to as many decimals as the printed one has."""
    if isinstance(printed, Decimal) and isinstance(computed, int | float):
        return Decimal(computed).quantize(printed)
    return computed


def stale(printed: Data, computed: Data) -> list[Move]:
    """List the printed cells that are not what the computed ones round to."""
    now = dict(cells(computed))
    pairs = [Move(path, old, rounded_like(old, now.get(path))) for path, old in cells(printed)]
    return [move for move in pairs if move.old != move.new]
