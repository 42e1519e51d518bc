"""A corrected copy of a lesson. It gets only the changes that are certain."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.lines import FENCE

from .facts import PHRASES_OF_A_KIND, Values
from .pins import Pins
from .reading import Proofreader, Reading, in_order
from .spots import Spot
from .ties import spelt_as_in

Run = Callable[[Document], list[Spot]]
FENCE_MARK = re.compile(r"`{3,}|~{3,}")


def corrected(document: Document, spots: list[Spot]) -> Document:
    """Return the lesson with each correction made, and every other byte as it was."""
    corrections = [spot for spot in spots if spot.is_correction]
    pieces, done = [], 0
    for spot in in_order([*corrections, *longer_fences(document, corrections)]):
        start, new = replacement(spot, document)
        first, last = document.offset(spot.line, start), document.offset(*spot.last)
        if first >= done:
            pieces += [document.text[done:first], as_stored(new, spot, document)]
            done = last
    text = "".join([*pieces, document.text[done:]])
    try:
        return Document(document.path, document.decoded.encoding, document.encoded(text))
    except UnicodeEncodeError as error:
        raise UserError(
            f"{document.path} is in a legacy encoding, which has no {text[error.start]!r}. Save "
            "it as UTF-8."
        ) from None


def longer_fences(document: Document, corrections: list[Spot]) -> Iterator[Spot]:
    """Lengthen the marks of each fence that a correction inside it would close."""
    risky = [(x.line, mark) for x in corrections for mark in FENCE_MARK.findall(x.written or "")]
    marks = [line for line in document.lines if line.role == FENCE] if risky else []
    for opening, closing in zip(marks[::2], marks[1::2], strict=False):
        inside = [mark for line, mark in risky if opening.start < line.start < closing.start]
        character = document.text[document.offset(opening, 0)]
        if longest := max((mark for mark in inside if character in mark), key=len, default=""):
            yield from (Spot(line, 0, "", longest[2:], "") for line in (opening, closing))


def replacement(spot: Spot, document: Document) -> tuple[int, str]:
    """Return where a correction starts, and its text. A cell grows and shrinks to the left."""
    text = spot.written or spot.expected or ""
    if not spot.in_column:
        return spot.start, text
    before = document.by_start[spot.line.start].text[: spot.start]
    spare = max(len(before) - len(before.rstrip(" ")) - 1, 0)
    return spot.start - spare, text.rjust(spare + len(spot.printed)) if spare else text


def as_stored(text: str, spot: Spot, document: Document) -> str:
    """Return a text as its file would hold it: with its line ends and indent, or as JSON."""
    if document.is_notebook:
        return json.dumps(text, ensure_ascii=False)[1:-1]
    if "\n" not in text:
        return text
    line_end = re.search(r"\r\n?|\n|\Z", document.text)
    indent = document.text[spot.line.start :][: spot.line.dropped]
    return text.replace("\n", (line_end[0] if line_end and line_end[0] else "\n") + indent)


def corrected_copy(
    reading: Reading, proofreader: Proofreader, pins: Pins | None, run: Run | None
) -> tuple[Document, list[Spot] | None]:
    """Return a lesson's corrected copy, and if it was run, how its output still differs.

    The copy then shows what its own code prints, unless that code or its output is found wrong.
    """
    copy = corrected(reading.document, reading.spots)
    would_crash = any(
        spot.path == PHRASES_OF_A_KIND and not spot.expected for spot in reading.spots
    )
    if run is None or would_crash:
        return copy, None
    output = run(copy)
    differences = [spot for spot in output if not spot.agrees]
    if not any(spot.expected for spot in differences):
        return copy, differences
    printed = [replace(spot, is_certain=True) for spot in differences]
    as_printed = corrected(copy, [*printed, *proofreader.read(copy, pins, output).respelt])
    before, after = (proofreader.read(each, pins).findings for each in (copy, as_printed))
    is_worse = len(after) > len(before) or {x.printed for x in after} - {x.printed for x in before}
    has_new_code = as_printed.code.split() != copy.code.split()  # output that looks like code
    if is_worse or has_new_code or any(spot.line.is_code for spot in before):
        return copy, differences
    return as_printed, [spot for spot in run(as_printed) if not spot.agrees]


def findings_beside(original: Reading, copy: Reading, right: Values) -> list[Spot]:
    """Return a lesson's findings, given a corrected copy whose run has the last word.

    That run rounds the ties, and tells which lines of output are now corrected.
    """
    spots = [x for x in spelt_as_in(copy.spots, original.spots, right) if not x.agrees]
    corrected_lines = {spot.line for spot in spots if spot.is_correction}
    still_shown = {spot.printed for spot in copy.output or []}
    for spot in original.output or []:
        if not spot.agrees and spot.line not in corrected_lines:
            spots.append(replace(spot, is_certain=spot.printed not in still_shown))
    return in_order(spots)
