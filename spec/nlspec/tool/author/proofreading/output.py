"""Comparing what a lesson's code prints with the output that the lesson shows.

Each line that is shown gets a spot, so none passes unless it was compared.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby, takewhile, zip_longest

from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.core.display import shorten
from nlspec.tool.core.documents import Document
from nlspec.tool.core.lines import ERROR, LEFT_OUT, NOT_REPEATABLE, OUTPUT, RICH, Line, split
from nlspec.tool.core.notebooks import output_lines, parts_of

from .running import CodeBlock, run_blocks
from .spots import Spot

PRINTS = "what the code prints"
MOST_DIFFERENCES = 40  # in the output of one block
# What differs from run to run inside a line: an address, and the file of a syntax error.
VARYING = re.compile(r"(?<= at 0x)[0-9a-fA-F]+|(?<=\()[^()]+(?=, line \d+\)$)")
LEAD_IN = re.compile(r"\W*(\w+ ){0,2}(output|prints)\W*:\W*", re.IGNORECASE)
NOT_PRINTED = "the code does not print this line"
TO_IGNORE = "Clear the cell's output, or tag the cell nbval-ignore-output"


def output_spots(
    document: Document, timeout: float = DEFAULT_TIMEOUT, python: str | None = None
) -> list[Spot]:
    """Run the code, and return a spot for each line of output.

    A crash is a spot too, and ends the run. A script shows no output, so it need only not crash.
    """
    is_a_script = all(line.is_code and not line.chunk for line in document.lines)
    spots = []
    for block in run_blocks(document, timeout, python):
        if block.crash:
            line, why = block.crash
            cure = " If it is meant to, tag the cell raises-exception." if line.cell else ""
            spots.append(at_code(line, f"the code stops here. {why.rstrip('.')}.{cure}"))
        elif block.chunk and not block.chunk.is_compared:
            spots += compared(CodeBlock({}, following=[x for x in block.following if not x.chunk]))
        elif not is_a_script:
            spots += compared(block)
    return spots


def left_out(document: Document) -> int:
    """Count the pictures and the lines of output that a run does not compare."""
    return sum(
        line.role == LEFT_OUT or bool(line.role and line.chunk and not line.chunk.is_compared)
        for line in document.lines
    )


def at_code(line: Line, why: str) -> Spot:
    return Spot(line, 0, line.text.strip() or "this code", None, why, is_figure=False)


def comparable(text: str) -> str:
    """Return a line as it is compared: without its indent or what varies, and in NFC."""
    return VARYING.sub("...", unicodedata.normalize("NFC", text).strip())


def shape(text: str) -> str:
    """Return what stays of a line of output when its numbers change."""
    return re.sub(r"[-+\d\s.,]+", " ", comparable(text)).strip()


def opening(text: str) -> str:
    return " ".join(shape(text).split()[:2])


def printed_by(block: CodeBlock) -> list[Line]:
    """Return the lines that a block has printed, with the roles that stored ones would have."""
    if any(answer.get("passed") for answer in block.answers):  # doctest has compared them
        return [line for line in block.following if line.chunk]
    outputs = [output for answer in block.answers for output in answer["outputs"]]
    if not block.chunk:  # one statement may end the line of another
        outputs = [{"text": "".join(output["text"] for output in outputs)}]
    parts = [(split(text), role) for output in outputs for text, role in parts_of(output)]
    return output_lines(parts, None)


def texts_of(lines: list[Line], role: str) -> list[str]:
    return [line.text.rstrip() for line in lines if line.role == role and line.text.strip()]


def compared(block: CodeBlock) -> Iterator[Spot]:
    """Yield a spot for each line that a block shows, and for lines that it fails to show."""
    lines = printed_by(block)
    printed, others = texts_of(lines, OUTPUT), []
    for role in (RICH, ERROR):
        if own := [x for x in block.following if x.role == role and x.text.strip()]:
            others += as_a_whole(own, texts_of(lines, role) or printed[-1:], block)
    shown = shown_output(block, printed)
    if shown:
        yield from line_by_line(shown, printed, block)
    elif printed and all(spot.agrees for spot in others):
        why = f"the lesson does not show what the code prints here: {printed[0].strip()[:200]}"
        yield at_code([*block.code.values()][-1], why)
    yield from others


def as_a_whole(shown: list[Line], printed: list[str], block: CodeBlock) -> list[Spot]:
    """Compare some HTML or an exception by its words. Neither can be corrected line by line."""
    texts = [comparable(line.text) for line in shown]
    words = " ".join(comparable(" ".join(printed)).split())
    shown_words = " ".join(" ".join(texts).split())
    if shown_words == words:
        pairs = zip(shown, texts, strict=True)
        return [Spot(line, 0, text, text, PRINTS, is_figure=False) for line, text in pairs]
    why = f"the code gives `{shorten(words, 200)}`" if words else why_not_printed(block, shown[0])
    return [Spot(shown[0], 0, shown_words, None, why, is_figure=False)]


def why_not_printed(block: CodeBlock, line: Line) -> str:
    """Say why a line that is shown has nothing to be compared with, and what to do."""
    if block.chunk and block.chunk.is_skipped:
        return f"its cell is skipped, so this cannot be compared. {TO_IGNORE}"
    if any(answer.get("was_refused") for answer in block.answers):
        return f"{NOT_PRINTED}, with shell commands and installs switched off. {TO_IGNORE}"
    if line.role and not line.chunk:
        return f"{NOT_PRINTED}. If it is no output of Python, fence it with a language such as data"
    return NOT_PRINTED


def shown_output(block: CodeBlock, printed: list[str]) -> list[Line]:
    """Return the lines that the lesson shows as a block's output.

    Those are the lines that markup calls output, and before them any that look like what it prints.
    """
    marked = [x for x in block.following if x.role == OUTPUT and x.text.strip()]
    before = takewhile(lambda line: line.role != OUTPUT, block.following)
    unmarked = (
        x for x in before if x.role not in (RICH, ERROR) and not NOT_REPEATABLE.match(x.text)
    )
    groups = groupby(unmarked, key=lambda line: bool(line.text.strip()))
    paragraphs = [list(lines) for is_filled, lines in groups if is_filled]
    alike = looking_like(printed, paragraphs, shape)
    if marked:
        return alike + marked
    return alike or looking_like(printed, paragraphs, opening) or announced(paragraphs)


def looking_like(
    printed: list[str], paragraphs: list[list[Line]], look: Callable[[str], str]
) -> list[Line]:
    """Return the first paragraphs in which a line has the look of one that was printed."""
    wanted = set(map(look, printed))
    shown: list[Line] = []
    for lines in paragraphs:
        if len(shown) < len(printed) and any(look(line.text) in wanted for line in lines):
            shown += lines
        elif shown:
            break
    return without_prose(shown, printed)


def announced(paragraphs: list[list[Line]]) -> list[Line]:
    """Return the paragraph that follows words such as `Output:`, if the code ends at those."""
    if not paragraphs or not LEAD_IN.fullmatch(paragraphs[0][0].text):
        return []
    return paragraphs[0][1:] or [line for lines in paragraphs[1:2] for line in lines]


def without_prose(shown: list[Line], printed: list[str]) -> list[Line]:
    """Leave out a lead-in before unmarked output, and sentences that follow it at once."""
    shapes = set(map(shape, printed))
    alike = [index for index, line in enumerate(shown) if shape(line.text) in shapes]
    if not alike or len(shown) <= len(printed):
        return shown
    first = alike[0] if shown[max(alike[0] - 1, 0)].text.rstrip().endswith(":") else 0
    end = max(alike[-1] + 1, first + len(printed))
    return shown[first : end if shown[-1].text.rstrip().endswith((".", ":", "?", "!")) else None]


def line_by_line(shown: list[Line], printed: list[str], block: CodeBlock) -> Iterator[Spot]:
    """Pair the lines that are shown with those that were printed.

    A line of standard error may be shown or not. A notebook may store one line in several pieces.
    """
    errors = "".join(answer.get("stderr", "") for answer in block.answers).splitlines()
    only_errors = set(map(comparable, errors)) - set(map(comparable, printed))
    yield from (line_spot(x, x.text) for x in shown if comparable(x.text) in only_errors)
    kept = [line for line in shown if comparable(line.text) not in only_errors]
    texts = [comparable(line.text) for line in kept]
    if shown[0].cell and is_cut_from("\n".join(map(comparable, printed)), texts):
        printed = texts
    indent = min(len(line.text) - len(line.text.lstrip()) for line in shown)
    indent -= min((len(text) - len(text.lstrip()) for text in printed), default=0)
    printed = [" " * indent + text for text in printed[: len(kept) + MOST_DIFFERENCES]]

    matcher = SequenceMatcher(
        None, texts, list(map(comparable, printed)), autojunk=len(texts) > 500
    )
    for _, first, end, begin, stop in matcher.get_opcodes():
        own, wanted = kept[first:end], printed[begin:stop]
        for line, text in zip_longest(own, wanted[: len(own)]):
            spot = line_spot(line, line.text if text is None else text)
            yield spot.listed(why_not_printed(block, line)) if text is None else spot
        if missing := wanted[len(own) :]:
            yield missing_spot(missing, (kept or shown)[max(end - 1, 0)], is_before=end == 0)


def is_cut_from(whole: str, pieces: list[str]) -> bool:
    """Tell whether some pieces make up a text, but for white space where they meet."""
    at = 0
    for piece in pieces:
        if not whole.startswith(piece, at):
            return False
        at += len(piece)
        while whole[at : at + 1].isspace():
            at += 1
    return at == len(whole)


def line_spot(line: Line, printed: str) -> Spot:
    """Compare a line that is shown with the one that is printed in its place."""
    spot = Spot(line, 0, comparable(line.text), comparable(printed), PRINTS, is_figure=False)
    return replace(spot, is_certain=False, until=(line, len(line.text)), written=printed)


def missing_spot(missing: list[str], line: Line, is_before: bool) -> Spot:
    """Make the spot of lines that are printed but not shown, before or after a line that is."""
    column, text = (
        (0, "\n".join([*missing, ""])) if is_before else (len(line.text), "\n".join(["", *missing]))
    )
    expected = " / ".join(map(comparable, missing))
    return Spot(line, column, "", expected, PRINTS, is_figure=False, is_certain=False, written=text)
