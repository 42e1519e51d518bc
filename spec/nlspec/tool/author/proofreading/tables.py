"""The cells of tables, in columns or in Markdown, and either way round."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nlspec.lessons.study import METRICS
from nlspec.tool.core.cells import CellPath
from nlspec.tool.core.errors import closest
from nlspec.tool.core.lines import Line

from .facts import Values
from .sentences import NAME_OF, Span
from .spots import Spot, number_spot
from .words import PREDICTORS, cues_in

CELL = re.compile(r"[+−-]?\.?\d[\w.,]*%?")
RULE = re.compile(r"[\s|:+]*[=-][\s|:=+-]*")  # under the headings
LONGEST_ROW = 400
SUMMARY_COLUMNS = ("length", "recall", "precision", "balanced", "bigram_balanced", "content")
BASELINE_COLUMNS = ("baseline", "best", "difference")
# How a heading names each of our measures, once the neutral words are left out.
MEASURE_OF = {name: name for name in (*SUMMARY_COLUMNS, *METRICS, *BASELINE_COLUMNS)} | {
    "f1": "balanced",
    "tokens": "token",
    "entities": "entity",
    "documents": "document",
    "overlap recall": "overlap",
    **{f"entity {word}": "entity" for word in ("f1", "balanced")},
    **{
        f"{gram} {word}".strip(): "bigram_balanced"
        for gram in ("2 gram", "bigram")
        for word in ("", "f1", "balanced")
    },
}
NEUTRAL = re.compile(
    r"\b(accuracy|level|score|check|mean|average|avg|side|form|system|procedure|the)\b", re.I
)
TITLES = {f"{name} {each.title}": name for name, each in PREDICTORS.items()} | NAME_OF


class Cell(NamedTuple):
    start: int
    text: str


@dataclass
class Tables:
    """What the tables of a lesson hold."""

    spots: list[Spot] = field(default_factory=list)
    names: list[Span] = field(default_factory=list)  # headings and labels, which are no figures
    foreign: list[Span] = field(default_factory=list)  # cells of columns that we do not compute


def plain_words(text: str) -> str:
    """Return the words of a heading that tell it from others."""
    return " ".join(re.findall(r"[^\W_]+", NEUTRAL.sub("", text))).lower()


PREDICTOR_OF = {plain_words(title): name for title, name in TITLES.items()}


def meaning(heading: str) -> str | None:
    """Return the measure, the procedure or the system that a heading or a label is, or None.

    The copy with some filler is its number of words.
    """
    words = plain_words(heading)
    if filler := re.fullmatch(r"(?:copy (?:input )?)?(\d+) filler(?: words)?", words):
        return filler[1]
    return MEASURE_OF.get(words) or PREDICTOR_OF.get(words)


def likely_meanings(label: str) -> list[str]:
    """List what a label with words of its own may stand for."""
    filler = re.findall(r"(\d+) filler", label)
    named = [*re.findall(r"^\w+", label.strip()), *(cue.topic for cue in cues_in(label))]
    metrics = re.findall("|".join(METRICS), label.lower())
    return [*filler, *(name for name in named if name in PREDICTORS), *metrics]


def path_of(one: str, other: str) -> CellPath | None:
    """Return the cell that a row and a column name, whichever is which, or None."""
    for subject, measure in ((one, other), (other, one)):
        if subject in PREDICTORS and measure in (*SUMMARY_COLUMNS, *METRICS):
            return "systems" if measure in METRICS else "procedures", subject, measure
        if subject.isdecimal() and measure in SUMMARY_COLUMNS:
            return "filler", subject, measure
        if subject in BASELINE_COLUMNS and measure in METRICS:
            return "baselines", measure, subject
    return None


def cells_of(text: str) -> list[Cell]:
    """Split a line at its bars, or else at its gaps, and between numbers."""
    if "|" in text:
        inner = text.strip().strip("|")
        pieces = re.compile(r"(?:^|(?<=\|))[^|]*").finditer(inner)
        offset = text.index(inner)
        return [Cell(offset + x.end() - len(x[0].lstrip()), x[0].strip()) for x in pieces]
    words = list(re.finditer(r"\S+", text))
    numbers: list[Cell] = []
    while words and CELL.fullmatch(words[-1][0]):
        numbers.insert(0, Cell(words[-1].start(), words.pop()[0]))
    rest = text[: numbers[0].start] if numbers else text
    return [Cell(x.start(), x[0]) for x in re.finditer(r"\S+(?: \S+)*", rest)] + numbers


def headings_of(text: str) -> list[str]:
    """Split a line of headings. Where no bars part them, one space may part two of ours."""
    headings = []
    for _, cell in cells_of(text):
        words = [word.replace("_", " ") for word in re.sub(r"(?<=gram) ", "_", cell).split()]
        are_several = "|" not in text and not meaning(cell) and all(map(meaning, words[1:]))
        headings += words if are_several and (len(words) > 2 or meaning(words[0])) else [cell]
    return headings


def read_tables(lines: list[Line], right: Values) -> Tables:
    """Find the tables. A row is known by its label, and a cell by the heading of its column."""
    tables = Tables()
    header: Line | None = None
    for line in lines:
        if len(line.text) > LONGEST_ROW or not line.text.strip():
            header = None
        elif not RULE.fullmatch(line.text):
            cells = cells_of(line.text)
            if header and len(cells) > 1 and read_row(header, line, cells, right, tables):
                continue
            has_numbers = any(CELL.fullmatch(cell.text) for cell in cells[1:])
            if not has_numbers and not (header and "|" in header.text and "|" in line.text):
                header = line
    return tables


def with_headings(cells: list[Cell], headings: list[str], has_bars: bool) -> list[tuple[Cell, str]]:
    """Pair the cells after a row's first with their headings. A cell that is lacking is blank.

    They pair up from the right, since a label may take several columns, and have no heading.
    """
    if has_bars and len(headings) >= len(cells):
        headings = headings[1:]
    padded = [Cell(cells[1].start, "")] * len(headings) + cells[1:]
    return list(zip(padded[-len(headings) :], headings, strict=True))


def read_row(header: Line, line: Line, cells: list[Cell], right: Values, tables: Tables) -> bool:
    """Add one row's cells to the tables, and tell whether it has any of ours."""
    headings = headings_of(header.text)
    first = next((n for n, cell in enumerate(cells) if n and CELL.fullmatch(cell.text)), len(cells))
    scores = cells[first:]
    if len(headings) < (len(scores) or 2):
        return False
    under = with_headings(cells, headings, "|" in line.text)
    labels = [cell.text for cell in cells[:first] if not cell.text.isdecimal()]  # but for an index
    sure = [found for text in (" ".join(labels), *labels[:1]) if (found := meaning(text))]
    guessed = likely_meanings(" ".join(labels)) if scores else []
    columns = [found for _, heading in under if (found := meaning(heading))]
    rows = [x for x in sure or guessed if any(path_of(x, y) for y in columns)]
    if not rows:
        return False
    read: list[Spot] = []
    unread: dict[CellPath, Cell] = {}
    for cell, heading in under:
        path = path_of(rows[0], meaning(heading) or "")
        if path and (number := number_in(cell)):
            spot = cell_spot(line, number, path, "%" in heading, right)
            read.append(replace(spot, in_column=True, is_certain=bool(sure) and number == cell))
        elif path and path in right and not is_a_name(cell, path):
            unread[path] = cell
        elif not path and cell in scores and not is_nearly_ours(heading):
            tables.foreign.append((line, cell.start, cell.start + len(cell.text)))
    tables.spots += read
    for path, cell in unread.items():
        if all(spot.path != path for spot in read):  # or else it describes a figure beside it
            spot = number_spot(line, cell.start, cell.text, path, right)
            tables.spots.append(replace(spot, is_certain=False))
    starts = [cell.start for cell in scores] + [spot.start for spot in read]
    end_of_label = min(starts, default=len(line.text))
    tables.names += [(header, 0, len(header.text)), (line, 0, end_of_label)]
    return True


