"""A script, a notebook, Markdown or plain text as lines, of which some are code."""

from functools import cached_property, lru_cache
from pathlib import Path

from .code_in_text import is_python
from .errors import UserError
from .files import decode, read_bytes
from .lines import Chunk, Line, split
from .magics import contexts_of
from .notebooks import NoNotebook, after_characters, notebook_lines, text_size
from .texts import text_lines

LARGEST_DOCUMENT = 2**25  # bytes; a notebook holds its pictures too


class Document:
    """A file's lines. `encoding` names that of a file which is not Unicode.

    With `data`, it is what the file would be with these bytes. With `most_text`, a file with more
    characters than that, a notebook's pictures aside, is refused before it is parsed.
    """

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        data: bytes | None = None,
        most_text: int | None = None,
    ) -> None:
        self.path = path
        self.data = read_bytes(path, LARGEST_DOCUMENT) if data is None else data
        self.decoded = decode(self.data, path, encoding)
        self.text = self.decoded.text
        self.is_notebook = path.suffix.lower() == ".ipynb"
        size_of = text_size if self.is_notebook else len
        try:
            if most_text and size_of(self.text) > most_text:
                limit = f"{most_text // 2**20} MiB"
                raise UserError(f"{path} has more than {limit} of text. Is it the right file?")
            self.lines = lines_of(self.text, path.suffix.lower())
        except NoNotebook:
            raise UserError(
                f"cannot read {path}: it is not a notebook of format 4. Save it again in Jupyter."
            ) from None

    @property
    def code(self) -> str:
        """One script, in which line i is `lines[i - 1]`, or is blank."""
        return "".join(f"{line.text}\n" if line.is_code else "\n" for line in self.lines)

    @property
    def contexts(self) -> list[tuple[int, int, str]]:
        """The first and the last line of each part of `code` that must run `with` something."""
        numbers: dict[Chunk, list[int]] = {}
        for number, line in enumerate(self.lines, 1):
            if line.is_code and line.chunk:
                numbers.setdefault(line.chunk, []).append(number)
        return [
            (own[0], own[-1], ", ".join(contexts))
            for chunk, own in numbers.items()
            if (contexts := contexts_of(chunk))
        ]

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
    if suffix == ".py" and is_python("".join(f"{line.text}\n" for line in lines)):
        return [line._replace(is_code=True) for line in lines]
    return text_lines(lines)
