"""The right labels of a note, and the tables that are learned from the training notes alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from .counting import commonest
from .fiction import NONE, Fiction, Settings, checked
from .notes import Blind, Note
from .refusals import paired
from .text import tokenize

Row = list[str]  # a label for each token of one note
Rates = dict[str, float]
Votes = dict[str, Counter[str]]


def spread(phrases: Blind, labels: list[str]) -> Row:
    """Give each token the label of its phrase."""
    return [label for phrase, label in paired(phrases, labels) for _ in tokenize(phrase)]


def gold_labels(fiction: Settings, note: Note) -> Row:
    """Gold marks what the summary keeps, so both lessons ask the same question."""
    fiction, kind, phrases = checked(fiction), note["kind"], note["phrases"]
    fiction.require_kind(kind)
    return spread(phrases, [kind if fiction.kind_of.get(p) == kind else NONE for p in phrases])


def rates(occurrences: Iterable[tuple[str, bool]]) -> Rates:
    """For each item, the share of its occurrences in which it mattered."""
    counts = Counter(occurrences)
    return {x: counts[x, True] / (counts[x, True] + counts[x, False]) for x, _ in counts}


def phrase_rates(fiction: Fiction, train: list[Note]) -> Rates:
    """How often a phrase stands in a note of its own kind."""
    return rates(
        (phrase, fiction.kind_of.get(phrase) == note["kind"])
        for note in train
        for phrase in note["phrases"]
    )


def word_rates(fiction: Fiction, train: list[Note]) -> Rates:
    """How often gold marks a word."""
    return rates(
        (word, label != NONE)
        for note in train
        for word, label in paired(tokenize(note["text"]), gold_labels(fiction, note))
    )


def trusted(learned: Rates, item: str, threshold: float) -> bool:
    """Strictly above the threshold. What training never showed has rate 0."""
    return learned.get(item, 0) > threshold


def count_votes(fiction: Fiction, train: list[Note]) -> Votes:
    """For each event phrase, the kinds of the notes in which it stood."""
    votes: Votes = defaultdict(Counter)
    for note in train:
        for phrase in note["phrases"]:
            if phrase in fiction.kind_of:
                votes[phrase][note["kind"]] += 1
    return votes


def tally(votes: Votes, phrases: Blind) -> dict[str, int]:
    """The votes of a note's phrases added up, with the kinds in the order in which they are met."""
    sums: dict[str, int] = {}
    for phrase in phrases:
        for kind, count in votes.get(phrase, {}).items():
            sums[kind] = sums.get(kind, 0) + count
    return sums


def voted_kind(votes: Votes, phrases: Blind, fallback: str) -> str:
    sums = tally(votes, phrases)
    return commonest(sums) if sums else fallback


def majority_kind(fiction: Fiction, train: list[Note]) -> str:
    """The most frequent kind. A tie goes to the earlier kind in the fiction."""
    counts = Counter(note["kind"] for note in train)
    return commonest({kind: counts[kind] for kind in fiction.kinds})
