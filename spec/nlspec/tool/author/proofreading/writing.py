"""A corrected copy of a lesson. It gets only the changes that are certain."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError

from .reading import Proofreader, Reading, in_order
from .spots import Spot

Run = Callable[[Document], list[Spot]]


def corrected(document: Document, spots: list[Spot]) -> Document:
    """Return the lesson with each correction made, and every other byte as it was."""
    pieces, done = [], 0
    for spot in in_order(spot for spot in spots if spot.is_correction):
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
    reading: Reading, proofreader: Proofreader, run: Run | None
) -> tuple[Document, list[Spot]]:
    """Return a lesson's corrected copy, and with `run` how its output still differs.

    The copy then shows what its own code prints, unless that code or its output is found wrong.
    """
    copy = corrected(reading.document, reading.spots)
    if run is None:
        return copy, []
    differences = [spot for spot in run(copy) if not spot.agrees]
    if not any(spot.expected for spot in differences):
        return copy, differences
    as_printed = corrected(copy, [replace(spot, is_certain=True) for spot in differences])
    before, after = (proofreader.read(each).findings for each in (copy, as_printed))
    added = {spot.printed for spot in after} - {spot.printed for spot in before}
    if added or len(after) > len(before) or any(spot.line.is_code for spot in before):
        return copy, differences
    return as_printed, [spot for spot in run(as_printed) if not spot.agrees]
