"""A spot: something that a lesson prints, with what should stand there."""

import re
from dataclasses import dataclass
from decimal import Decimal

from nlspec.tool.core.cells import CellPath
from nlspec.tool.core.documents import Line

from .facts import Values

NUMBER = re.compile(r"([+−-]?)(\d{1,3}(?:,\d{3})+|\d[\d_]*|(?=\.))(?:\.(\d+))?(%?)")
GONE = "this fiction has nothing that it could stand for"


@dataclass(frozen=True)
class Spot:
    """A number or a wording in a lesson, with its position and what should stand there."""

    line: Line
    start: int
    printed: str
    expected: str | None  # None if only the author can say
    about: str  # what it stands for, or else why that is not known
    path: CellPath = ()
    is_figure: bool = True  # rather than a wording
    in_column: bool = False  # so that its right edge must stay where it is

    @property
    def end(self) -> int:
        return self.start + len(self.printed)

    @property
    def agrees(self) -> bool:
        return self.printed == self.expected


def number_of(printed: str) -> Decimal | None:
    """Read a printed number, with the digits that it has. `74%` is 0.74."""
    found = NUMBER.fullmatch(printed)
    if not found or not re.search(r"\d", printed) or len(printed) > 30:
        return None
    number = Decimal(re.sub("[,_%]", "", printed).replace("−", "-"))
    return number.scaleb(-2) if found[4] else number


def places_after_point(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)


def rounds_to(value: float, number: Decimal) -> bool:
    """Tell whether a value rounds to a number. One that lies midway may go either way."""
    half = 10.0 ** -places_after_point(number) / 2
    return abs(value - float(number)) <= half + 1e-12


def format_like(printed: str, value: float, exactly: bool = False) -> str:
    """Write the value with the sign, separators and digits of a printed number."""
    found, number = NUMBER.fullmatch(printed), number_of(printed)
    if not found or number is None:
        return f"{value:.4f}" if isinstance(value, float) and not exactly else str(value)
    if float(number) == value or (not exactly and rounds_to(value, number)):
        return printed
    sign, whole, fraction, percent = found.groups("")
    digits = len(fraction)
    if percent:
        value = round(value * 100, 10)
    if exactly:
        digits = max(digits, places_after_point(Decimal(repr(value)).normalize()))
    separator = next((mark for mark in ",_" if mark in whole), "")
    return f"{value:{'+' if sign else ''}{separator}.{digits}f}{percent}"


def name_of(path: CellPath) -> str:
    """Write a cell's path as a finding shows it."""
    if path[0] == "margin":
        return f"{path[1]}: {path[2]} minus {path[3]}"
    return " / ".join(path)


def number_spot(line: Line, start: int, printed: str, path: CellPath, right: Values) -> Spot:
    """Compare a printed number with the value at a path.

    A setting is exact, and all else rounded.
    """
    if path not in right:
        return Spot(line, start, printed, None, GONE, path)
    expected = format_like(printed, right[path], exactly=path[0] == "fiction")
    return Spot(line, start, printed, expected, name_of(path), path)
