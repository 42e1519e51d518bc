"""The file of known failures: its lines, and reading them.

    format 2
    spec 4
    fails NL59.commas/inside-a-word  1 wrong of 1 call  # a comment
    missing corpus
    outcomes NL59.commas/inside-a-word  0c1f6e5a:77d2b9e1:eNoLBwAAWABY

Format 1 has no counts and no `outcomes` lines.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, read_text

FORMAT = 2
KNOWN_FILE = FileKind("a file of known failures", (), "")  # any that `read_lines` has accepted
ENTRY_WORDS = {"fail": "fails", "not-implemented": "missing"}  # by a result's status
VARIES = "varies from run to run"  # in place of counts

NAME = r"(?P<name>\S+?|\S+/tables-.+?)"  # the name of a fiction may have spaces
COUNTS = rf"\d+ \w+(?:, \d+ \w+)* of \d+ calls?|{VARIES}"
FORMS = [
    re.compile(r"(?P<word>format|spec) (?P<name>[0-9]{1,9})(?P<detail>)"),
    re.compile(rf"(?P<word>fails|missing) {NAME}(?: (?P<detail>{COUNTS}))?"),
    re.compile(rf"(?P<word>outcomes) {NAME} (?P<detail>\S+)"),
]


@dataclass(frozen=True)
class KnownLine:
    """A line of the file: `word name  detail  # comment`, of which any part may be empty."""

    word: str = ""
    name: str = ""
    detail: str = ""
    comment: str = ""

    @property
    def is_entry(self) -> bool:
        return self.word in ENTRY_WORDS.values()

    def __str__(self) -> str:
        parts = f"{self.word} {self.name}".strip(), self.detail, self.comment
        return "  ".join(filter(None, parts))


def read_lines(path: Path, encoding: str | None) -> list[KnownLine]:
    """Read the file, and refuse any line that is not in one of the forms, or a later format."""
    if not path.exists():
        raise UserError(
            f"there is no file {path} of known failures. Check the path, or write one: pytest "
            "takes --nlspec-write-known, and the command --write-known FILE."
        )
    lines = []
    for number, text in enumerate(read_text(path, encoding).rstrip().split("\n"), 1):
        line = parsed(text)
        if line is None:
            raise UserError(
                f"{path}, line {number}: {text[:80]!r} is not `fails ID`, `missing ID`, a version "
                "or a # comment. Mend or remove the line; --write-known makes such a file."
            )
        if line.word == "format" and not 1 <= int(line.name) <= FORMAT:
            raise UserError(f"{path} has format {line.name}, not 1 or {FORMAT}: upgrade nlspec.")
        lines.append(line)
    return lines


def parsed(text: str) -> KnownLine | None:
    """Take a line apart, or return None if it is in none of the forms."""
    content, mark, comment = text.partition("#")
    content, comment = " ".join(content.split()), mark + comment.rstrip()
    if not content:
        return KnownLine(comment=comment)
    for form in FORMS:
        if found := form.fullmatch(content):
            return KnownLine(found["word"], found["name"], found["detail"] or "", comment)
    return None
