"""Tags as spans. A prefix says where in its span a token stands, and the rest is the kind."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .reading.records import BadData
from .reading.tagged import Tagged
from .rows import Flags, Integers, Numbering, Rows

UNMARKED = ("O", "o", "none")
NO_KIND = 0  # the number of the kind of an unmarked token
BARE = "bare labels"

# A token is outside all spans, begins one, is inside one, ends one, or is a single-token span.
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
ROLES = {"B": BEGIN, "I": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
PREFIXED = re.compile(r"([BIELSU])[-_](.+)", re.IGNORECASE)
WITH_ENDS = ("BIOES", "BILOU")


@dataclass(frozen=True)
class Spans:
    """Spans, each by its first and its last token, counted through the whole file."""

    firsts: Integers
    lasts: Integers


@dataclass(frozen=True)
class Marks:
    """The kind and the role of each token."""

    kinds: Rows
    roles: Integers

    @cached_property
    def marked(self) -> Flags:
        return np.not_equal(self.kinds.items, NO_KIND)

    @cached_property
    def follows_its_kind(self) -> Flags:
        """For each token, whether the one before it has the same kind, in the same sentence."""
        same = np.equal(self.kinds.items, np.roll(self.kinds.items, 1))
        return np.logical_and(same, self.marked & (self.kinds.positions > 0))

    def spans(self) -> Spans:
        """Find the spans leniently: every marked token is in one, however ill-formed."""
        opens = np.isin(self.roles, (BEGIN, SINGLE))
        closes = np.isin(self.roles, (END, SINGLE))
        continues = self.follows_its_kind & ~opens & ~np.roll(closes, 1)
        is_first = self.marked & ~continues
        is_last = self.marked & ~np.roll(continues, -1)
        return Spans(np.flatnonzero(is_first), np.flatnonzero(is_last))

    def strict_spans(self, scheme: str) -> Spans:
        """Find only the spans that the scheme allows, as seqeval's strict mode does."""
        spans = self.spans()
        if scheme == "IOB1":
            return self.strict_iob1(spans)
        opening, closing = self.roles[spans.firsts], self.roles[spans.lasts]
        if scheme in WITH_ENDS:
            allowed = (opening == SINGLE) | ((opening == BEGIN) & (closing == END))
        else:
            allowed = (opening == BEGIN) | (scheme == BARE)
        return Spans(spans.firsts[allowed], spans.lasts[allowed])

    def strict_iob1(self, spans: Spans) -> Spans:
        """Keep the spans that IOB1 allows.

        B may only follow its kind. A stray B is in no span, and spoils a B just before it.
        """
        stray = (self.roles == BEGIN) & ~self.follows_its_kind
        before_a_stray = np.roll(stray & (self.kinds.positions > 0), -1)
        spoilt = (self.roles == BEGIN) & before_a_stray
        firsts = spans.firsts + stray[spans.firsts]
        allowed = (firsts <= spans.lasts) & ~spoilt[spans.lasts]
        return Spans(firsts[allowed], spans.lasts[allowed])

    def written_in(self, scheme: str) -> "Marks":
        """Return the same spans, with the roles that another scheme gives their tokens."""
        spans = self.spans()
        roles = np.where(self.marked, INSIDE, OUTSIDE)
        if scheme == "IOB1":
            roles[spans.firsts[self.follows_its_kind[spans.firsts]]] = BEGIN
        elif scheme != BARE:
            roles[spans.firsts] = BEGIN
        if scheme in WITH_ENDS:
            roles[spans.lasts] = np.where(spans.firsts == spans.lasts, SINGLE, END)
        return Marks(self.kinds, roles)


def has_prefixes(tagged: Tagged) -> bool:
    """Tell whether a file's tags have prefixes.

    Most tags or most marks decide, so that a bare label such as `E-mail` stays whole.
    """
    counts = dict(zip(tagged.tags.names, np.bincount(tagged.tags.rows.items), strict=False))
    marks = {tag: count for tag, count in counts.items() if tag not in UNMARKED}
    if "B" in marks and marks.keys() <= set(ROLES):  # spans of one kind, which has no name
        return True
    prefixed = [count for tag, count in marks.items() if PREFIXED.fullmatch(tag)]
    return bool(2 * len(prefixed) > len(marks) or 2 * sum(prefixed) > sum(marks.values()))


def marks_and_scheme(tagged: Tagged, kind_numbers: Numbering[str]) -> tuple[Marks, str]:
    """Split each tag into its kind and its role, and detect the scheme."""
    tags = tagged.tags
    with_prefixes = has_prefixes(tagged)
    kinds, roles, prefixes = [], [], set()
    for number, tag in enumerate(tags.names):
        if tag in UNMARKED:
            kind, role = NO_KIND, OUTSIDE
        elif not with_prefixes:
            kind, role = kind_numbers[tag], INSIDE
        elif parts := PREFIXED.fullmatch(f"{tag}-span" if tag in ROLES else tag):
            kind, role = kind_numbers[parts[2]], ROLES[parts[1].upper()]
            prefixes.add(parts[1].upper())
        else:
            location = tagged.at(int(np.argmax(tags.rows.items == number)))
            raise BadData(
                f"{location}: {tag[:60]!r} is no tag. The others are O, or a kind after B-, I-, "
                "E-, S-, L- or U-. Is a column missing on that line?"
            )
        kinds.append(kind)
        roles.append(role)
    items = tags.rows.items
    marks = Marks(Rows(np.array(kinds)[items], tags.rows.lengths), np.array(roles)[items])
    return marks, scheme_of(marks, prefixes)


def scheme_of(marks: Marks, prefixes: set[str]) -> str:
    """Name the scheme from the prefixes that occur, and from how spans open."""
    if not prefixes:
        return BARE
    if prefixes & {"L", "U"}:
        return "BILOU"
    if prefixes & {"E", "S"}:
        return "BIOES"
    openings = marks.roles[marks.marked & ~marks.follows_its_kind]
    return "IOB1" if np.sum(openings == INSIDE) > np.sum(openings == BEGIN) else "BIO"
