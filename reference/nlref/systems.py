"""Lesson 2: four systems with one output format, a label for each token."""

from .fiction import NONE, Fiction, Settings, checked
from .learning import (
    Row,
    count_votes,
    majority_kind,
    phrase_rates,
    spread,
    trusted,
    voted_kind,
    word_rates,
)
from .notes import Blind, Note, require_task
from .refusals import paired
from .text import tokenize


def predicted_kinds(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[str]:
    """A and B differ in which tokens they mark. What they mark them with is the same vote."""
    votes, majority = count_votes(fiction, train), majority_kind(fiction, train)
    return [voted_kind(votes, phrases, majority) for phrases in notes]


def by_phrase(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    """System A marks whole phrases."""
    learned, threshold = phrase_rates(fiction, train), fiction["thresholds"]["phrase"]
    return [
        spread(phrases, [kind if trusted(learned, p, threshold) else NONE for p in phrases])
        for phrases, kind in paired(notes, predicted_kinds(fiction, train, notes))
    ]


def by_word(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    """System B decides word by word."""
    learned, threshold = word_rates(fiction, train), fiction["thresholds"]["token"]
    return [
        [kind if trusted(learned, w, threshold) else NONE for w in tokenize(", ".join(phrases))]
        for phrases, kind in paired(notes, predicted_kinds(fiction, train, notes))
    ]


def narrow(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    """System C marks the opening phrase alone, and looks its kind up in the fiction."""
    return [
        spread(phrases, [fiction.kind_of.get(phrases[0], NONE)] + [NONE] * len(phrases[1:]))
        for phrases in notes
    ]


def everything(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[Row]:
    """System D marks every token: lesson 1's copy in lesson 2's format."""
    majority = majority_kind(fiction, train)
    return [spread(phrases, [majority] * len(phrases)) for phrases in notes]


def label_tokens(
    fiction: Settings, system: str, train: list[Note], notes: list[Blind]
) -> list[Row]:
    """One row for each blind note."""
    fiction = checked(fiction)
    require_task(fiction, train, notes)
    systems = {"A": by_phrase, "B": by_word, "C": narrow, "D": everything}
    if system not in systems:
        raise ValueError(f"unknown system {system!r}: use one of {list(systems)}")
    return systems[system](fiction, train, notes)
