"""One step of a calculation, and its layout, which stays short however large the input is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from nlref.counting import commonest
from nlspec.contract.json_values import Described, JsonPath
from nlspec.tool.core.display import Section, abridge, shorten, show

MOST_ROWS = 12  # in a table
MOST_NOTES = 3  # that are worked out one by one


class Step(NamedTuple):
    """A sentence with the rule behind it, and perhaps a table, whose cells are JSON values."""

    rule: str
    text: str
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[Any]] = ()


def quote(value: Any, width: int = 120) -> str:
    """Write a value as JSON, and shorten it if it is long."""
    return shorten(show(abridge(value)), width)


def fraction(part: int, whole: int) -> Described:
    """Write a fraction as it was counted, with all the digits that a comparison looks at."""
    return Described(f"{part}/{whole} = {part / whole:.10g}" if whole else "0/0, which counts as 0")


def winner_steps(what: str, counts: Mapping[str, int], rule: str, tie_rule: str) -> Iterator[Step]:
    """Show some counts and which of them wins. `tie_rule` is the rule that breaks a tie."""
    winner = commonest(counts)
    text = f"{quote(winner)} has the most {what} ({counts[winner]})."
    yield Step(rule, text, ["label", what], list(counts.items()))
    if list(counts.values()).count(counts[winner]) > 1:
        yield Step(tie_rule, f"That is a tie, which {quote(winner)} wins because it comes first.")


def notes_to_work_out(focus: JsonPath, count: int) -> range:
    """Return the index of the note that a path points to, or else those of the first few."""
    if focus and isinstance(focus[0], int):
        return range(count)[focus[0] : focus[0] + 1]
    return range(count)[:MOST_NOTES]


def sample_of(rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
    """Cut a long table down to its most unusual rows and a few usual ones, in their own order.

    The first cell of a row only names it, so rows are compared by their other cells.
    """
    if len(rows) <= MOST_ROWS:
        return list(rows)
    contents = [repr(row[1:]) for row in rows]
    frequency = Counter(contents)
    rarest_first = sorted(range(len(rows)), key=lambda index: frequency[contents[index]])
    return [rows[index] for index in sorted(rarest_first[: MOST_ROWS - 3] + rarest_first[-3:])]


def as_sections(steps: Iterable[Step]) -> Iterator[Section]:
    """Lay out some steps. A step names its rule unless the step before it had the same one."""
    previous_rule = ""
    for rule, text, headers, rows in steps:
        if len(rows) > MOST_ROWS:
            text += f" The table shows {MOST_ROWS} of {len(rows):,} rows."
        if rule != previous_rule:
            text += f"  [{rule}]"
        yield Section(text, headers, [[quote(cell, 70) for cell in row] for row in sample_of(rows)])
        previous_rule = rule
