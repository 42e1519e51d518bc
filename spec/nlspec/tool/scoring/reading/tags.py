"""Tags as people write them: their letters, their notation and their scheme."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nlspec.tool.core.display import counted, warn
from nlspec.tool.scoring.errors import BadData, some_of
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

from .sheets import NamedRows, Tagged

UNMARKED = ("O", "o", "none")
ROLES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
PREFIXED = re.compile(r"(?P<letter>[BIMELSU])[-_](?P<kind>.+)", re.IGNORECASE)
SUFFIXED = re.compile(r"(?P<kind>.+)[-_](?P<letter>[BIMELSU])")
SPECIAL = re.compile(r"\[[A-Za-z_]+\]|</?[A-Za-z_|]+>|_*(PAD|UNK)_*|X")  # of a tokenizer or model
INTEGER = re.compile(r"-?\d+")
UNNAMED = "span"  # the kind of tags that are a letter alone


def looks_like_a_tag(text: str) -> bool:
    """Tell whether a text is no mark, or says where in a span its token stands."""
    return text in (*UNMARKED, "B", "I") or bool(
        PREFIXED.fullmatch(text) or SUFFIXED.fullmatch(text)
    )


def are_integers(tags: NamedRows) -> bool:
    return all(map(INTEGER.fullmatch, tags.names))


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

    tagged: Tagged
    unmarked: Collection[str]  # the tags that stand for no mark
    notation: re.Pattern[str] | None  # None for bare labels

    @cached_property
    def parts(self) -> list[tuple[str, str]]:
        """The letter and the kind of each different tag. Refuse one that has none."""
        return [self.split(tag) for tag in self.tagged.tags.names]

    def split(self, tag: str) -> tuple[str, str]:
        if tag in self.unmarked:
            return "O", ""
        parts = letter_and_kind(tag, self.notation) if self.notation else ("I", tag)
        if parts is None:
            raise no_tag(
                self.tagged, tag, "The others are O, or a kind with a letter, as in B-PER."
            )
        return parts

    def marks(self, kinds: Numbering[str], scheme: str | None, shape: Rows) -> Marks:
        """Number the tags' kinds and roles. With no `scheme`, take the one that they fit best.

        `shape` is any rows of the same lengths.
        """
        rows = self.tagged.tags.rows
        numbers = np.array([kinds[kind] if kind else NO_KIND for _, kind in self.parts])
        roles = np.array([ROLES.get(letter, OUTSIDE) for letter, _ in self.parts], np.int8)
        marks = Marks(shape.with_items(numbers[rows.items]), roles[rows.items], BARE)
        if self.notation is None:
            return marks
        return marks.called(scheme or self.best_scheme(marks))

    def best_scheme(self, marks: Marks) -> str:
        """Name the scheme under which the fewest tags are slips."""
        letters: Counter[str] = Counter()
        for (letter, _), count in zip(self.parts, self.tagged.tags.counts.values(), strict=True):
            letters[letter] += count
        with_ends = "BMES" if letters["M"] > letters["I"] else "BIOES"
        if letters["L"] + letters["U"] > letters["E"] + letters["S"]:
            with_ends = "BILOU"
        schemes = ["BIO", "IOB1", with_ends, "IOE2", "IOE1"]
        return min(schemes, key=lambda scheme: np.count_nonzero(marks.slips(scheme)))


def no_tag(tagged: Tagged, tag: str, why: str) -> BadData:
    """Make the error for the first token that has a tag which cannot be read."""
    return BadData(
        f"{tagged.at(tagged.tags.first(tag))}: {tag[:60]!r} is no tag. {why} Is a column missing "
        "on that line? If each tag is a kind just as it stands, give --scheme bare."
    )


def tags_of(tagged: Tagged, scheme: str | None, gold: Tags | None = None) -> Tags:
    """Find how a file writes its tags. `gold` is given for any file but gold itself."""
    counts = tagged.tags.counts
    unmarked = {*UNMARKED, *tagged.blanks}
    if are_integers(tagged.tags):
        if scheme != BARE or (gold and not are_integers(gold.tagged.tags)):
            raise tag_ids(tagged)
        return Tags(tagged, {"0"}, None)
    known = gold.tagged.tags.counts if gold else {}
    if gold and (special := [x for x in counts if SPECIAL.fullmatch(x) and x not in known]):
        warn(
            f"{tagged.source.name} has {some_of(special)} for "
            f"{counted(sum(counts[tag] for tag in special), 'tag')}, from "
            f"{tagged.at(tagged.tags.first(special[0]))}. A special token is taken for no mark."
        )
        unmarked |= set(special)
    marks = {tag: count for tag, count in counts.items() if tag not in unmarked}
    if scheme == BARE:
        return Tags(tagged, unmarked, None)
    if gold and gold.notation and any(letter_and_kind(tag, gold.notation) for tag in marks):
        return Tags(tagged, unmarked, gold.notation)
    if gold and (not marks or marks.keys() & known.keys()):
        return Tags(tagged, unmarked, gold.notation)
    notation = notation_of(marks) or (PREFIXED if scheme else None)
    if not notation and (number := next(filter(INTEGER.fullmatch, marks), None)):
        raise no_tag(tagged, number, "The others are names.")
    return Tags(tagged, unmarked, notation)


def tag_ids(tagged: Tagged) -> BadData:
    """Make the error for tags that are all integers."""
    return BadData(
        f"{tagged.described} has integers ({some_of(tagged.tags.names[:6])}), which look like tag "
        "ids. Turn them into their names, such as B-PER. If each is a kind in both gold and the "
        f"systems, and 0 is no mark, give --scheme bare.{tagged.other_fields}"
    )


def gold_marks(gold: Tags, kinds: Numbering[str], scheme: str | None) -> Marks:
    """Read gold's tags as marks, and warn of letters that its scheme lacks."""
    marks = gold.marks(kinds, scheme, gold.tagged.tags.rows)
    warn_of_foreign_tags(gold.tagged, marks.foreign_to(marks.scheme), marks.scheme)
    return marks


