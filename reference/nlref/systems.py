"""Lesson 2: four systems with one output format, a label for each token."""

from .fiction import Fiction, Settings
from .guards import require_known, require_task
from .learning import (
    Predictor,
    count_votes,
    majority_kind,
    phrase_rates,
    spread,
    trusted,
    voted_kind,
    word_rates,
)
from .text import tokenize
from .validity import checked
from .values import NONE, BlindNote, KindName, Note, Row


def predicted_kinds(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[KindName]:
    """Vote for each note's kind. A and B mark different tokens, but both use this as the label."""
    votes = count_votes(fiction, train)
    majority = majority_kind(fiction, train)
    return [voted_kind(votes, phrases, majority) for phrases in notes]


def by_phrase(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    """System A marks whole phrases."""
    learned = phrase_rates(fiction, train)
    threshold = fiction.thresholds.phrase
    rows = []
    for phrases, kind in zip(notes, predicted_kinds(fiction, train, notes), strict=True):
        labels = [kind if trusted(learned, phrase, threshold) else NONE for phrase in phrases]
        rows.append(spread(phrases, labels))
    return rows


def by_word(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    """System B decides word by word."""
    learned = word_rates(fiction, train)
    threshold = fiction.thresholds.token
    rows = []
    for phrases, kind in zip(notes, predicted_kinds(fiction, train, notes), strict=True):
        words = tokenize(", ".join(phrases))
        rows.append([kind if trusted(learned, word, threshold) else NONE for word in words])
    return rows


def narrow(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    """System C marks the opening phrase alone, and looks its kind up in the fiction."""
    rows = []
    for phrases in notes:
        labels = [NONE] * len(phrases)
        labels[0] = fiction.kind_of.get(phrases[0], NONE)
        rows.append(spread(phrases, labels))
    return rows


def everything(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Row]:
    """System D marks every token: lesson 1's copy in lesson 2's format."""
    majority = majority_kind(fiction, train)
    return [spread(phrases, [majority] * len(phrases)) for phrases in notes]


SYSTEMS = {
    "A": Predictor("phrase-level selector", by_phrase),
    "B": Predictor("token-level selector", by_word),
    "C": Predictor("narrow marker", narrow),
    "D": Predictor("mark everything", everything),
}


def label_tokens(
    fiction: Fiction | Settings, system: str, train: list[Note], notes: list[BlindNote]
) -> list[Row]:
    """One row of labels for each blind note."""
    fiction = checked(fiction)
    require_task(fiction, train, notes)
    require_known("system", system, SYSTEMS)
    return SYSTEMS[system].predict(fiction, train, notes)
