"""What the lessons print beside their tables: the shares of labels, and sample notes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from nlref.values import NONE, Note
from nlspec.lessons.study import Study
from nlspec.lessons.tables import SAMPLE_NOTES
from nlspec.tool.author.examples import COMMONEST, lost_by_sample
from nlspec.tool.core.lines import Line

from .facts import Values
from .spots import GONE, Spot, number_spot
from .tables import LONGEST_ROW

SAMPLE = re.compile(r"\s*(note|summary)\s*(\d{0,9})\s*: (\S.*?)(?:\s+\(([^()]*)\))?\s*")
DUMBEST = re.compile(r"(token|document)[- ](?:level )?baseline \(['‘\"](.{1,99}?)['’\"](?!\w)")
SHARE = re.compile(
    r"(?:^\s*|  |: )(?P<label>[^\s=:][^=:]*?)=(?P<share>[+−-]?\.?\d[\w.,]*)(?=  |\s*$)"
)


def share_spots(lines: list[Line], right: Values, kinds: int) -> Iterator[Spot]:
    """Yield the labels and shares in `none=0.413 ordinary=0.267 ...`, the largest first.

    The list may go on over several lines. `kinds` is how many the lesson has.
    """
    entries: list[tuple[Line, re.Match[str]]] = []
    for line in [*lines, Line("", 0, 0)]:
        found = list(SHARE.finditer(line.text)) if len(line.text) <= LONGEST_ROW else []
        if found and (entries or any(each["label"] == NONE for each in found)):
            entries += [(line, each) for each in found]
        elif entries:
            yield from list_of_shares(entries, right, is_whole=len(entries) > kinds)
            entries = []


def list_of_shares(
    entries: list[tuple[Line, re.Match[str]]], right: Values, is_whole: bool
) -> Iterator[Spot]:
    """Compare one such list. If it was whole, it grows and shrinks with the fiction."""
    paths = [path for path in right if path[0] == "training_labels"]
    paths.sort(key=lambda path: -right[path])
    for rank, ((line, each), path) in enumerate(zip(entries, paths, strict=False), 1):
        yield number_spot(line, each.start("share"), each["share"], path, right)
        about = f"label {rank} by its share"
        yield Spot(line, each.start("label"), each["label"], path[1], about, (), False)
    line, last = entries[min(len(paths), len(entries)) - 1]
    end = Spot(line, last.end("share"), "", "", "the labels of this fiction", is_figure=False)
    if is_whole and (lacking := paths[len(entries) :]):
        added = "  ".join(f"{path[1]}={right[path]:.3f}" for path in lacking)
        yield replace(end, expected=added, written=f"  {added}")
    if gone := entries[len(paths) :]:
        printed = "  ".join(f"{each['label']}={each['share']}" for _, each in gone)
        yield replace(end, printed=printed, until=(gone[-1][0], gone[-1][1].end("share")))


def dumbest_spots(lines: list[Line], right: Values) -> Iterator[Spot]:
    """Yield the label that the token or the document baseline is said to answer."""
    for line in lines:
        for each in DUMBEST.finditer(line.text):
            path = ("dumbest", each[1])
            about = f"the commonest {COMMONEST[each[1]]}"
            yield Spot(line, each.start(2), each[2], right[path], about, path, False)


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
        is_stale = study is not earlier and text[3] != note["text"]
        if is_stale and (lost := lost_by_sample(text[3], earlier, number, study)):
            why = f"{lost}. Change the number in the original's code, and write the copies again"
            yield Spot(line, 0, f"note {number}", None, why, is_figure=False, until=(line, 0))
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