def number_in(cell: Cell) -> Cell | None:
    """Return the first number in a cell, which may have a remark beside it."""
    found = CELL.search(cell.text)
    return Cell(cell.start + found.start(), found[0]) if found else None


def is_a_name(cell: Cell, path: CellPath) -> bool:
    """Tell whether a cell says who is the best, or what the baseline does, and not their score."""
    return path[-1] in ("baseline", "best") and bool(meaning(cell.text) or " " in cell.text)


def is_nearly_ours(heading: str) -> bool:
    """Tell whether a heading may be one of ours, misspelt. Its cells are then read as prose."""
    words = plain_words(heading)
    near = closest(words, MEASURE_OF)
    return not words or bool(near and abs(len(near) - len(words)) <= 1)


def cell_spot(line: Line, cell: Cell, path: CellPath, in_per_cent: bool, right: Values) -> Spot:
    """Compare one cell. A difference has its sign."""
    if in_per_cent and "%" not in cell.text:
        spot = number_spot(line, cell.start, f"{cell.text}%", path, right)
        return replace(spot, printed=cell.text, expected=spot.expected and spot.expected[:-1])
    spot = number_spot(line, cell.start, cell.text, path, right)
    if path[-1] == "difference" and cell.text[0] in "−-" and (spot.expected or "-")[0].isdigit():
        return replace(spot, expected=f"+{spot.expected}")
    return spot
