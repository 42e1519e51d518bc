"""Reading CoNLL columns: a token on each line, its tag last, and a blank line after a sentence.

Most lines stand in a file many times, so each different line is taken apart only once.
"""

import re
from collections import Counter

import numpy as np

from nlspec.tool.core.display import warn

from ..rows import Flags, Integers, Numbering, Rows
from ..schemes import PREFIXED, UNMARKED
from .records import BadData, Input
from .tagged import NamedRows, Tagged

HEADING = re.compile(
    r"((ner|bio|iob|gold|true|pred(icted)?|y)[ _-]?)?"
    r"(tags?|labels?|ner|bio|iob|gold|true|pred(ict(ed|ions?))?|output|system|entity|class)",
    re.IGNORECASE,
)


def looks_like_a_tag(field: str) -> bool:
    return field in UNMARKED or PREFIXED.fullmatch(field) is not None


def fields_of(line: str) -> list[str]:
    """Split a line into its columns.

    Where tabs part the columns, a token or a label may have spaces in it.
    """
    line = line.rstrip(" \t\xa0")
    if line.startswith("-DOCSTART-"):
        return []
    if "\t" not in line:
        return [field for field in line.split(" ") if field]
    *others, last = [field.strip(" ") for field in re.split("\t+", line)]
    if " " in last and looks_like_a_tag(last.split()[-1]):
        return [*others, *last.split()]
    return [*others, last]


class Columns:
    """A file of columns, with its token lines found and grouped into sentences."""

    def __init__(self, origin: Input, lines: list[str]) -> None:
        self.origin = origin
        numbering: Numbering[str] = Numbering()
        self.numbers = numbering.of(lines)  # of each line of the file, among the different ones
        self.lines = list(numbering)
        self.fields = [fields_of(line) for line in self.lines]

        is_blank = self.flags([not fields for fields in self.fields])
        self.width = self.usual_width()
        is_token = ~is_blank & ~self.comments()
        self.token_lines = self.without_header(np.flatnonzero(is_token))
        if not len(self.token_lines):
            raise BadData(f"{origin.name} has no tokens. Is it the right file?")
        self.require_whole_lines()
        sentences = np.cumsum(is_blank)[self.token_lines]
        self.lengths: Integers = np.unique(sentences, return_counts=True)[1]

    def flags(self, of_different_lines: list[bool]) -> Flags:
        """Spread a flag for each different line over all lines of the file."""
        return np.array(of_different_lines, np.bool_)[self.numbers]

    def usual_width(self) -> int:
        widths = Counter(len(row) for row in self.fields if row and not row[0].startswith("#"))
        return max(widths, key=lambda width: widths[width], default=2)

    def comments(self) -> Flags:
        """Flag the comments, with a warning.

        A line that starts with # is a token if it has the usual columns and ends in a tag.
        """
        tags = {row[-1] for row in self.fields if row and not row[0].startswith("#")}
        are_bare = not any(map(PREFIXED.fullmatch, tags))

        def is_comment(line: str, row: list[str]) -> bool:
            if not row or not row[0].startswith("#"):
                return False
            may_be_a_new_label = are_bare and "\t" in line.strip()
            has_a_tag = may_be_a_new_label or row[-1] in tags or looks_like_a_tag(row[-1])
            return len(row) != self.width or not has_a_tag

        found = self.flags(list(map(is_comment, self.lines, self.fields)))
        if found.any():
            first = self.origin.at(int(found.argmax()) + 1)
            warn(f"lines that start with # are skipped as comments: {found.sum()}, from {first}.")
        return found

    def without_header(self, token_lines: Integers) -> Integers:
        """Drop the first line if it is a header.

        A header ends in a word such as `tag`, or in no tag while the next lines all do.
        """
        if len(token_lines) < 2:
            return token_lines
        first, *others = [self.fields[n][-1] for n in self.numbers[token_lines[:200]]]
        is_odd = all(map(looks_like_a_tag, others)) and bool(set(others) - set(UNMARKED))
        if looks_like_a_tag(first) or first in others or not (is_odd or HEADING.fullmatch(first)):
            return token_lines
        warn(f"{self.origin.at(int(token_lines[0]) + 1)} is skipped as a header.")
        return token_lines[1:]

    def require_whole_lines(self) -> None:
        """Refuse a line with too few columns, or columns that are parted by commas."""
        is_short = self.flags([len(row) < self.width for row in self.fields])[self.token_lines]
        if is_short.any():
            location = self.origin.at(int(self.token_lines[is_short.argmax()]) + 1)
            raise BadData(
                f"{location} has fewer than the usual {self.width} columns. Each line has one "
                "token, with its tag last."
            )
        last = self.fields[self.numbers[self.token_lines[-1]]][-1]
        if self.width == 1 and re.search("[,;|]", last):
            raise BadData(
                f"{self.origin.at(int(self.token_lines[-1]) + 1)} ends in {last[:60]!r}, which "
                "is no tag. Part the columns with tabs or spaces, and put the tag last."
            )

    def column(self, index: int) -> NamedRows:
        """Return one column, sentence by sentence."""
        numbers = self.numbers[self.token_lines]
        used = np.flatnonzero(np.bincount(numbers))
        names: Numbering[str] = Numbering()
        name_of_line = np.zeros(len(self.fields), np.int64)
        name_of_line[used] = names.of(self.fields[line][index] for line in used.tolist())
        return NamedRows(Rows(name_of_line[numbers], self.lengths), list(names))

    def words(self, tag_columns: int) -> NamedRows | None:
        """Return the tokens: the first column, or the second if the first only numbers them."""
        if self.width <= tag_columns:
            return None
        first = self.column(0)
        if self.width > tag_columns + 1 and all(name.isdecimal() for name in first.names):
            return self.column(1)
        return first

    def tagged(self, index: int = -1, tag_columns: int = 1) -> Tagged:
        """Return one column as the tags, with the tokens and their line numbers."""
        lines = self.token_lines + 1
        ends = lines[np.cumsum(self.lengths) - 1] + 1
        return Tagged(self.origin, self.column(index), self.words(tag_columns), lines, ends)

    def gold_and_predicted(self) -> tuple[Tagged, Tagged]:
        """Read the last two columns as gold and prediction, which is conlleval's layout."""
        if self.width >= 2:
            gold, predicted = self.tagged(-2, 2), self.tagged(-1, 2)
            known = [
                tag in predicted.tags.names or looks_like_a_tag(tag) for tag in gold.tags.names
            ]
            if np.array(known)[gold.tags.rows.items].mean() > 0.5:
                return gold, predicted
        raise BadData(
            f"{self.origin.name} has only one column of tags. Name the systems' files after it, "
            "or give a file whose last two columns are gold and the prediction."
        )
