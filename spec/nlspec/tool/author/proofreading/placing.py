"""Working out which fact each number in prose stands for, from its value and nearby words."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from nlspec.tool.core.documents import Line

from .facts import Fact, Values, fact_at
from .spots import Spot, format_like, name_of, number_of, number_spot, places_after_point, rounds_to
from .words import MEASURES, PREDICTORS, Paragraph, Surroundings

FIGURE = re.compile(r"(?<![\w.,])(?:(?<![\w)])[+−-])?\d(?:[\w.,]*\w)?%?")
# Numbers that name something, and are no figure of the study.
NO_FIGURE = re.compile(
    r"^[\s#>*]*\d{1,2}(\.\d{1,2})*[.)]\s|^#+ \d[\d.]*"  # of an item or a heading
    r"|\b\d+-[^\W\d]|[^\W\d]-\d+\b|\b\d+(st|nd|rd|th|D)\b"  # 2-gram, ROUGE-1, 3rd
    r"|\b(lessons?|chapters?|sections?|parts?|steps?|tables?|figures?|exercises?|pages?|python)"
    r" \d{1,3}(\.\d{1,2})?\b(?![.,]\d)( (and|to) \d+)?"
    r"|\bnote \d+\b(?![.,]\d)|\bn ?= ?\d\b|\+ \d+ filler|\w+://\S+|\[\^?\d+\]",
    re.IGNORECASE,
)
OPENS_A_PARAGRAPH = re.compile(r"\s*([•*#|-]|\d+[.)] )")
ABSENT = -0.3  # what a topic counts that the paragraph never brings up


@dataclass(frozen=True, eq=False)
class NumberInProse:
    """A number in a sentence, with the topics around it."""

    line: Line
    start: int
    printed: str
    words: Surroundings

    @cached_property
    def number(self) -> Decimal | None:
        return number_of(self.printed)


def paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """Group lines into paragraphs. An item of a list starts a new one."""
    lines_so_far: list[Line] = []
    for line in lines:
        if lines_so_far and (not line.text.strip() or OPENS_A_PARAGRAPH.match(line.text)):
            yield lines_so_far
            lines_so_far = []
        lines_so_far.append(line)
    yield lines_so_far


def figures_in(
    lines: list[Line], taken: list[Spot], labels: tuple[str, ...]
) -> Iterator[NumberInProse]:
    """Yield every number that is not part of a spot already."""
    spans: dict[Line, list[tuple[int, int]]] = {}
    for spot in taken:
        spans.setdefault(spot.line, []).append((spot.start, spot.end))
    for own in paragraphs(lines):
        paragraph, offset = Paragraph(" ".join(line.text for line in own), labels), 0
        for line in own:
            passed_over = spans.get(line, []) + [m.span() for m in NO_FIGURE.finditer(line.text)]
            for found in FIGURE.finditer(line.text):
                if not any(
                    start < found.end() and found.start() < end for start, end in passed_over
                ):
                    words = paragraph.around(offset + found.start())
                    yield NumberInProse(line, found.start(), found[0], words)
            offset += len(line.text) + 1


def is_a_lead(fact: Fact) -> bool:
    """Tell whether a fact is a margin that stands in no table.

    Those need plain words, being so many.
    """
    return fact.path[0] == "margin"


def could_be_meant(fact: Fact, words: Surroundings) -> bool:
    """Tell whether the words allow a fact, and do not plainly speak of something else."""
    if fact.category == "count":
        return words.sentence.issuperset(fact.topics)
    if fact.category == "setting":
        return words.sentence.issuperset(fact.measures)
    if fact.category == "margin" and "margin" not in (
        words.clause if is_a_lead(fact) else words.sentence
    ):
        return False
    measures = words.clause & MEASURES
    if "overlap" in fact.measures and "recall" in measures:  # lesson 2's overlap is a recall
        measures.add("overlap")
    if fact.measures and measures and measures.isdisjoint(fact.measures):
        return False
    own = PREDICTORS.keys() & fact.subjects
    in_clause, in_sentence = PREDICTORS.keys() & words.clause, PREDICTORS.keys() & words.sentence
    if own and in_clause and own.isdisjoint(in_clause):
        return False
    return not (own and in_sentence and own.isdisjoint(words.nearness))


def is_named_outright(fact: Fact, words: Surroundings) -> bool:
    """Tell whether a fact's metric is in the number's clause, and its subject in the sentence."""
    return words.clause.issuperset(fact.measures) and words.sentence.issuperset(fact.subjects)


def has_the_value(figure: NumberInProse, fact: Fact, value: float) -> bool:
    """Tell whether a number is a fact's value.

    With fewer digits than usual, the words must name it.
    """
    number = figure.number
    if number is None:
        return False
    if fact.category in ("count", "setting"):
        is_whole = places_after_point(number) == 0
        return float(number) == value and is_whole == (fact.category == "count")
    if fact.category == "margin" and round(value, 10) < 0:
        return False
    if places_after_point(number) >= fact.digits:
        return rounds_to(value, number)
    is_close = rounds_to(value, number) if places_after_point(number) else number == value
    is_a_count = figure.line.text.startswith("/", figure.start + len(figure.printed))
    return is_close and is_named_outright(fact, figure.words) and not is_a_count


def is_nearly(figure: NumberInProse, fact: Fact, value: float) -> bool:
    """Tell whether a number is off by less than ten in its last digit."""
    number = figure.number
    if number is None or fact.category not in ("score", "margin") or value < 0:
        return False
    has_the_digits = places_after_point(number) == fact.digits
    return has_the_digits and abs(float(number) - value) < 9.5 * 10.0**-fact.digits


def is_a_slip_for(figure: NumberInProse, fact: Fact, value: float) -> bool:
    """Tell whether a number is a typing slip for the value: one character is wrong, left out or
    added, or two are swapped.
    """
    if (fact.category == "count" and value < 100) or value < 0:
        return False
    printed = figure.printed.lstrip("+")
    right = f"{value:.{fact.digits}f}"
    if fact.category == "setting":
        right = format_like(printed, value, exactly=True)
    if fact.category == "count":
        printed = printed.replace(",", "")
    if len(printed) != len(right):
        longer, shorter = sorted((printed, right), key=len, reverse=True)
        return any(longer[:i] + longer[i + 1 :] == shorter for i in range(len(longer)))
    differing = [i for i in range(len(right)) if printed[i] != right[i]]
    swapped = len(differing) == 2 and sorted(printed) == sorted(right)
    return len(differing) == 1 or swapped


def is_told_by_words(figure: NumberInProse, fact: Fact, value: float) -> bool:
    """Tell whether the words name a score outright, however far off its number is."""
    number = figure.number
    has_the_digits = number is not None and places_after_point(number) == fact.digits == 4
    return has_the_digits and fact.category == "score" and is_named_outright(fact, figure.words)


def weight(fact: Fact, words: Surroundings) -> float:
    """Score how near a fact's topics are to a number."""
    return sum(words.nearness.get(topic, ABSENT) for topic in fact.topics)


