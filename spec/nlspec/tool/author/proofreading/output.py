"""Running a lesson's code, and comparing what it prints with the output that the lesson shows."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import Any

from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.check.host import start
from nlspec.tool.check.host.serving import HANDED
from nlspec.tool.check.targets.program import Program
from nlspec.tool.core.code_in_text import parsed
from nlspec.tool.core.documents import Document
from nlspec.tool.core.lines import OUTPUT, Line
from nlspec.tool.core.requests import Request

from .spots import Spot

PRINTS = "what the code prints"
MOST_DIFFERENCES = 40  # in the output of one block
NOT_REPEATABLE = re.compile(
    r"(CPU times|Wall time):|<Figure size|\[?<[\w.]+ (object )?at 0x\w+>\]?$"
)


@dataclass
class Block:
    """Some code, what it printed, and the lines between it and the next code."""

    code: list[Line]
    following: list[Line] = field(default_factory=list)
    printed: str = ""


def blocks_of(document: Document) -> dict[int, Block]:
    """Return the block of each line of code, by the line's index."""
    blocks: dict[int, Block] = {}
    block = None
    for index, line in enumerate(document.lines):
        if line.is_code and line.text.strip():
            if block is None or any(each.text.strip() for each in block.following):
                block = Block([])
            block.code.append(line)
            block.following.clear()
            blocks[index] = block
        elif block:
            block.following.append(line)
    return blocks


def output_spots(
    document: Document, timeout: float = DEFAULT_TIMEOUT, python: str | None = None
) -> list[Spot]:
    """Run the code statement by statement, and return a spot for each line of output.

    A crash is a spot too, and ends the run. A script shows no output, so it need only not crash.
    """
    blocks = blocks_of(document)
    tree = parsed(document.code)
    if not blocks or tree is None:
        return []
    program = program_for(document, timeout, python)
    crashes = []
    try:
        for number, statement in enumerate(tree.body):
            line, block = document.lines[statement.lineno - 1], blocks[statement.lineno - 1]
            reply = program.ask(Step(number))
            if reply.kind != "answer":
                why = f"the code stops here. {' '.join(str(reply.value).split())}"
                crashes.append(Spot(line, 0, line.text.strip(), None, why, is_figure=False))
                blocks = {
                    n: x for n, x in blocks.items() if n < statement.lineno and x is not block
                }
                break
            block.printed += reply.value
    finally:
        program.reset()
    if all(line.is_code for line in document.lines):
        return crashes
    different = {id(block): block for block in blocks.values()}.values()
    return [spot for block in different for spot in compared(block)] + crashes


def program_for(document: Document, timeout: float, python: str | None) -> Program:
    """Make the process in which a lesson runs, in the lesson's own folder."""
    path = document.path.resolve()
    handed = {
        "code": document.code,
        "locations": [line.location for line in document.lines],
        "cells": [line.cell for line in document.lines],
    }
    command = [python or sys.executable, "-B", start.__file__, str(path), HANDED]
    program = Program(command, str(document.path), timeout)
    program.preamble = json.dumps(handed).encode() + b"\n"
    return program


class Step(Request):
    """The request to run one top-level statement."""

    def __init__(self, number: int) -> None:
        super().__init__("run", {"number": number})

    @property
    def in_order(self) -> dict[str, Any]:
        return self.arguments


def comparable(text: str) -> str:
    """Return a line as it is compared: without its indent, and with composed accents."""
    return unicodedata.normalize("NFC", text).strip()


def shape(text: str) -> str:
    """Return what stays of a line of output when its numbers change."""
    return re.sub(r"[-+\d\s.,]+", " ", comparable(text)).strip()


