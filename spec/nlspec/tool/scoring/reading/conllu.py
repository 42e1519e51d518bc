"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns."""

import re
from functools import cached_property

from nlspec.tool.scoring.errors import BadData
from nlspec.tool.scoring.rows import Flags

from .columns import Columns
from .inputs import Input
from .lines import Lines

DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
STANDARD = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
NO_WORD = re.compile(r"\d+[-.]\d+")  # the id of a multiword token, or of an empty node


def declared_columns(source: Input, lines: Lines) -> list[str] | None:
    """Return the names of a CoNLL-U file's columns, or None if it is no such file."""
    if declared := next(filter(None, map(DECLARATION.match, lines.first(20))), None):
        return declared[1].split()
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    is_standard = source.suffix in (".conllu", ".conllup") and first.count("\t") >= 9
    return STANDARD if is_standard else None


class ConlluColumns(Columns):
    """Named columns, of which no standard one holds the tags unless the user names it."""

    blanks = ("_", "*")

    def __init__(self, source: Input, lines: Lines, declared: list[str]) -> None:
        self.declared = declared
        super().__init__(source, "CoNLL-U", lines)

    def other_lines(self) -> Flags:
        """Flag the comments, the multiword tokens and the empty nodes."""
        has_ids = [name.upper() for name in self.declared[:1]] == ["ID"]
        comments = self.flags(
            [
                line.startswith("#") and (has_ids or line.count("\t") != self.width - 1)
                for line in self.different
            ]
        )
        no_words = self.flags(
            [has_ids and bool(row and NO_WORD.fullmatch(row[0])) for row in self.cells]
        )
        self.skipped["comments"] = int(comments.sum())
        self.skipped["multiword tokens or empty nodes"] = int(no_words.sum())
        return comments | no_words

    def take_header(self) -> None:
        """Take the declared names. A system may have added columns after them."""
        if len(self.token_lines) and len(self.declared) > self.width:
            raise BadData(
                f"{self.source.name} declares {len(self.declared)} columns, but has {self.width}. "
                "Correct its line `# global.columns`."
            )
        self.headings = (self.declared + self.headings[len(self.declared) :])[: self.width]

    @cached_property
    def free_fields(self) -> list[int]:
        return [n for n, heading in enumerate(self.headings) if heading.upper() not in STANDARD]
