"""Which fact a number in prose seems to stand for, by its value and the words around it.

This is a guess, where a pin is exact. So a correction is certain only if it has one reading.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from .facts import Fact, Values, fact_at
from .rankings import guessed_spot
from .sentences import Sentence, Slot
from .spots import Spot, format_like, number_spot, one_of, places_after_point, rounds_to
from .words import MEASURES, PREDICTORS, Surroundings

UNKNOWN = "nothing tells which figure of the study it is, if any"


def could_be_meant(fact: Fact, words: Surroundings) -> bool:
    """Tell whether the words allow a fact, and do not plainly speak of something else."""
    if fact.category == "count":
        return words.sentence.issuperset(fact.topics)
    if fact.category == "setting":
        return words.sentence.issuperset(fact.measures)
    is_in_no_table = fact.path[0] == "margin"  # those need plain words, being so many
    if fact.category == "margin" and "margin" not in (
        words.clause if is_in_no_table else words.sentence
    ):
        return False
    measures = words.clause & MEASURES
    if fact.measures and measures and measures.isdisjoint(fact.measures):
        return False
    own = PREDICTORS.keys() & fact.subjects
    in_clause, in_sentence = PREDICTORS.keys() & words.clause, PREDICTORS.keys() & words.sentence
    if own and in_clause and own.isdisjoint(in_clause):
        return False
    return not (own and in_sentence and own.isdisjoint(words.paragraph))


def is_named_outright(fact: Fact, words: Surroundings) -> bool:
    """Tell whether a fact's metric is in the number's clause, and its subject in the sentence."""
    return words.clause.issuperset(fact.measures) and words.sentence.issuperset(fact.subjects)


def is_named(fact: Fact, words: Surroundings) -> bool:
    """Tell whether the sentence names all that a fact is about."""
    return words.sentence.issuperset(fact.topics)


def best_named(facts: list[Fact], words: Surroundings) -> list[Fact]:
    """Keep the facts that are named most closely, or none if the paragraph names none."""
    clause, sentence, paragraph = words.clause, words.sentence, words.paragraph
    for of_measures, of_subjects in (
        (clause, clause),
        (clause, sentence & PREDICTORS.keys()),
        (clause, paragraph),
        (paragraph, paragraph),
    ):
        named = [
            x for x in facts if of_measures >= set(x.measures) and of_subjects >= set(x.subjects)
        ]
        if named:
            return named
    return []


def has_the_value(slot: Slot, fact: Fact, value: float) -> bool:
    """Tell whether a number is a fact's value. With few digits, the words must name it."""
    number = slot.number
    if number is None:
        return False
    if fact.category in ("count", "setting"):
        is_whole = places_after_point(number) == 0
        return float(number) == value and is_whole == (fact.category == "count")
    if (fact.path[0] == "margin" and round(value, 10) <= 0) or not rounds_to(value, number):
        return False
    return places_after_point(number) >= fact.digits or is_named_outright(fact, slot.words)


def is_a_slip_for(slot: Slot, fact: Fact, value: float) -> bool:
    """Tell whether one character of a value is wrong, left out or added, or two are swapped."""
    if (fact.category == "count" and value < 100) or value < 0:
        return False
    printed = slot.printed.lstrip("+")
    right = f"{value:.{fact.digits}f}"
    if fact.category == "setting":
        right = format_like(printed, value, None)
    if fact.category == "count":
        printed = printed.replace(",", "")
    if len(printed) != len(right):
        longer, shorter = sorted((printed[:30], right), key=len, reverse=True)
        return any(longer[:i] + longer[i + 1 :] == shorter for i in range(len(longer)))
    differing = [i for i in range(len(right)) if printed[i] != right[i]]
    swapped = len(differing) == 2 and sorted(printed) == sorted(right)
    return len(differing) == 1 or swapped


