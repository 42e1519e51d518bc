"""Tagging schemes such as BIO, which say where spans begin and end."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import require_one_of
from .rows import Flags, Integers, Numbering, Rows

NO_KIND = 0  # the kind of an unmarked token
NO_TOKEN = -1

# A token's role is to be outside all spans, to begin one, continue one or end one, or to be one.
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
ROLES = {"O": OUTSIDE, "B": BEGIN, "E": END, "L": END, "S": SINGLE, "U": SINGLE}  # or else INSIDE
Roles = NDArray[np.int8]

BARE = "bare"  # labels that have no letter, such as PER
# These are the roles of a span's first token, of its last token, and of a span of one token.
SCHEMES = {
    "BIO": (BEGIN, INSIDE, BEGIN),
    "IOB1": (INSIDE, INSIDE, INSIDE),
    "BIOES": (BEGIN, END, SINGLE),
    "BILOU": (BEGIN, END, SINGLE),
    "BMES": (BEGIN, END, SINGLE),
    "IOE2": (INSIDE, END, END),
    "IOE1": (INSIDE, INSIDE, INSIDE),
    BARE: (INSIDE, INSIDE, INSIDE),
}
SEPARATORS = {"IOB1": BEGIN, "IOE1": END}  # used only where two spans of one kind touch
OTHER_NAMES = {"IOB2": "BIO", "IOBES": "BIOES", "BIOUL": "BILOU", "IOE": "IOE2", "BARE": BARE}


class Spans(NamedTuple):
    """Each span's sentence and kind, and its first and last token, counted through the file.

    A span by offset that does not cover whole tokens has NO_TOKEN at both ends.
    """

    sentences: Integers
    kinds: Integers
    firsts: Integers
    lasts: Integers


@dataclass
class Marks:
    """The kind and the role of each token, as they were written, and their scheme."""

    kinds: Rows
    roles: Roles
    scheme: str

    @cached_property
    def marked(self) -> Flags:
        return np.not_equal(self.kinds.items, NO_KIND)

    @cached_property
    def follows_its_kind(self) -> Flags:
        """For each token, whether the token before it in the sentence has the same mark."""
        same: Flags = self.kinds.items == np.roll(self.kinds.items, 1)
        same[self.kinds.starts[self.kinds.lengths > 0]] = False
        return same & self.marked

    @cached_property
    def spans(self) -> Spans:
        """The spans, found leniently: every marked token is in one, however ill-formed."""
        opens = (self.roles == BEGIN) | (self.roles == SINGLE)
        closes = (self.roles == END) | (self.roles == SINGLE)
        continues = self.follows_its_kind & ~opens & ~np.roll(closes, 1)
        firsts = np.flatnonzero(self.marked & ~continues)
        lasts = np.flatnonzero(self.marked & ~np.roll(continues, -1))
        sentences = self.kinds.starts.searchsorted(firsts, "right") - 1
        return Spans(sentences, self.kinds.items[firsts], firsts, lasts)

    def strict_spans(self) -> Spans:
        """Find only the spans that the scheme allows, as seqeval's strict mode does."""
        kinds = np.where(self.ill_formed(), NO_KIND, self.kinds.items)
        return Marks(self.kinds.with_items(kinds), self.roles, self.scheme).spans

    def ill_formed(self) -> Flags:
        """Flag the tokens that are left out of the strict spans."""
        if self.scheme != "IOB1":
            return self.whole_spans(self.errors(self.scheme))
        # In IOB1, a B may only follow its own kind. A stray B also invalidates a B just before it.
        begins: Flags = self.roles == BEGIN
        stray = begins & ~self.follows_its_kind
        before_a_stray = begins & np.roll(stray & (self.kinds.positions > 0), -1)
        return stray | before_a_stray | self.whole_spans(self.foreign_to("IOB1"))

    def whole_spans(self, chosen: Flags) -> Flags:
        """Flag every token of each span that has a chosen token."""
        numbers = np.bincount(self.spans.firsts, minlength=len(chosen)).cumsum()
        return np.isin(numbers, numbers[chosen]) & self.marked

    def right_roles(self, scheme: str) -> Roles:
        """Return the roles with which a scheme would write these spans."""
        _, _, firsts, lasts = self.spans
        roles = self.marked * np.int8(INSIDE)
        roles[firsts], roles[lasts], roles[firsts[firsts == lasts]] = SCHEMES[scheme]
        touching = firsts[self.follows_its_kind[firsts]]
        if scheme in SEPARATORS:
            roles[touching if scheme == "IOB1" else touching - 1] = SEPARATORS[scheme]
        return roles

    def errors(self, scheme: str) -> Flags:
        """Flag the tokens whose role is not the one that a scheme would give them."""
        return np.not_equal(self.roles, self.right_roles(scheme))

    def foreign_to(self, scheme: str) -> Flags:
        """Flag the tokens whose role a scheme never uses, such as END in BIO."""
        used = [OUTSIDE, INSIDE, *SCHEMES[scheme], SEPARATORS.get(scheme, INSIDE)]
        return ~np.isin(self.roles, used)

    def roles_in(self, scheme: str) -> Roles:
        """Translate the roles into another scheme. An ill-formed span stays as it was written."""
        if scheme == self.scheme:
            return self.roles
        return np.where(self.ill_formed() & (scheme != BARE), self.roles, self.right_roles(scheme))


def marks_of(
    tags: Rows, parts: Collection[tuple[str, str]], kinds: Numbering, scheme: str | None, usual: str
) -> Marks:
    """Make marks from numbered tags. `parts` has the letter and the kind of each different tag.

    If no `scheme` is named, it is the one that the tags fit best. A tie goes to the `usual` one.
    """
    letters = [letter for letter, _ in parts]
    roles = np.array([ROLES.get(letter, INSIDE) for letter in letters], np.int8)
    numbers = kinds.of(kind for _, kind in parts)
    marks = Marks(tags.with_items(numbers[tags.items]), roles[tags.items], scheme or BARE)
    if not scheme and "" not in letters:
        with_ends = "BMES" if "M" in letters else "BIOES"
        if "L" in letters or "U" in letters:
            with_ends = "BILOU"
        schemes = [usual, "BIO", "IOB1", with_ends, "IOE2", "IOE1"]
        marks.scheme = min(schemes, key=lambda each: np.count_nonzero(marks.errors(each)))
    return marks


def schemes_named(typed: str | None) -> tuple[str | None, str | None]:
    """Return gold's scheme and the systems' scheme, from a text such as `BIO` or `BIO,IOB1`."""
    if typed is None:
        return None, None
    names = [OTHER_NAMES.get(name, name) for name in str(typed).upper().split(",", 1)]
    for name in names:
        require_one_of(name, SCHEMES, "scheme")
    return names[0], names[-1] if len(names) == 2 or names[0] == BARE else None
