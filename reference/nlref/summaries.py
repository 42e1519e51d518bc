"""Lesson 1: four ways to summarize a note, and scores that disagree on which is best."""

from .counting import mean
from .fiction import Fiction, Settings, checked
from .learning import count_votes, phrase_rates, trusted, voted_kind
from .notes import Blind, Note, require_task
from .refusals import by_note
from .text import balanced, overlap, tokenize


def copy(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[str]:
    """The baseline: hand back the input. Its recall is perfect."""
    return [", ".join(phrases) for phrases in notes]


def first(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[str]:
    """Always right about the kind, but only because the corpus puts the deciding phrase first."""
    return [phrases[0] for phrases in notes]


def selector(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[str]:
    """Keep the phrases that summaries usually keep, or else the first."""
    learned, threshold = phrase_rates(fiction, train), fiction["thresholds"]["selector"]
    return [
        ", ".join(
            [phrase for phrase in phrases if trusted(learned, phrase, threshold)] or phrases[:1]
        )
        for phrases in notes
    ]


def generator(fiction: Fiction, train: list[Note], notes: list[Blind]) -> list[str]:
    """Name the kind in words of its own: usually right, and nearly invisible to overlap."""
    votes, first_kind = count_votes(fiction, train), fiction["kinds"][0]["name"]
    kinds = [voted_kind(votes, phrases, first_kind) for phrases in notes]
    return [f"{fiction.kinds[kind]['canonical']} {fiction['report_word']}" for kind in kinds]


def summarize(
    fiction: Settings, procedure: str, train: list[Note], notes: list[Blind]
) -> list[str]:
    """One summary for each blind note."""
    fiction = checked(fiction)
    require_task(fiction, train, notes)
    procedures = {"copy": copy, "first": first, "selector": selector, "generator": generator}
    if procedure not in procedures:
        raise ValueError(f"unknown procedure {procedure!r}: use one of {list(procedures)}")
    return procedures[procedure](fiction, train, notes)


def pointed_to(fiction: Fiction, candidate: str) -> set[str]:
    """The kinds whose phrase or canonical stands anywhere in the raw text."""
    by_phrase = {kind for phrase, kind in fiction.kind_of.items() if phrase in candidate}
    return by_phrase | {
        name for name, kind in fiction.kinds.items() if kind["canonical"] in candidate
    }


def content_ok(fiction: Settings, candidate: str, kind: str) -> bool:
    """Does the candidate report this kind and no other? Overlap cannot tell."""
    fiction = checked(fiction)
    fiction.require_kind(kind)
    return pointed_to(fiction, candidate) == {kind}


def mean_overlap(candidates: list[str], notes: list[Note], n: int) -> dict[str, float]:
    """Every note weighs the same, however long it is."""
    each = [overlap(text, note["summary"], n) for text, note in by_note(candidates, notes)]
    return {side: mean([scores[side] for scores in each]) for side in ("recall", "precision")}


def score_summaries(
    fiction: Settings, candidates: list[str], notes: list[Note]
) -> dict[str, float]:
    """One row of lesson 1's table. Means come first, and the balanced form is taken of them."""
    fiction = checked(fiction)
    words, bigrams = mean_overlap(candidates, notes, 1), mean_overlap(candidates, notes, 2)
    passes = [content_ok(fiction, text, note["kind"]) for text, note in by_note(candidates, notes)]
    return {
        "length": mean([len(tokenize(text)) for text in candidates]),
        **words,
        "balanced": balanced(**words),
        "bigram_balanced": balanced(**bigrams),
        "content": mean(passes),
    }