def is_told_by_words(slot: Slot, fact: Fact, value: float) -> bool:
    """Tell whether a clause names the score of the sentence's one procedure or system."""
    words = slot.words
    has_the_digits = slot.number is not None and places_after_point(slot.number) == fact.digits == 4
    is_plain = words.clause.isdisjoint(("margin", "baseline", "best", "filler"))
    is_its_own = PREDICTORS.keys() & words.sentence == set(fact.subjects) != set()
    return has_the_digits and is_plain and is_its_own and is_named_outright(fact, words)


Test = Callable[[Slot, Fact, float], bool]


class Placer:
    """Matches numbers to facts.

    The lesson may have been written for any of the editions. `right` is the one wanted.
    """

    def __init__(self, slots: list[Slot], editions: list[Values], right: Values) -> None:
        self.right = right
        self.allowed: dict[Slot, list[Fact]] = {}  # the facts that its words allow
        paths = dict.fromkeys(path for edition in editions for path in edition)
        self.facts = [fact for path in paths if (fact := fact_at(path))]

        def fit(edition: Values) -> int:
            return sum(bool(self.fitting(each, edition, has_the_value)) for each in slots)

        different = [each for n, each in enumerate(editions) if each not in editions[:n]]
        self.editions = sorted(different, key=fit, reverse=True)

    def fitting(self, slot: Slot, edition: Values, test: Test) -> list[Fact]:
        """List the facts that the words allow and whose value passes a test."""
        if slot not in self.allowed:
            self.allowed[slot] = [fact for fact in self.facts if could_be_meant(fact, slot.words)]
        return [
            fact
            for fact in self.allowed[slot]
            if fact.path in edition and test(slot, fact, edition[fact.path])
        ]

    def spots(self, sentence: Sentence) -> list[Spot]:
        """Guess which figure each number and ranking of a sentence is."""
        in_clause = Counter(slot.words.clause_number for slot in sentence.slots)
        return [
            guessed_spot(slot, sentence, self.editions[0], self.right)
            if slot.is_ranking
            else self.spot(slot, is_alone=in_clause[slot.words.clause_number] == 1)
            for slot in sentence.slots
        ]

    def spot(self, slot: Slot, is_alone: bool) -> Spot:
        """Match a number to a fact: by its value, or else by a slip, or else by the words.

        The words alone tell only a number that `is_alone` in its clause.
        """
        for edition in self.editions:
            if facts := self.fitting(slot, edition, has_the_value):
                return self.by_value(slot, facts, is_own_edition=edition is self.editions[0])
        if "supposed" in slot.words.sentence:
            return slot.listed(UNKNOWN)
        spot = self.by_a_slip(slot)
        if not spot and is_alone and (facts := self.fitting(slot, self.right, is_told_by_words)):
            spot = replace(self.as_one(slot, facts), is_certain=False)
        return spot if spot and not spot.agrees else slot.listed(UNKNOWN)

    def by_value(self, slot: Slot, facts: list[Fact], is_own_edition: bool) -> Spot:
        """Compare a number with all facts that have its value, and that the words fit best."""
        named = best_named(facts, slot.words)
        of_its_subject = [fact for fact in facts if slot.words.sentence >= set(fact.subjects)]
        is_certain = is_own_edition and "supposed" not in slot.words.sentence
        return replace(self.as_one(slot, named or of_its_subject or facts), is_certain=is_certain)

    def by_a_slip(self, slot: Slot) -> Spot | None:
        """Take a number for a typing slip, unless it is some other true figure.

        That is certain only if it is one slip from a single value, which its sentence names.
        """
        own = self.editions[0]
        is_another = any(has_the_value(slot, x, own[x.path]) for x in self.facts if x.path in own)
        facts = [] if is_another else self.fitting(slot, own, is_a_slip_for)
        if not facts:
            return None
        named = [fact for fact in facts if is_named(fact, slot.words)]
        is_certain = bool(self.as_one(slot, facts).expected and named)
        return replace(self.as_one(slot, named or facts), is_certain=is_certain)

    def as_one(self, slot: Slot, facts: list[Fact]) -> Spot:
        at = slot.line, slot.start, slot.printed
        return one_of([number_spot(*at, fact.path, self.right) for fact in facts])
