"""Tag schemes: how the tokens' tags say where spans begin and end."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import require_one_of
from .rows import Flags, Integers, Numbering, Rows

NO_KIND = 0  # the number of the kind of an unmarked token

# A token is outside all spans, begins one, is inside one, ends one, or is a single-token span.
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
ROLES = {"O": OUTSIDE, "B": BEGIN, "E": END, "L": END, "S": SINGLE, "U": SINGLE}  # or else INSIDE
Roles = NDArray[np.int8]


class Scheme(NamedTuple):
    """The roles that a scheme gives to the ends of a span."""

    first: int
    last: int
    single: int
    between: int = INSIDE  # where two spans of one kind touch, this marks the side that it names


BARE = "bare"
SCHEMES = {
    "BIO": Scheme(BEGIN, INSIDE, BEGIN),
    "IOB1": Scheme(INSIDE, INSIDE, INSIDE, between=BEGIN),
    "BIOES": Scheme(BEGIN, END, SINGLE),
    "BILOU": Scheme(BEGIN, END, SINGLE),
    "BMES": Scheme(BEGIN, END, SINGLE),
    "IOE2": Scheme(INSIDE, END, END),
    "IOE1": Scheme(INSIDE, INSIDE, INSIDE, between=END),
    BARE: Scheme(INSIDE, INSIDE, INSIDE),
}
OTHER_NAMES = {"IOB2": "BIO", "IOBES": "BIOES", "BIOUL": "BILOU", "IOE": "IOE2", "BARE": BARE}


@dataclass(frozen=True)
class Spans:
    """Spans, each by its first and its last token, counted through the whole file."""

    firsts: Integers
    lasts: Integers

    def only(self, chosen: Flags) -> "Spans":
        return Spans(self.firsts[chosen], self.lasts[chosen])

    def count(self, chosen: Flags) -> Integers:
        """Count each span's chosen tokens."""
        before = np.concatenate([[0], np.cumsum(chosen)])
        counts: Integers = before[self.lasts + 1] - before[self.firsts]
        return counts

    def cover(self, size: int) -> Flags:
        """Flag the tokens that are in a span, in a file of `size` tokens."""
        steps = np.bincount(self.firsts, minlength=size + 1)
        steps -= np.bincount(self.lasts + 1, minlength=size + 1)
        return np.greater(np.cumsum(steps[:size]), 0)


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
    def kinds_used(self) -> list[int]:
        """The kinds of the marked tokens."""
        return np.flatnonzero(np.bincount(self.kinds.items[self.spans.firsts])).tolist()

    @cached_property
    def follows_its_kind(self) -> Flags:
        """For each token, whether the one before it has the same kind, in the same sentence."""
        same = np.equal(self.kinds.items, np.roll(self.kinds.items, 1))
        same[self.kinds.starts[self.kinds.lengths > 0]] = False
        return np.logical_and(same, self.marked)

    @cached_property
    def spans(self) -> Spans:
        """The spans, found leniently: every marked token is in one, however ill-formed."""
        opens = (self.roles == BEGIN) | (self.roles == SINGLE)
        closes = (self.roles == END) | (self.roles == SINGLE)
        continues = self.follows_its_kind & ~opens & ~np.roll(closes, 1)
        is_first = self.marked & ~continues
        is_last = self.marked & ~np.roll(continues, -1)
        return Spans(np.flatnonzero(is_first), np.flatnonzero(is_last))

    def strict_spans(self) -> Spans:
        """Find only the spans that the scheme allows, as seqeval's strict mode does."""
        if self.scheme == "IOB1":
            return self.strict_iob1()
        return self.spans.only(self.spans.count(self.slips(self.scheme)) == 0)

    def strict_iob1(self) -> Spans:
        """Keep the spans that IOB1 allows.

        B may only follow its kind. A stray B is in no span, and spoils a B just before it.
        """
        stray = (self.roles == BEGIN) & ~self.follows_its_kind
        before_a_stray = np.roll(stray & (self.kinds.positions > 0), -1)
        spoilt = (self.roles == BEGIN) & before_a_stray
        spans = Spans(self.spans.firsts + stray[self.spans.firsts], self.spans.lasts)
        is_foreign = self.spans.count(self.foreign_to("IOB1")) > 0
        return spans.only((spans.firsts <= spans.lasts) & ~spoilt[spans.lasts] & ~is_foreign)

    def right_roles(self, scheme: str) -> Roles:
        """Return the roles with which a scheme writes these spans."""
        first, last, single, between = SCHEMES[scheme]
        firsts, lasts = self.spans.firsts, self.spans.lasts
        roles = np.zeros_like(self.roles)
        roles[self.marked] = INSIDE
        roles[firsts], roles[lasts] = first, last
        roles[firsts[firsts == lasts]] = single
        touching = firsts[self.follows_its_kind[firsts]]
        if between != INSIDE:
            roles[touching if between == BEGIN else touching - 1] = between
        return roles

    def slips(self, scheme: str) -> Flags:
        """Flag the tokens whose role is not the one that a scheme would give them."""
        return np.not_equal(self.roles, self.right_roles(scheme))

    def foreign_to(self, scheme: str) -> Flags:
        """Flag the tokens whose role a scheme lacks, such as an end in BIO."""
        return ~np.isin(np.arange(5), [OUTSIDE, INSIDE, *SCHEMES[scheme]])[self.roles]

    def roles_in(self, scheme: str) -> Roles:
        """Translate the roles into another scheme. An ill-formed span stays as it was written."""
        if SCHEMES[scheme] == SCHEMES[self.scheme]:
            return self.roles
        is_well_formed = self.strict_spans().cover(len(self.roles)) | (scheme == BARE)
        return np.where(is_well_formed, self.right_roles(scheme), self.roles)

    def may_be_in(self, scheme: str) -> bool:
        """Tell whether these marks, which fit their own scheme best, could be errors in another."""
        is_other = scheme != self.scheme and BARE not in (scheme, self.scheme)
        return is_other and not self.foreign_to(scheme).any()

    def written_in(self, scheme: str) -> "Marks":
        """Return the same spans, well-formed in a scheme."""
        return replace(self, roles=self.right_roles(scheme), scheme=scheme)


