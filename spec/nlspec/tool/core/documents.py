"""A script, a notebook, Markdown or plain text as lines, of which some are code."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from .code_in_text import code_among, is_python
from .decoding import decode
from .errors import UserError
from .files import read_bytes
from .magics import as_python
from .markdown import Block, fences

LARGEST_DOCUMENT = 2**25  # bytes; a notebook holds its pictures too
LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)|([^\r\n]+)\Z")
JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
PYTHON_FENCES = ("python", "python3", "py", "ipython", "ipython3", "code-cell")
OUTPUT_FENCES = ("text", "txt", "output", "out", "stdout", "plain", "plaintext", "none", "console")
OUTPUT, RICH = "output", "rich"  # what code printed, and a notebook's HTML or LaTeX copy of that
MARKUP = re.compile(r"<(style|script)\b.*?(</\1>|\Z)|<[^<>]*>|&#?\w+;", re.DOTALL)


class Line(NamedTuple):
    """One line of a document, with its position in the file."""

    text: str
    number: int  # in the file, from 1
    start: int  # where the line begins in the file's text
    is_code: bool = False
    cell: int = 0  # of a notebook, from 1
    number_in_cell: int = 0
    dropped: int = 0  # characters before `text`, such as an indent or a prompt
    role: str = ""  # OUTPUT or RICH, if its markup says that code made it

    @property
    def location(self) -> str:
        if self.cell:
            return f"cell {self.cell}, line {self.number_in_cell}"
        return f"line {self.number}"

    def with_text(self, text: str) -> "Line":
        """Return the line with another text, which is most often its own less an opening."""
        lost = len(self.text) - len(text) if self.text.endswith(text) else 0
        return self._replace(text=text, dropped=self.dropped + lost)


class Document:
    """A file's lines. `encoding` names that of a file which is not Unicode.

    With `data`, it is what the file would be with these bytes.
    """

    def __init__(self, path: Path, encoding: str | None = None, data: bytes | None = None) -> None:
        self.path = path
        self.data = read_bytes(path, LARGEST_DOCUMENT) if data is None else data
        self.decoded = decode(self.data, path, encoding)
        self.text = self.decoded.text
        self.is_notebook = path.suffix.lower() == ".ipynb"
        try:
            self.lines = lines_of(self.text, path.suffix.lower())
        except NoNotebook:
            raise UserError(
                f"cannot read {path}: it is not a notebook of format 4. Save it again in Jupyter."
            ) from None

    @property
    def code(self) -> str:
        """One script, in which line i is `lines[i - 1]`, or is blank."""
        return "".join(f"{line.text}\n" if line.is_code else "\n" for line in self.lines)

    @cached_property
    def by_start(self) -> dict[int, Line]:
        """The lines that have text, by where each begins in the file's text."""
        return {line.start: line for line in self.lines if line.text}

    def offset(self, line: Line, column: int) -> int:
        """Return where a character of a line is in the file's text."""
        if self.is_notebook:
            return after_characters(self.text, line.start, line.dropped + column)
        return line.start + line.dropped + column

    def encoded(self, text: str) -> bytes:
        """Encode a text as this file is, with the same byte order and mark."""
        encoding = self.decoded.encoding
        if encoding in ("utf-16", "utf-32") and self.text.encode(encoding) != self.data:
            return f"\ufeff{text}".encode(f"{encoding}-be")
        return text.encode(encoding)


class NoNotebook(Exception):
    """A file is named as a notebook, and is none."""


@lru_cache(maxsize=8)
def lines_of(text: str, suffix: str) -> list[Line]:
    """Split a text into lines, and mark the code. A lesson pasted into a script is plain text."""
    if suffix == ".ipynb":
        return notebook_lines(text)
    lines = split(text)
    joined = "".join(f"{line.text}\n" for line in lines)
    if suffix == ".py" and is_python(joined):
        return [line._replace(is_code=True) for line in lines]
    if found := fences(joined):
        return markdown_lines(lines, found)
    return with_code_found(lines)


def split(text: str) -> list[Line]:
    """Split a text into numbered lines, each with its offset."""
    found = LINE.finditer(text, len(text) - len(text.lstrip("\ufeff")))
    return [Line(m[1] or m[2] or "", number, m.start()) for number, m in enumerate(found, 1)]


def with_code_found(lines: list[Line]) -> list[Line]:
    """Mark the lines of plain text that look like code."""
    code = code_among([line.text for line in lines])
    return [line._replace(is_code=i in code) for i, line in enumerate(lines)]


def markdown_lines(lines: list[Line], found: list[Block]) -> list[Line]:
    """Mark the code in each fence, and blank its backticks. With no language, it may be output."""
    marked = list(lines)
    defined: set[str] = set()
    after_code = None  # the index after the last fence, if that held code
    for fence in found:
        texts = fence.text.split("\n")[:-1]
        own = lines[fence.start : fence.end]
        inside = [line.with_text(text) for line, text in zip(own[1:], texts, strict=False)]
        language = re.findall(r"[\w-]+", fence.info.lower())[:1]
        if not language:
            inside = with_code_found(inside)
        elif language[0] in PYTHON_FENCES:
            inside = as_code(inside, defined)
        has_code = any(line.is_code for line in inside)
        is_next = after_code and not any(x.text.strip() for x in lines[after_code : fence.start])
        if is_next and not has_code and set(language) <= set(OUTPUT_FENCES):
            inside = [line._replace(role=OUTPUT) for line in inside]
        after_code = fence.end if has_code else None
        opening, *closing = (line._replace(text="") for line in [own[0], *own[1 + len(texts) :]])
        marked[fence.start : fence.end] = [opening, *inside, *closing]
    return marked


def as_code(lines: list[Line], defined: set[str]) -> list[Line]:
    """Mark a cell of IPython as code, with its magics turned into Python, if it is Python."""
    python = as_python([line.text for line in lines], defined)
    if python is None:
        return lines
    pairs = zip(lines, python, strict=True)
    return [line.with_text(text)._replace(is_code=True) for line, text in pairs]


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
