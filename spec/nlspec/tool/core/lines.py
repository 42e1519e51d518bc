"""The lines of a document, each with its place in the file."""

import re
from typing import NamedTuple

LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n)|([^\r\n]+)\Z")
OUTPUT, RICH = "output", "rich"  # what code printed, and a notebook's HTML or LaTeX copy of that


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


def split(text: str) -> list[Line]:
    """Split a text into numbered lines, each with its offset."""
    found = LINE.finditer(text, len(text) - len(text.lstrip("\ufeff")))
    return [Line(m[1] or m[2] or "", number, m.start()) for number, m in enumerate(found, 1)]
