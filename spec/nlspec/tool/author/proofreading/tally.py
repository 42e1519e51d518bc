"""Accounting for every number outside code."""

from collections import Counter
from collections.abc import Iterable

from nlspec.tool.core.lines import Line

from .sentences import DIGITS, Span
from .spots import Spot

AGREE, WRONG, LISTED, NO_FIGURE, NOT_COMPUTED = "agree", "wrong", "listed", "no_figure", "not_ours"
OUTCOMES = (AGREE, WRONG, LISTED, NO_FIGURE, NOT_COMPUTED)


def outcome_of(spot: Spot) -> str:
    return AGREE if spot.agrees else WRONG if spot.is_correction else LISTED


def spans_of(spot: Spot, following: dict[Line, Line]) -> Iterable[Span]:
    """Yield the part of each line that a spot covers."""
    line, start, (last, end) = spot.line, spot.start, spot.last
    while line != last and line in following:
        yield line, start, len(line.text)
        line, start = following[line], 0
    yield line, start, end


class Tally:
    """What has become of each number in some lines."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = [line for line in lines if line.text]
        self.following = dict(zip(self.lines, self.lines[1:], strict=False))
        self.outcomes = {
            line: dict.fromkeys(x.start() for x in DIGITS.finditer(line.text))
            for line in self.lines
        }

    def mark(self, spans: Iterable[Span], outcome: str) -> None:
        """Give an outcome to the numbers in some spans that have none yet."""
        for line, start, end in spans:
            own = self.outcomes.get(line, {})
            for found in DIGITS.finditer(line.text, start, end):
                if own.get(found.start(), "") is None:
                    own[found.start()] = outcome

    def add(self, spots: Iterable[Spot]) -> None:
        for spot in spots:
            self.mark(spans_of(spot, self.following), outcome_of(spot))

    def unread(self) -> list[Spot]:
        """List each number that has no outcome, so that none passes unseen."""
        return [
            Spot(line, found.start(), found[0], None, "it was not read")
            for line, own in self.outcomes.items()
            for found in DIGITS.finditer(line.text)
            if own[found.start()] is None
        ]

    def counts(self) -> Counter[str]:
        return Counter(x or LISTED for own in self.outcomes.values() for x in own.values())
