"""Prose as sentences, each with its numbers and rankings. Emphasis and wrapping hide nothing."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise

from nlspec.tool.core.lines import Line

from .spots import Spot, number_of
from .words import PREDICTORS, Surroundings, Topics

EMPHASIS = re.compile(r"[*`$~]|(?<![^\W_])_|_(?![^\W_])|</?(b|i|u|em|strong|code|mark)>")
FIGURE = re.compile(r"(?<![\w.,])(?:(?<![\w)%])[+−-])?\.?\d(?:[\w.,]*\w)?%?")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
# Numbers that name something, and are no figure of the study. None has a point or comma beside it.
NO_FIGURE = re.compile(
    r"^[\s#>]*\d{1,2}[.)]\s|^\s*#+ \d{1,2}(\.\d)*\.?\s"  # of an item or a heading
    r"|\b[a-z]+://\S+|\]\([^()\s]*\)|\[\^?\d{1,3}\]|\b0x[\da-f]+"  # links, footnotes, addresses
    r"|((?<![\d.,])\b\d-[^\W\d]|[^\W\d]-\d{1,2}|\b[^\W\d_]+\d\w*|\b\d+(st|nd|rd|th|D)\b"  # 2-gram
    r"|\b(lessons?|chapters?|parts?|steps?|tables?|figures?|exercises?|pages?) +\d{1,2}"
    r"( (and|to) \d{1,2})?|\b(chapters?|sections?|python) +\d{1,2}(\.\d{1,2})*"
    r"|\bnote +\d+|\bn ?= ?\d)(?![.,]?\d)",
    re.IGNORECASE,
)
NAME_OF = {each.title: name for name, each in PREDICTORS.items()} | {n: n for n in PREDICTORS}
NAME = "|".join(re.escape(x).replace(r"\ ", " +") for x in sorted(NAME_OF, key=len, reverse=True))
RANKING = re.compile(rf"\b(?:{NAME})(?: +[>=][ >]* (?:{NAME})){{2,}}\b")
BULLET = re.compile(r"\s*([•*+-] |#+ |\|)")
ITEM = re.compile(r"\s*\d{1,2}[.)] ")
SLOT = "#"  # stands for a number or a ranking, in the words of a sentence

Span = tuple[Line, int, int]


def without_emphasis(line: Line) -> Line:
    """Put spaces for the marks of emphasis, so that all else stays where it is."""
    bullet = line.text.index("*") + 1 if line.text.lstrip().startswith("* ") else 0
    text = EMPHASIS.sub(lambda mark: " " * len(mark[0]), line.text[bullet:])
    return line._replace(text=line.text[:bullet] + text)


@dataclass(frozen=True, eq=False)
class Slot:
    """A number or a ranking in a sentence, with the topics around it."""

    line: Line
    start: int
    printed: str
    until: tuple[Line, int]
    words: Surroundings
    is_ranking: bool

    @cached_property
    def number(self) -> Decimal | None:
        return number_of(self.printed)

    def listed(self, why: str) -> Spot:
        """Make the spot of a slot that only the author can judge."""
        is_figure = not self.is_ranking
        return Spot(self.line, self.start, self.printed, None, why, (), is_figure, until=self.until)


@dataclass(eq=False)
class Sentence:
    """A sentence, whose `text` has SLOT for each of its slots."""

    line: Line  # on which it starts
    start: int
    text: str
    slots: list[Slot]
    beside: str = field(default="", repr=False)  # its text with the sentence before, or else after
    before: "Sentence | None" = field(default=None, repr=False)  # in the same paragraph


def paragraphs(lines: list[Line], apart: set[Line]) -> Iterator[list[Line]]:
    """Group lines into paragraphs. An item starts a new one, and the lines `apart` stand alone."""
    own: list[Line] = []
    for line in lines:
        before = own[-1].text.strip() if own else ""
        is_item = ITEM.match(line.text) and (
            (own and ITEM.match(own[0].text)) or before[-1:] in ".:"
        )
        ends = before.startswith("#") or (own and own[-1] in apart)
        if own and (
            ends or is_item or line in apart or BULLET.match(line.text) or not line.text.strip()
        ):
            yield own
            own = []
        if line.text.strip():
            own.append(line)
    if own:
        yield own


class Paragraph:
    """Some lines as one text. What is `taken` in them is blanked out."""

    def __init__(
        self, lines: list[Line], taken: dict[Line, list[Span]], labels: tuple[str, ...]
    ) -> None:
        self.lines, self.labels = lines, labels
        self.offsets = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
        self.text = " ".join(
            blanked(line.text, (x[1:] for x in taken.get(line, []))) for line in lines
        )
        self.no_figures = [found.span() for found in NO_FIGURE.finditer(self.text)]

    def place(self, position: int) -> tuple[Line, int]:
        """Return the line and the column of a position in the text."""
        index = bisect(self.offsets, position) - 1
        return self.lines[index], position - self.offsets[index]

    def no_figure_spans(self) -> Iterator[Span]:
        """Yield the digits that are known to be no figure."""
        for start, end in self.no_figures:
            for digits in DIGITS.finditer(self.text, start, end):
                line, column = self.place(digits.start())
                yield line, column, column + len(digits[0])

    def slot_matches(self) -> list[re.Match[str]]:
        """Find the rankings and the numbers, and then any digits that are left."""
        text, found = blanked(self.text, self.no_figures), []
        for pattern in (RANKING, FIGURE, DIGITS):
            matches = list(pattern.finditer(text))
            text = blanked(text, (match.span() for match in matches))
            found += matches
        return sorted(found, key=re.Match.start)

    def sentences(self) -> list[Sentence]:
        topics = Topics(self.text, self.labels)
        ends = sorted({*topics.sentence_ends, len(self.text)})
        matches: list[list[re.Match[str]]] = [[] for _ in ends]
        for match in self.slot_matches():
            matches[bisect(ends, match.start())].append(match)
        found = [
            self.sentence(start, end, own, topics)
            for (start, end), own in zip(pairwise([0, *ends]), matches, strict=True)
        ]
        for one, other in pairwise(found):
            other.before = one
            other.beside = f"{one.text.replace(SLOT, '…')} {other.text}"
            one.beside = one.beside or f"{one.text} {other.text.replace(SLOT, '…')}"
        return found

    def sentence(
        self, start: int, end: int, matches: list[re.Match[str]], topics: Topics
    ) -> Sentence:
        """Make the sentence between two positions."""
        slots = []
        for match in matches:
            printed, words = " ".join(match[0].split()), topics.around(match.start())
            until = self.place(match.end())
            slots.append(
                Slot(*self.place(match.start()), printed, until, words, match.re is RANKING)
            )
        edges = [start, *(edge for match in matches for edge in match.span()), end]
        pieces = [
            self.text[a:b].replace(SLOT, " ") for a, b in zip(edges[::2], edges[1::2], strict=True)
        ]
        text = re.sub(r" (?=[.,;:?!)])", "", " ".join(SLOT.join(pieces).split())).lstrip("•*+-> ")
        return Sentence(*self.place(start), text, slots)


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Put spaces for some parts of a text."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * len(characters[start:end])
    return "".join(characters)


def to_reword(sentence: Sentence, words: str, why: str, is_doubt: bool = False) -> Spot:
    """List some words of a sentence, at the line on which it starts."""
    nowhere = sentence.line, sentence.start
    return Spot(*nowhere, words, None, why, is_figure=False, until=nowhere, is_doubt=is_doubt)
