"""A step of a calculation, and what the calculations share."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from nlref.counting import mean, ratio
from nlspec.contract.json_values import JsonPath
from nlspec.tool.core.display import abridge, grid, plain, shorten, show
from nlspec.tool.core.patching import replacing

MOST_ROWS = 12  # of a table
MOST_NOTES = 3  # that are worked out one by one
WIDEST_CELL = 70

Row = Sequence[object]


@dataclass(frozen=True)
class Step:
    """One sentence of a calculation, with the rule behind it, and perhaps a table."""

    rule: str
    text: str
    headers: Sequence[str] = ()
    rows: Sequence[Row] = ()
    gives: tuple[JsonPath, Any] | None = None  # the part of the answer that it arrives at


class Share(NamedTuple):
    """A fraction as it was counted, and not reduced."""

    part: int
    whole: int

    @property
    def value(self) -> float:
        return ratio(self.part, self.whole)

    def __str__(self) -> str:
        return f"{self.part}/{self.whole}"

    @property
    def worked(self) -> str:
        """The fraction with its value."""
        return f"{self} = {number(self.value)}" if self.whole else f"{self}, which counts as 0"


def number(value: float) -> str:
    """Write a number with all the digits that a comparison looks at."""
    return f"{value:.10g}"


def quote(value: Any) -> str:
    """Write a text or a list as JSON, with the middle of a long one left out."""
    text = show(abridge(value))
    return text if len(text) <= 120 else f"{text[:70]} ... {text[-45:]}"


def listed(items: Iterable[object], separator: str = ", ") -> str:
    """Join some items. Of many, only the first and the last are shown."""
    texts = [str(item) for item in items]
    if len(texts) > MOST_ROWS:
        texts[MOST_ROWS - 3 : -2] = [f"... {len(texts) - MOST_ROWS + 1} more"]
    return separator.join(texts) or "nothing"


def mean_of(shares: Sequence[Share]) -> tuple[str, float]:
    """Return the mean of some notes' fractions, written out and as a number."""
    value = mean([share.value for share in shares])
    return f"({listed(shares, ' + ')}) / {len(shares)} = {number(value)}", value


def those_that_matter(rows: Sequence[Row], matters: Callable[[int], bool]) -> list[Row]:
    """Cut a long table down to the rows whose index matters, and say how many are left out."""
    if len(rows) <= MOST_ROWS:
        return list(rows)
    chosen = [index for index in range(len(rows)) if matters(index)]
    if len(chosen) >= MOST_ROWS:
        chosen[MOST_ROWS - 4 : -3] = []
    chosen = chosen or [0, 1, len(rows) - 1]
    more = [f"and {len(rows) - len(chosen)} more", *[""] * (len(rows[0]) - 1)]
    return [*(rows[index] for index in chosen), more]


def is_wanted(focus: JsonPath, *keys: str) -> bool:
    """Tell whether the focus is on one of some keys of the answer, or on the whole of it."""
    return not focus or focus[0] in keys


def notes_in(focus: JsonPath, count: int) -> range:
    """Return the indexes to work out, in a list of notes: the one in focus, or the first few."""
    if focus and isinstance(focus[0], int):
        return range(focus[0], min(focus[0] + 1, count))
    return range(min(count, MOST_NOTES))


def the_rest(rule: str, focus: JsonPath, count: int) -> Iterator[Step]:
    """Say how many notes are not worked out, or how many there are if the focus is beyond them."""
    if not focus and count > MOST_NOTES:
        yield Step(rule, f"The other {count - MOST_NOTES} notes go the same way.")
    elif not notes_in(focus, count):
        yield Step(rule, f"The list ends after {count} notes.")


@contextmanager
def listening_to(function: Callable[[Any], Any]) -> Iterator[list[list[Any]]]:
    """Collect the items that the reference hands to one of its functions, call by call."""
    calls: list[list[Any]] = []

    def listener(items: Iterable[Any]) -> Any:
        calls.append(list(items))
        return function(calls[-1])

    with replacing({function: listener}):
        yield calls


def step_lines(steps: Iterable[Step], width: int) -> list[str]:
    """Write out some steps. A rule is named where it is not that of the step before."""
    lines, rule = [], ""
    for step in steps:
        text = plain(step.text) + ("" if step.rule == rule else f"  [{step.rule}]")
        lines += textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False)
        if step.rows:
            cells = [[shorten(str(cell), WIDEST_CELL) for cell in row] for row in step.rows]
            lines += [f"  {line}" for line in grid(step.headers, cells, tight=True).split("\n")]
        rule = step.rule
    return lines
