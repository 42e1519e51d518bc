"""Tags as people write them: their letters, their notation and their scheme."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData, some_of, warn
from nlspec.tool.scoring.rows import Flags, Numbering, Rows
from nlspec.tool.scoring.schemes import (
    BARE,
    BEGIN,
    END,
    INSIDE,
    NO_KIND,
    OUTSIDE,
    SCHEMES,
    SINGLE,
    Marks,
)

from .columns import Column
from .patterns import INTEGER, PLACEHOLDERS, PREFIXED, SPECIAL, SUFFIXED, UNMARKED
from .table import OF_RECORDS

ROLES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
UNNAMED = "span"  # the kind of tags that are a letter alone
# The tags in which each scorer finds the spans that we do. Property tests hold both.
SCORERS = {"conlleval": re.compile(r"O|[BI](-\S+)?"), "seqeval": re.compile(r"O|[BIES](-\S+)?")}


def letter_and_kind(tag: str, notation: re.Pattern[str]) -> tuple[str, str] | None:
    """Split a tag in a notation, or return None if it is not written in it."""
    if tag in ROLES:
        return tag, UNNAMED
    parts = notation.fullmatch(tag)
    return (parts["letter"].upper(), parts["kind"]) if parts else None


def notation_of(marks: dict[str, int]) -> re.Pattern[str] | None:
    """Return where these marks have their letter, or None if they are bare labels.

    They have letters if most do, or if one kind stands under two tags. So a label such as `E-mail`
    stays whole among others, and a tag that has lost its letter is refused.
    """
    if {"B", "S"} & marks.keys() and marks.keys() <= ROLES.keys():
        return PREFIXED
    notation = max(PREFIXED, SUFFIXED, key=lambda each: sum(map(bool, map(each.fullmatch, marks))))
    parts = {tag: found for tag in marks if (found := notation.fullmatch(tag))}
    tags_of_kind = Counter(parts[tag]["kind"] if tag in parts else tag for tag in marks)
    is_most = 2 * len(parts) > len(marks) or 2 * sum(map(marks.__getitem__, parts)) > sum(
        marks.values()
    )
    return notation if is_most or len(tags_of_kind) < len(marks) else None


@dataclass(frozen=True)
class Tags:
    """A file's tags, with what is needed to turn them into marks."""

    column: Column
    unmarked: Collection[str]  # the tags that stand for no mark
    notation: re.Pattern[str] | None  # None for bare labels

    @cached_property
    def parts(self) -> list[tuple[str, str]]:
        """The letter and the kind of each different tag. Refuse one that has none."""
        return [self.split(tag) for tag in self.column.names]

    def split(self, tag: str) -> tuple[str, str]:
        if tag in self.unmarked:
            return "O", ""
        parts = letter_and_kind(tag, self.notation) if self.notation else ("I", tag)
        if parts is None or not tag:
            raise no_tag(self.column, tag)
        return parts

    def marks(self, kinds: Numbering[str], scheme: str | None, shape: Rows) -> Marks:
        """Number the tags' kinds and roles. With no `scheme`, take the one that they fit best.

        `shape` is any rows of the same lengths.
        """
        rows = self.column.rows
        numbers = np.array([kinds[kind] if kind else NO_KIND for _, kind in self.parts])
        roles = np.array([ROLES.get(letter, OUTSIDE) for letter, _ in self.parts], np.int8)
        marks = Marks(shape.with_items(numbers[rows.items]), roles[rows.items], BARE)
        if self.notation is None:
            return marks
        return marks.with_scheme(scheme or self.best_scheme(marks))

    def best_scheme(self, marks: Marks) -> str:
        """Name the scheme under which the fewest tags are slips."""
        letters: Counter[str] = Counter()
        for (letter, _), count in zip(self.parts, self.column.counts.values(), strict=True):
            letters[letter] += count
        with_ends = "BMES" if letters["M"] > letters["I"] else "BIOES"
        if letters["L"] + letters["U"] > letters["E"] + letters["S"]:
            with_ends = "BILOU"
        schemes = ["BIO", "IOB1", with_ends, "IOE2", "IOE1"]
        return min(schemes, key=lambda scheme: np.count_nonzero(marks.slips(scheme)))


def no_tag(column: Column, tag: str) -> BadData:
    """Make the error for a tag that is not like the others. Advise only what would be right."""
    marks = [name for name in column.names if name not in UNMARKED]
    lettered = [parts for x in marks if (parts := PREFIXED.fullmatch(x) or SUFFIXED.fullmatch(x))]
    has_two_letters = len({parts["kind"] for parts in lettered}) < len(lettered)
    may_be_bare = 2 * len(lettered) <= len(marks) and not has_two_letters
    cure = "Write O for no mark, or the token's tag"
    cure += ", with its letter, as in B-PER." if lettered else "."
    if may_be_bare and tag not in PLACEHOLDERS:
        cure += " If each tag is a kind just as it stands, give --scheme bare."
    return BadData(f"{column.at_first(tag)}: {tag[:60]!r} is no tag. {cure}")


