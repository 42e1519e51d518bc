"""A spot: something that a lesson prints, with what should stand there."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from nlspec.tool.core.cells import CellPath
from nlspec.tool.core.lines import Line

from .facts import Values, name_of, usual_digits

NUMBER = re.compile(r"([+−-]?)(\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*|(?=\.))(?:\.(\d+))?(%?)")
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
    is_certain: bool = True  # or else `expected` is a guess, which is never written
    is_pinned: bool = False
    is_doubt: bool = False  # words that may well be true still
    alike: tuple[CellPath, ...] = ()  # other facts that it may as well stand for
    until: tuple[Line, int] | None = None  # where it ends, if `printed` does not say
    written: str | None = None  # what a copy gets, if that is not just `expected`

    @property
    def last(self) -> tuple[Line, int]:
        """The line and the column at which it ends."""
        return self.until or (self.line, self.start + len(self.printed))

    @property
    def agrees(self) -> bool:
        return self.printed == self.expected

    @property
    def is_correction(self) -> bool:
        """Whether it is wrong, and what is right is known for certain."""
        return self.expected is not None and self.is_certain and not self.agrees

    def listed(self, why: str) -> "Spot":
        """Return the same place as one for the author to mend."""
        return replace(self, expected=None, about=why, written=None)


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
    """Tell whether a value rounds to a number. One that lies midway may go either way.

    A whole number must be the very value, and a minus sign must be the value's own.
    """
    places = places_after_point(number)
    half = 10.0**-places / 2 if places else 0
    return abs(value - float(number)) <= half + 1e-12 and number.is_signed() <= (value < 0)


def format_like(printed: str, value: float, digits: int | None = 4) -> str:
    """Write a value as a number was printed, with its plus sign, separators and digits.

    Where that is no number of its sort, the value gets `digits`. With None, it is written exactly.
    """
    found, number = NUMBER.fullmatch(printed), number_of(printed)
    is_exact = digits is None or isinstance(value, int)
    if number is not None and rounds_to(value, number) and (float(number) == value or not is_exact):
        return printed
    _, whole, fraction, percent = found.groups("") if found else ("", "", "", "")
    plus = "+" if printed.startswith("+") else ""
    if isinstance(value, int):
        return f"{value:{plus}{next((mark for mark in ',_' if mark in whole), '')}}"
    places = len(fraction)
    if percent:
        value = round(value * 100, 10)
    elif number is None or not places or abs(abs(float(number)) - abs(value)) > 1:
        places = digits or 0
    if digits is None:
        places = max(places, places_after_point(Decimal(repr(value)).normalize()))
    return f"{value:{plus}.{places}f}{percent}"


def number_spot(line: Line, start: int, printed: str, path: CellPath, right: Values) -> Spot:
    """Compare a printed number with the value at a path.

    A setting is exact, and all else rounded.
    """
    if not isinstance(right.get(path), int | float):
        return Spot(line, start, printed, None, GONE, path)
    expected = format_like(printed, right[path], usual_digits(path))
    if path[0] == "margin" and round(right[path], 10) < 0 and expected != printed:
        return Spot(
            line, start, printed, None, f"the lead has turned: {name_of(path)} is {expected}", path
        )
    return Spot(line, start, printed, expected, name_of(path), path)


def one_of(spots: list[Spot]) -> Spot:
    """Join the readings of one place. If they differ in what should stand there, list it."""
    different = list({spot.expected: spot for spot in reversed(spots)}.values())[::-1]
    if len(different) == 1:
        return replace(spots[0], alike=tuple(spot.path for spot in spots[1:]))
    choices = [
        f"{spot.expected} ({spot.about})" if spot.expected else spot.about for spot in different
    ]
    listed = spots[0].listed(f"it is ambiguous: {' or '.join(choices[:3])}")
    return replace(listed, path=(), alike=tuple(spot.path for spot in spots))