def shown_output(block: Block, printed: list[str]) -> list[Line]:
    """Return the lines that the lesson shows as a block's output.

    Where no markup says so, they are the first paragraphs after the code that look like it.
    """
    cells = {line.cell for line in block.code}
    if marked := [x for x in block.following if x.role == OUTPUT and x.cell in cells]:
        return [x for x in marked if x.text.strip() and not NOT_REPEATABLE.match(x.text.strip())]
    groups = groupby(block.following, key=lambda line: bool(line.text.strip()))
    paragraphs = [list(lines) for is_filled, lines in groups if is_filled]
    for likeness in (shape, lambda text: shape(text).split()[:2]):
        wanted = {str(likeness(text)) for text in printed}
        shown: list[Line] = []
        for lines in paragraphs:
            if len(shown) < len(printed) and any(str(likeness(x.text)) in wanted for x in lines):
                shown += lines
            elif shown:
                break
        if shown:
            return without_prose(shown, printed)
    return []


def without_prose(shown: list[Line], printed: list[str]) -> list[Line]:
    """Leave out a lead-in before unmarked output, and sentences that follow it at once."""
    shapes = set(map(shape, printed))
    alike = [index for index, line in enumerate(shown) if shape(line.text) in shapes]
    if not alike or len(shown) <= len(printed):
        return shown
    first = alike[0] if shown[max(alike[0] - 1, 0)].text.rstrip().endswith(":") else 0
    end = max(alike[-1] + 1, first + len(printed))
    return shown[first : end if shown[-1].text.rstrip().endswith((".", ":", "?", "!")) else None]


def compared(block: Block) -> Iterator[Spot]:
    """Yield a spot for each line that a block shows, and for lines that it fails to show."""
    printed = [text.rstrip() for text in block.printed.splitlines() if text.strip()]
    printed = [text for text in printed if not NOT_REPEATABLE.match(text.strip())]
    shown = shown_output(block, printed)
    if not shown:
        if printed:
            last = block.code[-1]
            why = f"the lesson does not show what the code prints here: {printed[0].strip()[:200]}"
            yield Spot(last, 0, last.text.strip(), None, why, is_figure=False)
        return
    texts = [comparable(line.text) for line in shown]
    if shown[0].cell and "".join("".join(texts).split()) == "".join("".join(printed).split()):
        printed = texts  # IPython folds a long value otherwise
    has_magics = any("get_ipython()" in line.text for line in block.code)  # which print unseen
    indent = min(len(line.text) - len(line.text.lstrip()) for line in shown)
    indent -= min((len(text) - len(text.lstrip()) for text in printed), default=0)
    printed = [" " * indent + text for text in printed[: len(shown) + MOST_DIFFERENCES]]

    matcher = SequenceMatcher(
        None, texts, list(map(comparable, printed)), autojunk=len(texts) > 500
    )
    for _, first, end, begin, stop in matcher.get_opcodes():
        own, wanted = shown[first:end], printed[begin:stop]
        for line, text in zip_longest(own, wanted[: len(own)]):
            if text is not None or not has_magics:
                yield line_spot(line, text)
        if missing := wanted[len(own) :]:
            yield missing_spot(missing, shown[max(end - 1, 0)], is_before=end == 0)


def line_spot(line: Line, printed: str | None) -> Spot:
    """Compare a line that is shown with the one that is printed in its place, if any is."""
    spot = Spot(line, 0, comparable(line.text), None, "the code does not print this line")
    spot = replace(spot, is_figure=False, is_certain=False, until=(line, len(line.text)))
    if printed is None:
        return spot
    return replace(spot, expected=comparable(printed), about=PRINTS, written=printed)


def missing_spot(missing: list[str], line: Line, is_before: bool) -> Spot:
    """Make the spot of lines that are printed but not shown, before or after a line that is."""
    column, text = (
        (0, "\n".join([*missing, ""])) if is_before else (len(line.text), "\n".join(["", *missing]))
    )
    expected = " / ".join(map(comparable, missing))
    return Spot(line, column, "", expected, PRINTS, is_figure=False, is_certain=False, written=text)