def tags_of(column: Column, scheme: str | None, gold: Tags | None = None) -> Tags:
    """Find how a file writes its tags. `gold` is given for any file but gold itself."""
    counts = column.counts
    unmarked = {*UNMARKED, *column.blanks}
    if column.are_integers():
        if scheme != BARE or (gold and not gold.column.are_integers()):
            raise tag_ids(column)
        return Tags(column, {"0"}, None)
    known = gold.column.counts if gold else {}
    if gold and (special := [x for x in counts if SPECIAL.fullmatch(x) and x not in known]):
        warn(
            f"{column.table.source.name} has {some_of(special)} for "
            f"{counted(sum(counts[tag] for tag in special), 'tag')}, from "
            f"{column.at_first(special[0])}. A special token is taken for no mark."
        )
        unmarked |= set(special)
    marks = {tag: count for tag, count in counts.items() if tag not in unmarked}
    if gold and (strays := [x for x in marks if x in PLACEHOLDERS and x not in known]):
        raise no_tag(column, strays[0])
    if scheme == BARE:
        return Tags(column, unmarked, None)
    if gold and gold.notation and any(letter_and_kind(tag, gold.notation) for tag in marks):
        return Tags(column, unmarked, gold.notation)
    if gold and (not marks or marks.keys() & known.keys()):
        return Tags(column, unmarked, gold.notation)
    named = {tag: count for tag, count in marks.items() if tag not in PLACEHOLDERS}
    notation = notation_of(named) or (PREFIXED if scheme else None)
    if not notation and (number := next(filter(INTEGER.fullmatch, marks), None)):
        raise no_tag(column, number)
    return Tags(column, unmarked, notation)


def tag_ids(column: Column) -> BadData:
    """Make the error for tags that are all integers."""
    headings = list(filter(None, column.table.headings))
    fields = f" Its fields are: {some_of(headings)}." if len(headings) > 1 else ""
    return BadData(
        f"{column.described} has integers ({some_of(column.names[:6])}), which look like tag ids. "
        "Turn them into their names, such as B-PER. If each is a whole kind, with no B or I in it, "
        f"in both gold and the systems, and 0 is no mark, give --scheme bare.{fields}"
    )


def agreeing_scorer(tags: Tags) -> str:
    """Name the scorer that finds the same spans in these tags as we do, or else say `lenient`."""
    for scorer, pattern in SCORERS.items():
        if tags.notation is PREFIXED and all(map(pattern.fullmatch, tags.column.names)):
            return scorer
    return "lenient"


def gold_marks(gold: Tags, kinds: Numbering[str], scheme: str | None) -> Marks:
    """Read gold's tags as marks, and warn of letters that its scheme lacks, and of odd labels."""
    marks = gold.marks(kinds, scheme, gold.column.rows)
    warn_of_foreign_tags(gold.column, marks.foreign_to(marks.scheme), marks.scheme)
    warn_of_odd_labels(gold, marks.scheme)
    return marks


def warn_of_odd_labels(gold: Tags, scheme: str) -> None:
    """Warn of a label that may stand for no mark, and of a first one that may be a heading."""
    column, table = gold.column, gold.column.table
    for label in column.names:
        if label in ("-", "_", "nan", "NaN") and label not in gold.unmarked:
            warn(f"{column.at_first(label)}: {label!r} is taken for a kind. For no mark, write O.")
    may_have_a_header = table.format not in OF_RECORDS and not any(table.headings)
    is_first_alone = column.size > 1 and column.counts[column[0]] == 1 and column[0] not in UNMARKED
    if scheme == BARE and may_have_a_header and is_first_alone:
        warn(
            f"{column.at(0)} is scored, though its label {column[0][:60]!r} never comes again. If "
            "it is a header, head the labels `tag` in each file."
        )


def marks_beside(gold: Marks, own: Tags, kinds: Numbering[str], scheme: str | None) -> Marks:
    """Read a system's tags as marks, just as they were written.

    They are in `scheme`, or else in gold's. Only if most spans have a letter that gold's scheme
    lacks, or one side has bare labels, are they in a scheme of their own.
    """
    rows = own.column.rows
    marks = own.marks(
        kinds, scheme, gold.kinds if np.array_equal(gold.kinds.lengths, rows.lengths) else rows
    )
    name = own.column.table.source.name
    if scheme or not marks.marked.any():
        return marks if scheme else marks.with_scheme(gold.scheme)
    is_foreign = marks.foreign_to(gold.scheme)
    is_plainly_another = 2 * np.count_nonzero(marks.spans.count(is_foreign)) > len(
        marks.spans.lasts
    )
    if SCHEMES[marks.scheme] == SCHEMES[gold.scheme]:
        warn_of_foreign_tags(own.column, is_foreign, gold.scheme)
        return marks
    if is_plainly_another or BARE in (marks.scheme, gold.scheme):
        warn(f"{name} is in {marks.scheme}, and gold in {gold.scheme}. Each is read in its own.")
        return marks
    if marks.slips(gold.scheme).any():
        warn(
            f"{name} is scored as it is written, in gold's {gold.scheme}, though it fits "
            f"{marks.scheme} better. If it is in that, give --scheme {gold.scheme},{marks.scheme}."
        )
    return marks.with_scheme(gold.scheme)


def warn_of_foreign_tags(column: Column, is_foreign: Flags, scheme: str) -> None:
    """Warn of tags whose letter the file's scheme lacks."""
    if is_foreign.any():
        first = int(is_foreign.argmax())
        warn(
            f"{column.table.source.name} is read as {scheme}, which has no such tag as "
            f"{column[first][:60]} at {column.at(first)}. It has "
            f"{counted(int(is_foreign.sum()), 'such tag')}, and they stay as they are."
        )