def marks_of(
    tags: Rows,
    parts: Collection[tuple[str, str]],
    kinds: Numbering[str],
    scheme: str | None,
    usual: str,
) -> Marks:
    """Make marks from numbered tags, and the letter and the kind of each different tag.

    Unless `scheme` is named, it is the one that the tags fit best. A tie goes to the `usual` one.
    """
    letters = [letter for letter, _ in parts]
    roles = np.array([ROLES.get(letter, INSIDE) for letter in letters], np.int8)
    numbers = kinds.of(kind for _, kind in parts)
    marks = Marks(tags.with_items(numbers[tags.items]), roles[tags.items], scheme or BARE)
    if not scheme and "" not in letters:
        with_ends = "BILOU" if {"L", "U"} & {*letters} else "BMES" if "M" in letters else "BIOES"
        marks.scheme = usual
        if marks.slips(marks.scheme).any():
            schemes = [marks.scheme, "BIO", "IOB1", with_ends, "IOE2", "IOE1"]
            marks.scheme = min(schemes, key=lambda each: np.count_nonzero(marks.slips(each)))
    return marks


def schemes_named(typed: str | None) -> tuple[str | None, str | None]:
    """Return gold's scheme and the systems', from a text such as `BIO` or `BIO,IOB1`."""
    if typed is None:
        return None, None
    names = [OTHER_NAMES.get(name, name) for name in str(typed).upper().split(",", 1)]
    for name in names:
        require_one_of(name, SCHEMES, "scheme")
    return names[0], names[-1] if len(names) == 2 or names[0] == BARE else None
