"""The layout with a token on each line: CoNLL columns, CoNLL-U, and such tables.

Most lines stand in a file many times, so each different line is taken apart only once.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nlspec.tool.core.display import counted, warn
from nlspec.tool.scoring.errors import BadData
from nlspec.tool.scoring.rows import Flags, Integers, Numbering, Rows

from .choosing import is_header
from .ids import Ids, ids_among
from .inputs import Input
from .lines import Lines
from .sheets import COLUMNS, SAMPLE, WORD_FIELDS, NamedRows, Sheet
from .tags import PREFIXED, looks_like_a_tag

BOUNDARY = re.compile(r"-DOCSTART-|-X-(\s|$)")  # of a document, and of a sentence in conlleval
SENTENCE_FIELD = re.compile(r"sent(ence)?([ _.-]?(id|idx|no|number|#))?", re.IGNORECASE)
EMPTY = "(empty)"  # stands for an empty cell of a table


def cells_of(line: str) -> list[str]:
    """Split a line into its columns.

    Where tabs part the columns, a token or a label may have spaces in it.
    """
    line = line.rstrip(" \t\xa0")
    if line[:1] == "-" and BOUNDARY.match(line):
        return []
    if "\t" not in line:
        return [cell for cell in line.split(" ") if cell]
    if " " not in line and "\t\t" not in line:  # as most lines are
        return line.split("\t")
    *others, last = [cell.strip(" ") for cell in re.split("\t+", line)]
    if " " in last and looks_like_a_tag(last.split()[-1]):
        return [*others, *last.split()]
    return [*others, last]


class Columns(Sheet):
    """A file of columns, with its token lines found and grouped into sentences.

    `lines` has the file's lines, and `line_numbers` the number of each.
    """

    layout = COLUMNS

    def __init__(
        self, source: Input, format: str, lines: Lines, line_numbers: Sequence[int] = ()
    ) -> None:
        self.source, self.format = source, format
        self.line_numbers = np.array(line_numbers or np.arange(1, len(lines) + 1), np.int64)
        self.different, self.numbers = lines.different, lines.numbers
        self.cells = [cells_of(line) for line in self.different]
        self.width = self.usual_width()
        self.headings = [""] * self.width
        self.fields: dict[int, NamedRows] = {}

        is_blank = self.flags([not cells for cells in self.cells])
        boundaries = self.flags([line[:1] == "-" for line in self.different])
        self.skipped = {"boundaries": int(np.sum(boundaries & is_blank))}
        self.token_lines = np.flatnonzero(~is_blank & ~self.other_lines())
        self.take_header()
        if not len(self.token_lines):
            raise BadData(f"{source.name} has no tokens. Is it the right file?")
        self.require_whole_lines()
        self.lengths = self.sentence_lengths(np.cumsum(is_blank, dtype=np.int64)[self.token_lines])

    def flags(self, of_different_lines: list[bool]) -> Flags:
        """Spread a flag for each different line over all lines of the file."""
        return np.array(of_different_lines, np.bool_)[self.numbers]

    def at(self, index: int | np.integer) -> str:
        return self.source.at(int(self.line_numbers[index]))

    def usual_width(self) -> int:
        widths = Counter(len(row) for row in self.cells if row and not row[0].startswith("#"))
        return max(widths, key=lambda width: widths[width], default=2)

    def other_lines(self) -> Flags:
        """Flag the comments, with a warning.

        A line that starts with # is a token if it has the usual columns, and a tag among them.
        """
        lasts = {row[-1] for row in self.cells if row and not row[0].startswith("#")}
        are_bare = not any(map(PREFIXED.fullmatch, lasts))

        def is_comment(line: str, row: list[str]) -> bool:
            if not row or not row[0].startswith("#"):
                return False
            may_be_a_new_label = are_bare and "\t" in line.strip()
            has_a_tag = row[-1] in lasts or any(map(looks_like_a_tag, row[1:]))
            return len(row) != self.width or not (has_a_tag or may_be_a_new_label)

        found = self.flags(list(map(is_comment, self.different, self.cells)))
        self.skipped["comments"] = int(found.sum())
        if found.any():
            first = self.at(found.argmax())
            warn(f"lines that start with # are skipped as comments: {found.sum()}, from {first}.")
        return found

    def take_header(self) -> None:
        """Take the first line for the headings, if it is a header."""
        rows = [self.cells[number] for number in self.numbers[self.token_lines[:200]]]
        if len(rows) > 1 and is_header(rows, self.source.field):
            if len(rows[0]) == self.width:
                self.headings = ["" if cell == EMPTY else cell for cell in rows[0]]
            if self.format == "CoNLL" and self.source.field not in rows[0]:
                warn(f"{self.at(self.token_lines[0])} is skipped as a header.")
            self.token_lines = self.token_lines[1:]
            self.skipped["header"] = 1

    def require_whole_lines(self) -> None:
        """Refuse a line with too few columns, or columns that are parted by commas.

        A line with too many is taken for a token with spaces in it, with a warning.
        """
        widths = np.array([len(row) for row in self.cells])[self.numbers[self.token_lines]]
        if (is_short := widths < self.width).any():
            raise BadData(
                f"{self.at(self.token_lines[is_short.argmax()])} has fewer than the usual "
                f"{self.width} columns. If each line has a sentence, give --layout sentences."
            )
        if (is_long := widths > self.width).any():
            warn(
                f"{self.source.name} has {counted(int(is_long.sum()), 'line')} with more than the "
                f"usual {self.width} columns, from {self.at(self.token_lines[is_long.argmax()])}. "
                "Their tokens are taken to have spaces."
            )
        last = self.cells[self.numbers[self.token_lines[-1]]][-1]
        if self.width == 1 and re.search("[,;|]", last):
            raise BadData(
                f"{self.at(self.token_lines[-1])} ends in {last[:60]!r}, which is no tag. Part the "
                "columns with tabs or spaces, or end the file's name in .csv."
            )

    def sentence_field(self) -> int | None:
        """Return the column that names each token's sentence, if there is one."""
        return next((n for n, x in enumerate(self.headings) if SENTENCE_FIELD.fullmatch(x)), None)

    def sentence_lengths(self, blanks_before: Integers) -> Integers:
        """Count each sentence's tokens. A blank line opens one, and so does a new sentence id."""
        opens = np.diff(blanks_before, prepend=-1) > 0
        if (index := self.sentence_field()) is not None:
            opens[1:] &= self.format == "CoNLL"  # in a table with ids, a blank row means nothing
            numbers, names = self.column(index)
            filled = np.flatnonzero(np.array([name != EMPTY for name in names])[numbers])
            opens[filled[np.diff(numbers[filled], prepend=-1) != 0]] = True
        return np.diff(np.flatnonzero(opens), append=len(opens))

    def column(self, index: int) -> tuple[Integers, list[str]]:
        """Number the cells of a column. All but the first are counted from the end of the line."""
        numbers = self.numbers[self.token_lines]
        used = np.flatnonzero(np.bincount(numbers))
        place = index - self.width if index or self.width == 1 else 0
        names: Numbering[str] = Numbering()
        name_of_line = np.zeros(len(self.cells), np.int64)
        name_of_line[used] = names.of([self.cells[line][place] for line in used.tolist()])
        return name_of_line[numbers], list(names)

    def field(self, index: int) -> NamedRows:
        if index not in self.fields:
            numbers, names = self.column(index)
            self.fields[index] = NamedRows(Rows(numbers, self.lengths), names)
        return self.fields[index]

    def word_field(self) -> int:
        """Return the column that is headed as tokens, or else the first that is not of numbers."""
        for index, heading in enumerate(self.headings):
            if heading.lower() in WORD_FIELDS:
                return index
        for index in range(self.width - 2):
            if index != self.sentence_field() and not all(
                map(str.isdecimal, self.field(index).names)
            ):
                return index
        return max(self.width - 2, 0)

    @cached_property
    def free_fields(self) -> list[int]:
        """All columns but the sentences' ids, and the tokens unless they look like tags."""
        first = self.word_field()
        words, lasts = self.field(first), self.field(self.width - 1).counts
        sample = [words[token] for token in range(min(len(words.rows.items), SAMPLE))]
        has_words = 2 * sum(x in lasts or looks_like_a_tag(x) for x in sample) <= len(sample)
        return [
            index
            for index in range(self.width)
            if index != self.sentence_field() and not (index == first and has_words)
        ]

    def may_hide_a_prediction(self, index: int, gold: Sheet) -> bool:
        """A column after the tokens may, if it has no letters and gold has no such column."""
        is_added = bool(self.headings[index]) or self.width > len(gold.headings)
        is_free = index > self.word_field() and index in self.free_fields
        return is_added and is_free and not self.field(index).has_letters

    def words(self, tags: int) -> NamedRows | None:
        first = self.word_field()
        if first not in self.free_fields:
            return self.field(first)
        is_tag_first = (tags, self.width) == (0, 2) and self.field(1).share_of(
            self.field(0).counts
        ) < 0.5
        return self.field(1) if is_tag_first else None

    def lines(self, tags: int) -> tuple[Integers, Integers]:
        lines = self.line_numbers[self.token_lines]
        return lines, lines[np.cumsum(self.lengths) - 1] + 1

    def ids(self) -> Ids | None:
        if (index := self.sentence_field()) is None:
            return None
        field = self.field(index)
        starts = field.rows.starts
        lines = self.line_numbers[self.token_lines[starts]].tolist()
        return ids_among(self.source, {self.headings[index]: [field[n] for n in starts]}, lines)

    def reorder(self, order: list[int]) -> None:
        rows = Rows(self.token_lines, self.lengths).taken(np.array(order))
        self.token_lines, self.lengths, self.fields = rows.items, rows.lengths, {}
