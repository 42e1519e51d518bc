"""A notebook as lines: each cell's source, and then its stored output."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .lines import ERROR, LEFT_OUT, OUTPUT, RICH, Chunk, Line, split
from .magics import as_code

# The tags of a cell, as nbclient and nbval spell them.
SKIP = {"skip-execution", "nbval-skip"}
MAY_RAISE = {"raises-exception", "nbval-raises-exception"}
DO_NOT_COMPARE = {"nbval-ignore-output", "nbval-skip"}

BLANK = Line("", 0, 0)
PICTURES = ("image/", "application/vnd.jupyter.widget")
JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
NEXT_STRING = re.compile(r'(?:"\s*,\s*")*')  # a text may go on in the next string of its list
JSON_CHARACTER = re.compile(
    NEXT_STRING.pattern + r"(?:\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.)"
)
MARKUP = re.compile(r"<(style|script)\b.*?(</\1>|\Z)|<[^<>]*>|&#?\w+;", re.DOTALL)


class NoNotebook(Exception):
    """A file is named as a notebook, and is none."""


class Placed(str):
    """A string of a notebook, with its offset in the file."""

    start: int


def after_characters(text: str, start: int, count: int) -> int:
    """Return the offset that is `count` characters further on in a JSON string."""
    for _, character in zip(range(count), JSON_CHARACTER.finditer(text, start), strict=False):
        start = character.end()
    return start


@contextmanager
def as_a_notebook() -> Iterator[None]:
    """Turn what goes wrong in reading JSON of another shape into NoNotebook."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoNotebook from None


def text_size(text: str) -> int:
    """Count the characters of a notebook's sources and outputs, without its pictures."""
    with as_a_notebook():
        cells = json.loads(text.lstrip("\ufeff"))["cells"]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        texts = [strings for output in outputs for strings, _ in parts_of(output)]
        return sum(len("".join(each)) for each in [*texts, *(cell["source"] for cell in cells)])


def notebook_lines(text: str) -> list[Line]:
    """Return a notebook's lines: each cell's source, and then what it printed."""
    starts = (string.start() + 1 for string in JSON_STRING.finditer(text))
    lines_in = partial(cell_lines, text, [found.start() for found in re.finditer("\n", text)])
    cells = []
    with as_a_notebook():
        notebook = with_offsets(json.loads(text.lstrip("\ufeff")), starts)
        for number, cell in enumerate(notebook["cells"], 1):
            chunk, shown = chunk_of(cell), []
            for output in cell.get("outputs", []):
                parts = [(lines_in(strings, number), role) for strings, role in parts_of(output)]
                shown += output_lines(parts, chunk)
            cells.append((cell["cell_type"], lines_in(cell["source"], number), chunk, shown))

    lines = []
    defined: set[str] = set()
    for kind, source, chunk, shown in cells:  # an error of IPython's says nothing of the format
        lines += as_code(source, chunk, defined) if kind == "code" else source
        lines += [BLANK, *shown]
    return lines


def chunk_of(cell: dict[str, Any]) -> Chunk:
    tags = set((cell.get("metadata") or {}).get("tags") or [])
    source = "".join(cell["source"])
    return Chunk(
        "cell", source, bool(tags & SKIP), bool(tags & MAY_RAISE), not tags & DO_NOT_COMPARE
    )


def parts_of(output: dict[str, Any]) -> list[tuple[Any, str]]:
    """List the texts of one output of a cell, each with its role.

    A picture has none, and nor has standard error, where progress bars and warnings go.
    """
    if "ename" in output:
        return [(output["ename"], ERROR), (output["evalue"], ERROR)]
    if "text" in output:
        return [] if output.get("name") == "stderr" else [(output["text"], OUTPUT)]
    data = output.get("data", {})
    if "text/markdown" in data:
        return [(data["text/markdown"], OUTPUT)]
    if any(kind.startswith(PICTURES) for kind in data):
        return []
    roles = {"text/plain": OUTPUT, "text/html": RICH, "text/latex": RICH}
    return [(data[kind], role) for kind, role in roles.items() if kind in data]


def output_lines(parts: list[tuple[list[Line], str]], chunk: Chunk | None) -> list[Line]:
    """Give the lines of one output their roles. An output with no text is one that is left out."""
    found = [] if parts else [BLANK._replace(role=LEFT_OUT)]
    for lines, role in parts:
        lines = without_markup(lines) if role == RICH else lines
        found += [*(line.as_output(role)._replace(chunk=chunk) for line in lines), BLANK]
    return found


def without_markup(lines: list[Line]) -> list[Line]:
    """Put spaces for the tags and the styles of HTML."""
    text = "\n".join(line.text for line in lines)
    text = MARKUP.sub(lambda markup: re.sub(".", " ", markup[0]), text)
    return [line._replace(text=own) for line, own in zip(lines, text.split("\n"), strict=False)]


def with_offsets(value: Any, starts: Iterator[int]) -> Any:
    """Give each string of a JSON value its offset in the file. `starts` has the keys' too."""
    if isinstance(value, str):
        string = Placed(value)
        string.start = next(starts)
        return string
    if isinstance(value, list):
        return [with_offsets(item, starts) for item in value]
    if isinstance(value, dict):
        placed = {}
        for key, item in value.items():
            next(starts)
            placed[key] = with_offsets(item, starts)
        return placed
    return value


def cell_lines(text: str, line_ends: list[int], strings: Any, cell: int) -> list[Line]:
    """Split a cell's text into lines. A notebook keeps it as one string, or as a list of pieces."""
    pieces = strings if isinstance(strings, list) else [strings]
    lines: list[Line] = []
    start, passed = pieces[0].start if pieces else 0, 0
    for line in split("".join(pieces)):
        start, passed = after_characters(text, start, line.start - passed), line.start
        if gap := NEXT_STRING.match(text, start):
            start = gap.end()
        lines.append(Line(line.text, bisect(line_ends, start) + 1, start, False, cell, line.number))
    return lines