Test = Callable[[NumberInProse, Fact, float], bool]
# In the order in which they are tried. The less a value says, the more clearly the words must.
TESTS: dict[Test, float] = {
    has_the_value: 0.02,
    is_nearly: 0.2,
    is_a_slip_for: 0.5,
    is_told_by_words: 0.5,
}


class Placer:
    """Matches numbers to facts.

    The lesson may have been written for any of the editions. `right` is the one wanted.
    """

    def __init__(self, figures: list[NumberInProse], editions: list[Values], right: Values) -> None:
        self.right = right
        self.candidates: dict[NumberInProse, list[Fact]] = {}  # the facts that its words allow
        paths = dict.fromkeys(path for edition in editions for path in edition)
        self.facts = [fact for path in paths if (fact := fact_at(path))]

        def fit(edition: Values) -> int:
            return sum(bool(self.fitting(each, edition, has_the_value)) for each in figures)

        self.editions = sorted(editions, key=fit, reverse=True)

    def fitting(self, figure: NumberInProse, edition: Values, test: Test) -> list[Fact]:
        """List the facts that the words allow, and whose value in an edition passes a test."""
        if figure not in self.candidates:
            self.candidates[figure] = [f for f in self.facts if could_be_meant(f, figure.words)]
        return [
            fact
            for fact in self.candidates[figure]
            if fact.path in edition and test(figure, fact, edition[fact.path])
        ]

    def spot(self, figure: NumberInProse) -> Spot:
        """Match a number to a fact by the strictest test that any fact passes."""
        for test, margin in TESTS.items():
            for edition in self.editions:
                if facts := self.fitting(figure, edition, test):
                    return self.chosen(figure, facts, margin)
        doubt = "nothing tells which figure of the study it is, if any"
        return Spot(figure.line, figure.start, figure.printed, None, doubt)

    def chosen(self, figure: NumberInProse, facts: list[Fact], margin: float) -> Spot:
        """Choose the fact that the words fit best.

        If several fit alike and differ, report the doubt.
        """
        facts.sort(key=lambda fact: -weight(fact, figure.words))
        least = weight(facts[0], figure.words) - margin
        at = figure.line, figure.start, figure.printed
        readings: dict[str | None, Spot] = {}
        for fact in facts:
            if weight(fact, figure.words) >= least:
                spot = number_spot(*at, fact.path, self.right)
                readings.setdefault(spot.expected, spot)
        if len(readings) > 1:
            choices = [f"{spot.expected} ({spot.about})" for spot in readings.values()]
            return Spot(*at, None, f"it is ambiguous: {' or '.join(choices[:3])}")
        [spot] = readings.values()
        if facts[0].category == "margin" and (spot.expected or "").startswith("-"):
            return Spot(*at, None, f"the lead has turned: {name_of(spot.path)} is {spot.expected}")
        return spot
