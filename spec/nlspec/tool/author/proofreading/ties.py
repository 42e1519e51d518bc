"""One spelling for a figure that lies midway between two, as 0.72275 does with four digits.

Which way such a figure rounds depends on the last bits of a sum, so the reference cannot say. What
the lesson's code prints decides, or else its table, or else the first sentence that has the figure.
"""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from nlspec.lessons.ranking import level
from nlspec.tool.core.lines import Line

from .facts import Values
from .spots import Spot, format_like, number_of

NUDGE = 1e-9
PRINTED_NOW, MARKED_OUTPUT, IN_A_TABLE, IN_A_SENTENCE = range(4)  # the first has the most say


class Tie(NamedTuple):
    """A place that has such a figure."""

    spot: Spot
    spellings: list[str]  # rounded down, and up, in the form of this place
    side: int  # which of the two it has
    say: int


def tie_at(spot: Spot, right: Values, printed: dict[Line, str]) -> Tie | None:
    """Return the tie at a spot, or None if its figure rounds only one way."""
    value = right.get(spot.path)
    if not isinstance(value, float) or not spot.expected or spot.path[0] == "fiction":
        return None
    spellings = [format_like(spot.expected, value + nudge) for nudge in (-NUDGE, NUDGE)]
    if spellings[0] == spellings[1] or spot.expected not in spellings:
        return None
    if sides := [i for i, each in enumerate(spellings) if each in printed.get(spot.line, "")]:
        return Tie(spot, spellings, sides[0], PRINTED_NOW)
    say = MARKED_OUTPUT if spot.line.role else IN_A_TABLE if spot.in_column else IN_A_SENTENCE
    return Tie(spot, spellings, spellings.index(spot.expected), say)


def respelt(spots: list[Spot], right: Values, output: list[Spot]) -> dict[Spot, Spot]:
    """Map each spot that expects the wrong side of a tie to one that expects the right side.

    `spots` are in the order of the file. `output` has what the code printed, if it was run.
    """
    printed = {spot.line: spot.expected for spot in output if spot.expected and spot.printed}
    groups: dict[tuple[float, Decimal | None], list[Tie]] = {}
    for spot in spots:
        if tie := tie_at(spot, right, printed):
            groups.setdefault((level(right[spot.path]), number_of(tie.spellings[0])), []).append(
                tie
            )
    changed = {}
    for ties in groups.values():
        ties.sort(key=lambda tie: (tie.say, not tie.spot.agrees))
        for spot, spellings, side, say in ties:
            own = (x for x in ties if x.spot.path == spot.path and x.say < IN_A_SENTENCE)
            decider = next(own, ties[0])  # code may print two equal figures differently
            if decider.side != side and say > MARKED_OUTPUT:
                about = f"{spot.about}, as on {decider.spot.line.location}"
                changed[spot] = replace(spot, expected=spellings[decider.side], about=about)
    return changed


def spelt_as_in(copy: list[Spot], spots: list[Spot], right: Values) -> list[Spot]:
    """Return a lesson's spots, with each tie rounded as its corrected copy has it."""
    sides = {spot.path: tie.side for spot in copy if (tie := tie_at(spot, right, {}))}
    return [
        replace(spot, expected=tie.spellings[sides[spot.path]])
        if spot.path in sides and (tie := tie_at(spot, right, {}))
        else spot
        for spot in spots
    ]
