"""Checking what a lesson's code printed: table rows, rankings, shares of labels, sample notes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlref.values import NONE, Note
from nlspec.lessons.study import METRICS, SUMMARY_METRICS, Study
from nlspec.lessons.tables import SAMPLE_NOTES
from nlspec.tool.core.cells import CellPath
from nlspec.tool.core.documents import Line

from .facts import Values
from .spots import GONE, Spot, name_of, number_spot
from .words import CLAUSE_END, PREDICTORS, SENTENCE_END, cues_in

CELL = r"[+−-]?\d[\w.,]*%?"
ROW = re.compile(rf"(?P<label>.*?[^\s|])(?P<cells>(?:[\s|*]+{CELL}){{2,}})[\s|*]*")
LONGEST_ROW = 300
COLUMN = re.compile(
    r"(?P<bigram_balanced>(2-|bi)gram([ _](balanced|f1))?)|(?P<balanced>balanced|f1)"
    r"|length|recall|precision|content|token|entity|document|overlap|baseline|best|difference",
    re.IGNORECASE,
)
METRIC = re.compile("|".join([*SUMMARY_METRICS, *METRICS]), re.IGNORECASE)
NAME_OF = {each.title: name for name, each in PREDICTORS.items()} | {n: n for n in PREDICTORS}
NAME = "|".join(sorted(map(re.escape, NAME_OF), key=len, reverse=True))
RANKING = re.compile(rf"\b(?:{NAME})(?: [>=] (?:{NAME})){{2,}}\b")
RANKING_LINE = re.compile(rf"\W*({METRIC.pattern})\s+ranking\s*:\s*(\S.*?)\s*", re.IGNORECASE)
SAMPLE = re.compile(r"\s*(note|summary)\s*(\d*)\s*: (\S.*?)(?:\s+\(([^()]*)\))?\s*")
DUMBEST = re.compile(r"(token|document)[- ](?:level )?baseline \(['‘\"](.*?)['’\"]")
SHARE = re.compile(r"(?:^\s*|  |: )(?P<label>[^\s=:][^=:]*?)=(?P<share>\d[\w.,]*)(?=  |\s*$)")


def table_spots(lines: list[Line], right: Values) -> Iterator[Spot]:
    """Yield the cells of tables.

    A row is known by its label, and a cell by the heading of its column.
    """
    columns: list[str] = []
    for line in lines:
        row = ROW.fullmatch(line.text) if len(line.text) <= LONGEST_ROW else None
        if not row:
            if not re.fullmatch(r"[\s|:=+-]*[=-][\s|:=+-]*", line.text):  # a rule under the heading
                columns = [m.lastgroup or m[0].lower() for m in COLUMN.finditer(line.text)]
            continue
        cells = list(re.compile(CELL).finditer(line.text, *row.span("cells")))
        if len(columns) < len(cells):
            continue
        own_columns = columns[-len(cells) :]
        if name := row_name(row["label"], own_columns):
            for cell, column in zip(cells, own_columns, strict=True):
                spot = number_spot(line, cell.start(), cell[0], (*name, column), right)
                yield replace(spot, in_column=True)


def row_name(label: str, columns: list[str]) -> CellPath | None:
    """Return the table and the row that a label names, or None."""
    label = label.strip(" |*`")
    if "best" in columns or "baseline" in columns:
        metrics = [m.lower() for m in METRIC.findall(label) if m.lower() in METRICS]
        return ("baselines", metrics[0]) if metrics else None
    if filler := re.search(r"(\d+) filler", label):
        return "filler", filler[1]
    table, names = ("systems", SYSTEMS) if columns[0] in METRICS else ("procedures", PROCEDURES)
    named = [*re.findall(r"^\w+", label), *(cue.topic for cue in cues_in(label))]
    return next(((table, name) for name in named if name in names), None)


def ranking_spots(lines: list[Line], right: Values) -> Iterator[Spot]:
    """Yield each ranking, such as `B > A > C > D`."""
    for line in lines:
        if whole := RANKING_LINE.fullmatch(line.text):
            yield ranking_spot(line, whole.start(2), whole[2], whole[1].lower(), right)
            continue
        found = list(RANKING.finditer(line.text))
        for each in found:
            metric = metric_of(each, found)
            if metric:
                yield ranking_spot(line, each.start(), each[0], metric, right)
            else:
                yield Spot(line, each.start(), each[0], None, "no metric is named beside it")


def metric_of(ranking: re.Match[str], on_its_line: list[re.Match[str]]) -> str | None:
    """Find the metric in its clause or sentence.

    A ranking for each metric follows the table's order.
    """
    first_name = re.split(" [>=] ", ranking[0])[0]
    metrics = METRICS if NAME_OF[first_name] in SYSTEMS else SUMMARY_METRICS
    before, after = ranking.string[: ranking.start()], ranking.string[ranking.end() :]
    for end in (CLAUSE_END, SENTENCE_END):
        words = f"{end.split(before)[-1]} {end.split(after)[0]}"
        named = {cue.topic for cue in cues_in(words)} & set(metrics)
        if len(named) == 1:
            return named.pop()
    return metrics[on_its_line.index(ranking)] if len(on_its_line) == len(metrics) else None


def ranking_spot(line: Line, start: int, printed: str, metric: str, right: Values) -> Spot:
    """Compare a ranking with the right one.

    Equal scores stay in table order, as the lessons print them.
    """
    path = ("printed_rankings", metric)
    order = right[path].split(", ")
    pieces = re.split(r"\s*[>=]\s*", printed)
    if [NAME_OF.get(piece) for piece in pieces] == order:
        expected = printed
    elif any(piece in order for piece in pieces):
        expected = " > ".join(order)
    else:
        expected = " > ".join(PREDICTORS[name].title for name in order)
    return Spot(line, start, printed, expected, f"the ranking by {metric}", path)


def share_spots(lines: list[Line], right: Values) -> Iterator[Spot]:
    """Yield the labels and shares in `none=0.413 ordinary=0.267 ...`, which may go on over several
    lines, the largest first.
    """
    paths = [path for path in right if path[0] == "training_labels"]
    paths.sort(key=lambda path: -right[path])
    rank = 0
    for line in lines:
        found = list(SHARE.finditer(line.text))
        opens_the_list = any(each["label"] == NONE for each in found)
        if not found or not (rank or opens_the_list):
            rank = 0
            continue
        for each in found:
            path = paths[rank] if rank < len(paths) else ("training_labels", "")
            rank += 1
            yield number_spot(line, each.start("share"), each["share"], path, right)
            if path in right:
                about = f"label {rank} by its share"
                yield Spot(line, each.start("label"), each["label"], path[1], about, (), False)


def dumbest_spots(lines: list[Line], right: Values) -> Iterator[Spot]:
    """Yield the label that the token or the document baseline is said to answer."""
    for line in lines:
        for each in DUMBEST.finditer(line.text):
            path = ("dumbest", each[1])
            yield Spot(line, each.start(2), each[2], right[path], name_of(path), path, False)


def sample_spots(
    lines: list[Line], numbers: list[int], study: Study, earlier: Study
) -> Iterator[Spot]:
    """Yield the sample notes: `note: ...` and, under it, `summary: ... (kind)`.

    `numbers` are those in the code.
    """
    notes = study.train + study.held_out
    shown = 0
    for line, following in pairwise(lines):
        text, summary = SAMPLE.fullmatch(line.text), SAMPLE.fullmatch(following.text)
        if not (text and summary and (text[1], summary[1]) == ("note", "summary")):
            continue
        if text[2]:
            number: int | None = int(text[2])
        elif shown < len(numbers):
            number = numbers[shown]
        else:
            number = number_of_note(text[3], shown, [*earlier.train, *earlier.held_out], notes)
        shown += 1
        if number is None or not 0 <= number < len(notes):
            yield Spot(line, text.start(3), text[3], None, GONE)
            continue
        note = notes[number]
        yield Spot(line, text.start(3), text[3], note["text"], f"the text of note {number}")
        about = f"the summary of note {number}"
        yield Spot(following, summary.start(3), summary[3], note["summary"], about)
        if summary[4]:
            about = f"the kind of note {number}"
            yield Spot(following, summary.start(4), summary[4], note["kind"], about)


def number_of_note(text: str, shown: int, *corpora: list[Note]) -> int | None:
    """Work out a sample note's number from its text, or take the one that the lessons print."""
    numbers = [i for notes in corpora for i, note in enumerate(notes) if note["text"] == text]
    usual = SAMPLE_NOTES[shown] if shown < len(SAMPLE_NOTES) else None
    return usual if usual in numbers or not numbers else numbers[0]
