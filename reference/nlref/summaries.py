"""Lesson 1: four ways to summarize a note, and scores that can disagree on which is best."""

from .counting import mean
from .fiction import Fiction, Settings
from .guards import checked_candidates, require_candidate, require_known, require_task
from .learning import Predictor, count_votes, phrase_rates, trusted, voted_kind
from .text import balanced, overlap, tokenize
from .validity import checked
from .values import BlindNote, KindName, Note, Overlap, SummaryScores, Text


def copy(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Text]:
    """The baseline: hand back the input. Its recall is perfect."""
    return [", ".join(phrases) for phrases in notes]


def first(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Text]:
    """Always right about the kind, but only because the corpus puts the deciding phrase first."""
    return [phrases[0] for phrases in notes]


def selector(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Text]:
    """Keep the phrases that training summaries usually keep. If there are none, keep the first."""
    learned = phrase_rates(fiction, train)
    threshold = fiction.thresholds.selector
    summaries = []
    for phrases in notes:
        kept = [phrase for phrase in phrases if trusted(learned, phrase, threshold)]
        summaries.append(", ".join(kept) if kept else phrases[0])
    return summaries


def generator(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[Text]:
    """Name the voted kind in fixed words. Overlap can score them low even when they are right."""
    votes = count_votes(fiction, train)
    summaries = []
    for phrases in notes:
        kind = voted_kind(votes, phrases, fiction.kinds[0].name)
        summaries.append(f"{fiction.kind_named[kind].canonical} {fiction.report_word}")
    return summaries


PROCEDURES = {
    "copy": Predictor("copy the input", copy),
    "first": Predictor("first phrase", first),
    "selector": Predictor("learned selector", selector),
    "generator": Predictor("generator procedure", generator),
}


def summarize(
    fiction: Fiction | Settings, procedure: str, train: list[Note], notes: list[BlindNote]
) -> list[Text]:
    """One summary for each blind note."""
    fiction = checked(fiction)
    require_task(fiction, train, notes)
    require_known("procedure", procedure, PROCEDURES)
    return PROCEDURES[procedure].predict(fiction, train, notes)


def pointed_to(fiction: Fiction, candidate: Text) -> set[KindName]:
    """The kinds whose phrase or canonical appears anywhere in the raw text."""
    by_phrase = {kind for phrase, kind in fiction.kind_of.items() if phrase in candidate}
    by_canonical = {kind.name for kind in fiction.kinds if kind.canonical in candidate}
    return by_phrase | by_canonical


def content_ok(fiction: Fiction | Settings, candidate: Text, kind: KindName) -> bool:
    """Does the candidate report this kind and no other? Overlap cannot tell."""
    fiction = checked(fiction)
    require_candidate(fiction, candidate, kind)
    return pointed_to(fiction, candidate) == {kind}


def mean_overlap(candidates: list[Text], notes: list[Note], n: int) -> Overlap:
    """Average over the notes. Every note has the same weight, however long it is."""
    scores = []
    for candidate, note in zip(candidates, notes, strict=True):
        scores.append(overlap(candidate, note["summary"], n))
    return {
        "precision": mean([score["precision"] for score in scores]),
        "recall": mean([score["recall"] for score in scores]),
    }


def score_summaries(
    fiction: Fiction | Settings, candidates: list[Text], notes: list[Note]
) -> SummaryScores:
    """One row of lesson 1's table. The balanced form is that of mean precision and mean recall."""
    fiction = checked(fiction)
    candidates = checked_candidates(candidates, notes)
    words = mean_overlap(candidates, notes, 1)
    bigrams = mean_overlap(candidates, notes, 2)
    passes = []
    for candidate, note in zip(candidates, notes, strict=True):
        passes.append(content_ok(fiction, candidate, note["kind"]))
    return {
        "length": mean([len(tokenize(candidate)) for candidate in candidates]),
        "recall": words["recall"],
        "precision": words["precision"],
        "balanced": balanced(words["precision"], words["recall"]),
        "bigram_balanced": balanced(bigrams["precision"], bigrams["recall"]),
        "content": mean(passes),
    }
