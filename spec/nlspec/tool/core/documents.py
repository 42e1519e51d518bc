"""A script, a notebook, Markdown or plain text as lines, of which some are code."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .code_in_text import code_among, is_python
from .decoding import decoded

LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)|([^\r\n]+)\Z")
JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
FENCE = re.compile(r"(\s*)(`{3,}|~{3,})\s*[{.]*([\w-]*)[^`]*$")
PYTHON_FENCES = ("python", "python3", "py", "ipython", "ipython3", "code-cell")
PYTHON_CELLS = ("%%time", "%%capture", "%%prun")  # under any other %%, a cell is not Python to run
MAGIC = re.compile(r"^(\s*)(\w+\s*=\s*)?[%!]{1,2}[A-Za-z./].*|^(\s*)[\w.]+\?{1,2}\s*$")


class Line(NamedTuple):
    text: str
    number: int  # in the file, from 1
    start: int  # where the text begins in the file's text
    is_code: bool = False
    cell: int = 0  # of a notebook, from 1
    number_in_cell: int = 0

    @property
    def place(self) -> str:
        if self.cell:
            return f"cell {self.cell}, line {self.number_in_cell}"
        return f"line {self.number}"


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text, self.encoding = decoded(path.read_bytes())
        self.is_notebook = path.suffix.lower() == ".ipynb"
        if self.is_notebook:
            self.lines = notebook_lines(self.text)
        else:
            self.lines = with_code_marked(split(self.text), path.suffix.lower() == ".py")

    @property
    def code(self) -> str:
        """One script, in which line i is `lines[i - 1]`, or is blank."""
        return "".join(f"{line.text}\n" if line.is_code else "\n" for line in self.lines)

    def offset(self, line: Line, column: int) -> int:
        """Where a character of a line is in the file's text."""
        if self.is_notebook:
            return after_characters(self.text, line.start, column)
        return line.start + column


def split(text: str) -> list[Line]:
    found = LINE.finditer(text, len(text) - len(text.lstrip("\ufeff")))
    return [Line(m[1] or m[2] or "", number, m.start()) for number, m in enumerate(found, 1)]


def with_code_marked(lines: list[Line], is_script: bool) -> list[Line]:
    """A lesson that is pasted whole into a script is plain text."""
    if is_script and is_python("\n".join(line.text for line in lines)):
        return as_code(lines)
    if any(FENCE.match(line.text) for line in lines):
        return markdown_lines(lines)
    return with_code_found(lines)


def as_code(lines: list[Line]) -> list[Line]:
    return [line._replace(is_code=True) for line in lines]


def with_code_found(lines: list[Line]) -> list[Line]:
    code = code_among([line.text for line in lines])
    return [line._replace(is_code=i in code) for i, line in enumerate(lines)]


def markdown_lines(lines: list[Line]) -> list[Line]:
    """A fence with no language may hold code or output."""
    marked = []
    remaining = iter(lines)
    for line in remaining:
        opening = FENCE.match(line.text)
        marked.append(line._replace(text="") if opening else line)
        if not opening:
            continue
        indent, fence, language = opening.groups()
        inside, closing = [], []
        for inner in remaining:
            if inner.text.strip().startswith(fence):
                closing.append(inner._replace(text=""))
                break
            cut = min(len(indent), len(inner.text) - len(inner.text.lstrip()))
            inside.append(inner._replace(text=inner.text[cut:], start=inner.start + cut))
        if language.lower() in PYTHON_FENCES:
            inside = as_code(without_magics(inside))
        elif not language:
            inside = with_code_found(inside)
        marked += inside + closing
    return marked


def without_magics(lines: list[Line]) -> list[Line]:
    """IPython's `%timeit`, `!pip` and `name?` are passed over."""
    if is_python("\n".join(line.text for line in lines)):
        return lines
    return [line._replace(text=MAGIC.sub(r"\1\3pass", line.text)) for line in lines]


def after_characters(text: str, start: int, count: int) -> int:
    """The place that is so many characters further on in a JSON string."""
    for _, character in zip(range(count), JSON_CHARACTER.finditer(text, start)):
        start = character.end()
    return start


def notebook_lines(text: str) -> list[Line]:
    """Each cell's source, and then what it printed."""
    try:
        notebook = json.loads(text.lstrip("\ufeff"))
        starts = (string.start() + 1 for string in JSON_STRING.finditer(text))
        cells = with_places(notebook, starts)["cells"]
        lines = []
        for number, cell in enumerate(cells, 1):
            source = cell_lines(text, cell["source"], number)
            opening = source[0].text if source else ""
            if cell["cell_type"][0] == "code" and (
                not opening.startswith("%%") or opening.startswith(PYTHON_CELLS)
            ):
                source = as_code(without_magics(source))
            lines += [*source, Line("", 0, 0)]
            for output in cell.get("outputs", []):
                lines += [*cell_lines(text, output.get("text", []), number), Line("", 0, 0)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ImportError("it is not a notebook of format 4. Save it again in Jupyter.") from None
    return lines


def with_places(value: Any, starts: Iterator[int]) -> Any:
    """A JSON value with each string as (string, start). `starts` has those of the keys too."""
    if isinstance(value, str):
        return value, next(starts)
    if isinstance(value, list):
        return [with_places(item, starts) for item in value]
    if isinstance(value, dict):
        placed = {}
        for key, item in value.items():
            next(starts)
            placed[key] = with_places(item, starts)
        return placed
    return value


def cell_lines(text: str, strings: Any, cell: int) -> list[Line]:
    """A notebook keeps a text as one string, or as a string for each line."""
    lines: list[Line] = []
    for string, start in strings if isinstance(strings, list) else [strings]:
        number, passed = text.count("\n", 0, start) + 1, 0
        for line in split(string):
            start, passed = after_characters(text, start, line.start - passed), line.start
            lines.append(Line(line.text, number, start, False, cell, len(lines) + 1))
    return lines
