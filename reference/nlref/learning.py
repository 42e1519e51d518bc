"""The gold labels of a note, and the tables that are learned from the training notes alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from .counting import commonest
from .fiction import Fiction, Settings
from .guards import checked_phrases
from .text import tokenize
from .validity import checked
from .values import NONE, BlindNote, KindName, Label, Note, Phrase, Row

Rates = dict[str, float]  # by phrase, or by word
Votes = dict[Phrase, Counter[KindName]]
Answer = TypeVar("Answer")


@dataclass
class Predictor(Generic[Answer]):
    """A procedure or a system. It may learn from the training notes, and then sees blind notes."""

    title: str
    predict: Callable[[Fiction, list[Note], list[BlindNote]], list[Answer]]


def spread(phrases: list[Phrase], labels: list[Label]) -> Row:
    """Give each token the label of its phrase."""
    row = []
    for phrase, label in zip(phrases, labels, strict=True):
        row += [label] * len(tokenize(phrase))
    return row


def gold_labels(fiction: Fiction | Settings, note: Note) -> Row:
    """Gold marks what the summary keeps, so both lessons ask the same question."""
    fiction = checked(fiction)
    phrases = checked_phrases(fiction, note)
    kind = note["kind"]
    labels = [kind if fiction.kind_of.get(phrase) == kind else NONE for phrase in phrases]
    return spread(phrases, labels)


def rates(occurrences: Iterable[tuple[str, bool]]) -> Rates:
    """For each item, the share of its occurrences that are paired with True."""
    counts = Counter(occurrences)
    learned = {}
    for item, _ in counts:
        mattered = counts[item, True]
        did_not = counts[item, False]
        learned[item] = mattered / (mattered + did_not)
    return learned


def phrase_rates(fiction: Fiction, train: list[Note]) -> Rates:
    """For each phrase, the share of its occurrences that are in a note of its own kind."""
    occurrences = []
    for note in train:
        for phrase in note["phrases"]:
            occurrences.append((phrase, fiction.kind_of.get(phrase) == note["kind"]))
    return rates(occurrences)


def word_rates(fiction: Fiction, train: list[Note]) -> Rates:
    """For each word, the share of its occurrences that gold marks."""
    occurrences = []
    for note in train:
        words = tokenize(note["text"])
        for word, label in zip(words, gold_labels(fiction, note), strict=True):
            occurrences.append((word, label != NONE))
    return rates(occurrences)


def trusted(learned: Rates, item: str, threshold: float) -> bool:
    """Is the item's rate strictly above the threshold? An item unseen in training has rate 0."""
    return learned.get(item, 0) > threshold


def count_votes(fiction: Fiction, train: list[Note]) -> Votes:
    """For each event phrase, count the kinds of the training notes in which it occurs."""
    votes: Votes = defaultdict(Counter)
    for note in train:
        for phrase in note["phrases"]:
            if phrase in fiction.kind_of:
                votes[phrase][note["kind"]] += 1
    return votes


def tally(votes: Votes, phrases: BlindNote) -> dict[KindName, int]:
    """Add up the votes of a note's phrases. The kinds stay in order of first appearance."""
    sums: dict[KindName, int] = {}
    for phrase in phrases:
        for kind, count in votes.get(phrase, {}).items():
            sums[kind] = sums.get(kind, 0) + count
    return sums


def voted_kind(votes: Votes, phrases: BlindNote, fallback: KindName) -> KindName:
    """The kind with the most votes, or the fallback if the note's phrases have no votes."""
    sums = tally(votes, phrases)
    return commonest(sums) if sums else fallback


def majority_kind(fiction: Fiction, train: list[Note]) -> KindName:
    """The most frequent kind. A tie goes to the earlier kind in the fiction."""
    counts = Counter(note["kind"] for note in train)
    return commonest({kind.name: counts[kind.name] for kind in fiction.kinds})
