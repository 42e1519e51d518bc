"""The lines of a document, each with its place in the file."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)|([^\r\n]+)\Z")
# Output that differs from run to run: timings, a picture's stand-in, and a bare address.
NOT_REPEATABLE = re.compile(
    r"\s*((CPU times|Wall time):|.* per loop \(mean |The slowest run took |<Figure size"
    r"|\[?<[\w.]+ (object )?at 0x\w+>\]?\s*$|(Overw|W)riting \S+\.\w+\s*$)"
)

# The roles that markup can give a line which is no code.
OUTPUT = "output"  # what code printed
RICH = "rich"  # a notebook's HTML or LaTeX copy of that
ERROR = "error"  # an exception that is shown on purpose
LEFT_OUT = "left out"  # output that is not to be compared
FENCE = "fence"  # the backticks around a block. Its text is blank.


@dataclass(frozen=True, eq=False)
class Chunk:
    """Code that is marked as one piece: a notebook's cell, a fence, or an example of doctest."""

    sort: Literal["cell", "fence", "example"]
    source: str  # as it was written
    is_skipped: bool = False
    may_raise: bool = False
    is_compared: bool = True  # with the output that it shows


class Line(NamedTuple):
    """One line of a document, with its position in the file."""

    text: str
    number: int  # in the file, from 1
    start: int  # where the line begins in the file's text
    is_code: bool = False
    cell: int = 0  # of a notebook, from 1
    number_in_cell: int = 0
    dropped: int = 0  # characters before `text`, such as an indent or a prompt
    role: str = ""
    chunk: Chunk | None = None  # whose code or own output it is

    @property
    def location(self) -> str:
        if self.cell:
            return f"cell {self.cell}, line {self.number_in_cell}"
        return f"line {self.number}"

    def with_text(self, text: str) -> "Line":
        """Return the line with another text, which is most often its own less an opening."""
        lost = len(self.text) - len(text) if self.text.endswith(text) else 0
        return self._replace(text=text, dropped=self.dropped + lost)

    def as_output(self, role: str = OUTPUT) -> "Line":
        """Return the line as one of output. One that no run would repeat is left out."""
        if role == OUTPUT and NOT_REPEATABLE.match(self.text):
            return self._replace(text="", is_code=False, role=LEFT_OUT)
        return self._replace(is_code=False, role=role)


def split(text: str) -> list[Line]:
    """Split a text into numbered lines, each with its offset."""
    found = LINE.finditer(text, len(text) - len(text.lstrip("\ufeff")))
    return [Line(m[1] or m[2] or "", number, m.start()) for number, m in enumerate(found, 1)]
