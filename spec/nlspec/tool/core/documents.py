"""A script, a notebook, Markdown or plain text as lines, of which some are code."""

import re
from functools import cached_property, lru_cache
from pathlib import Path

from .code_in_text import code_among, is_python
from .decoding import decode
from .errors import UserError
from .files import read_bytes
from .lines import OUTPUT, Line, split
from .magics import as_code
from .markdown import Block, fences
from .notebooks import NoNotebook, after_characters, notebook_lines

LARGEST_DOCUMENT = 2**25  # bytes; a notebook holds its pictures too
PYTHON_FENCES = ("python", "python3", "py", "ipython", "ipython3", "code-cell")
OUTPUT_FENCES = ("text", "txt", "output", "out", "stdout", "plain", "plaintext", "none", "console")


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
