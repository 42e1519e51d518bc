"""A notebook as lines: each cell's source, and then its stored output."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from functools import partial
from typing import Any

from .lines import OUTPUT, RICH, Line, split
from .magics import as_code

JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
MARKUP = re.compile(r"<(style|script)\b.*?(</\1>|\Z)|<[^<>]*>|&#?\w+;", re.DOTALL)


class NoNotebook(Exception):
    """A file is named as a notebook, and is none."""


def after_characters(text: str, start: int, count: int) -> int:
    """Return the offset that is `count` characters further on in a JSON string."""
    for _, character in zip(range(count), JSON_CHARACTER.finditer(text, start), strict=False):
        start = character.end()
    return start


def notebook_lines(text: str) -> list[Line]:
    """Return a notebook's lines: each cell's source, and then what it printed."""
    try:
        notebook = json.loads(text.lstrip("\ufeff"))
        starts = (string.start() + 1 for string in JSON_STRING.finditer(text))
        cells = with_offsets(notebook, starts)["cells"]
        line_ends = [found.start() for found in re.finditer("\n", text)]
        lines_in = partial(cell_lines, text, line_ends)
        lines = []
        defined: set[str] = set()
        for number, cell in enumerate(cells, 1):
            source = lines_in(cell["source"], number)
            if cell["cell_type"][0] == "code":
                source = as_code(source, defined)
            lines += [*source, Line("", 0, 0)]
            for output in cell.get("outputs", []):
                for strings, role in parts_of(output):
                    own = [line._replace(role=role) for line in lines_in(strings, number)]
                    lines += [*(without_markup(own) if role == RICH else own), Line("", 0, 0)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoNotebook from None
    return lines


def parts_of(output: dict[str, Any]) -> list[tuple[Any, str]]:
    """List the texts of a cell's stored output, each with its role.

    Markdown is prose. Standard error, such as a progress bar, is left out.
    """
    if "text" in output:
        return [] if output.get("name", [""])[0] == "stderr" else [(output["text"], OUTPUT)]
    data = output.get("data", {})
    if "text/markdown" in data:
        return [(data["text/markdown"], "")]
    if any(kind.startswith("image/") for kind in data):
        return []
    roles = {"text/plain": OUTPUT, "text/html": RICH, "text/latex": RICH}
    return [(data[kind], role) for kind, role in roles.items() if kind in data]


def without_markup(lines: list[Line]) -> list[Line]:
    """Put spaces for the tags and the styles of HTML."""
    text = "\n".join(line.text for line in lines)
    text = MARKUP.sub(lambda markup: re.sub(".", " ", markup[0]), text)
    return [line._replace(text=own) for line, own in zip(lines, text.split("\n"), strict=False)]


def with_offsets(value: Any, starts: Iterator[int]) -> Any:
    """Pair each string of a JSON value with its offset in the file. `starts` has the keys' too."""
    if isinstance(value, str):
        return value, next(starts)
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
    """Split a cell's text into lines.

    A notebook keeps it as one string, or as one for each line.
    """
    lines: list[Line] = []
    for string, start in strings if isinstance(strings, list) else [strings]:
        number, passed = bisect(line_ends, start) + 1, 0
        for line in split(string):
            start, passed = after_characters(text, start, line.start - passed), line.start
            lines.append(Line(line.text, number, start, False, cell, len(lines) + 1))
    return lines