def marks_beside(gold: Marks, own: Tags, kinds: Numbering[str], scheme: str | None) -> Marks:
    """Read a system's tags as marks, just as they were written.

    They are in `scheme`, or else in gold's. Only if most spans have a letter that gold's scheme
    lacks, or one side has bare labels, are they in a scheme of their own.
    """
    rows = own.tagged.tags.rows
    marks = own.marks(
        kinds, scheme, gold.kinds if np.array_equal(gold.kinds.lengths, rows.lengths) else rows
    )
    name = own.tagged.source.name
    if scheme or not marks.marked.any():
        return marks if scheme else marks.called(gold.scheme)
    is_foreign = marks.foreign_to(gold.scheme)
    is_plainly_another = 2 * np.count_nonzero(marks.spans.count(is_foreign)) > len(
        marks.spans.lasts
    )
    if SCHEMES[marks.scheme] == SCHEMES[gold.scheme]:
        warn_of_foreign_tags(own.tagged, is_foreign, gold.scheme)
        return marks
    if is_plainly_another or BARE in (marks.scheme, gold.scheme):
        warn(f"{name} is in {marks.scheme}, and gold in {gold.scheme}. Each is read in its own.")
        return marks
    if marks.slips(gold.scheme).any():
        warn(
            f"{name} is scored as it is written, in gold's {gold.scheme}, though it fits "
            f"{marks.scheme} better. If it is in that, give --scheme {gold.scheme},{marks.scheme}."
        )
    return marks.called(gold.scheme)


def warn_of_foreign_tags(tagged: Tagged, is_foreign: Flags, scheme: str) -> None:
    """Warn of tags whose letter the file's scheme lacks."""
    if is_foreign.any():
        first = int(is_foreign.argmax())
        warn(
            f"{tagged.source.name} is read as {scheme}, which has no such tag as "
            f"{tagged.tags[first][:60]} at {tagged.at(first)}. It has "
            f"{counted(int(is_foreign.sum()), 'such tag')}, and they stay as they are."
        )
