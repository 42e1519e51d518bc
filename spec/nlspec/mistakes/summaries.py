"""Mistakes in lesson 1's simple procedures, content check and scores."""

import re
from typing import Any

from nlref import balanced, content_ok, overlap, score_summaries, summarize, tokenize
from nlref.counting import matches, mean, ratio
from nlref.fiction import Fiction
from nlref.summaries import PROCEDURES, mean_overlap, pointed_to
from nlref.text import ngrams
from nlref.validity import checked
from nlref.values import Note, Overlap
from nlspec.contract.mistakes import Function, Mistake

from .overlap import present, rounded


def pointing(
    found: Function, cues: Function = lambda kind: [kind.canonical, *kind.phrases]
) -> Function:
    """A `pointed_to` that looks for each kind's `cues` with `found(cue, candidate)`."""
    return lambda fiction, candidate: {
        kind.name for kind in fiction.kinds if any(found(c, candidate) for c in cues(kind))
    }


def deciding(passes: Function) -> Function:
    """A `content_ok` from a function of the wanted kind and the kinds that are pointed to."""
    return lambda fiction, candidate, kind: passes(kind, pointed_to(checked(fiction), candidate))


def scoring(change: Function) -> Function:
    """A `score_summaries` with the keys that `change(candidates, notes)` gives replaced."""
    return lambda fiction, candidates, notes: (
        score_summaries(fiction, candidates, notes) | change(candidates, notes)
    )


def each_note(summary: Function) -> Function:
    return lambda fiction, train, notes: [summary(fiction, phrases) for phrases in notes]


def pooled(candidates: list[str], notes: list[Note], n: int) -> dict[str, float]:
    found = [ngrams(tokenize(text), n) for text in candidates]
    wanted = [ngrams(tokenize(note["summary"]), n) for note in notes]
    matched = sum(map(matches, found, wanted))
    sizes = {"precision": sum(map(len, found)), "recall": sum(map(len, wanted))}
    return {side: ratio(matched, size) for side, size in sizes.items()}


def mean_of_f(candidates: list[str], notes: list[Note]) -> dict[str, float]:
    pairs = list(zip(candidates, notes, strict=True))
    return {
        key: mean([balanced(**overlap(text, note["summary"], n)) for text, note in pairs])
        for key, n in (("balanced", 1), ("bigram_balanced", 2))
    }


def leaving_out(unfit: Function) -> Function:
    def stand_in(candidates: list[str], notes: list[Note], n: int) -> Overlap:
        kept = [pair for pair in zip(candidates, notes, strict=True) if not unfit(*pair, n)]
        texts, their_notes = [text for text, _ in kept], [note for _, note in kept]
        return mean_overlap(texts, their_notes, n) if kept else {"precision": 0, "recall": 0}

    return stand_in


def unclipped(candidates: list[str], notes: list[Note], n: int) -> Overlap:
    precisions, recalls = [], []
    for candidate, note in zip(candidates, notes, strict=True):
        found, wanted = ngrams(tokenize(candidate), n), ngrams(tokenize(note["summary"]), n)
        precisions.append(ratio(present(found, wanted), len(found)))
        recalls.append(ratio(present(wanted, found), len(wanted)))
    return {"precision": mean(precisions), "recall": mean(recalls)}


def first_event(fiction: Fiction, phrases: list[str]) -> Any:
    return next((phrase for phrase in phrases if phrase in fiction.kind_of), phrases[0])


def last_kind_alone(fiction: dict[str, Any], candidate: str, kind: str) -> bool:
    return content_ok(fiction, candidate, checked(fiction).kinds[-1].name)


def with_sides_swapped(candidates: list[str], notes: list[Note], n: int) -> Overlap:
    sides = mean_overlap(candidates, notes, n)
    return {"precision": sides["recall"], "recall": sides["precision"]}


MISTAKES = [
    Mistake(
        "first-word",
        "NL58.first",
        "the procedure 'first' gives only the first word",
        "A phrase may have several words. Take the first item of the blind note.",
        replaces=PROCEDURES["first"].predict,
        by=each_note(lambda fiction, phrases: phrases[0].split()[0]),
    ),
    Mistake(
        "first-event-phrase",
        "NL58.position-not-merit",
        "the procedure 'first' skips ahead to the first event phrase",
        "Return the first phrase, even if it is noise.",
        replaces=PROCEDURES["first"].predict,
        by=each_note(first_event),
    ),
    Mistake(
        "copy-without-commas",
        "NL61.copy",
        "the copy joins its phrases with a space",
        "The tokens come out the same, but the text does not. Join with a comma and a space.",
        replaces=PROCEDURES["copy"].predict,
        by=each_note(lambda fiction, phrases: " ".join(phrases)),
    ),
    Mistake(
        "copy-lower-cased",
        "NL61.copy",
        "the copy is lower-cased",
        "Scoring lower-cases, but a summary keeps its spelling.",
        replaces=PROCEDURES["copy"].predict,
        by=each_note(lambda fiction, phrases: ", ".join(phrases).lower()),
    ),
    Mistake(
        "null-for-no-summaries",
        "NL58.first",
        "an empty list of blind notes gives null",
        "Return []. Some languages write an empty list that was never allocated as null.",
        replaces=summarize,
        by=lambda **arguments: summarize(**arguments) or None,
    ),
    Mistake(
        "copy-deduplicated",
        "NL61.no-choice",
        "the copy drops repeated phrases",
        "The copy returns its whole input. Keep every phrase.",
        replaces=PROCEDURES["copy"].predict,
        by=each_note(lambda fiction, phrases: ", ".join(dict.fromkeys(phrases))),
    ),
    Mistake(
        "copy-drops-noise",
        "NL61.no-choice",
        "the copy drops noise and line markers",
        "The copy returns its whole input. Keep every phrase.",
        replaces=PROCEDURES["copy"].predict,
        by=each_note(
            lambda f, phrases: ", ".join(p for p in phrases if p not in f.noise + f.line_markers)
        ),
    ),
    Mistake(
        "canonicals-point-nowhere",
        "NL62.points-to",
        "the content check does not look for canonicals",
        "Search for each kind's canonical, as well as its phrases.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: cue in text, lambda kind: kind.phrases),
    ),
    Mistake(
        "names-point",
        "NL62.points-to",
        "the content check also looks for the names of kinds",
        "A name is only a label. Search for a kind's event phrases and its canonical.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: cue in text, lambda k: [k.name, k.canonical, *k.phrases]),
    ),
    Mistake(
        "content-by-membership",
        "NL62.that-kind-alone",
        "the content check passes if the right kind is found, even along with others",
        "The candidate must name the right kind and no other.",
        replaces=content_ok,
        by=deciding(lambda kind, kinds: kind in kinds),
    ),
    Mistake(
        "content-passes-on-nothing",
        "NL62.that-kind-alone",
        "a candidate that names no kind passes the content check",
        "The candidate must name the right kind.",
        replaces=content_ok,
        by=deciding(lambda kind, kinds: kinds <= {kind}),
    ),
    Mistake(
        "content-stops-at-first-kind",
        "NL62.that-kind-alone",
        "the content check stops at the first kind that it finds",
        "A candidate can name several kinds. Collect all of them.",
        replaces=pointed_to,
        by=lambda fiction, candidate: {
            *[k for k in fiction.kind_named if k in pointed_to(fiction, candidate)][:1]
        },
    ),
    Mistake(
        "content-at-word-boundaries",
        "NL62.raw-substring",
        "phrases are matched at word boundaries",
        "The lesson's check ignores word boundaries. Use a plain substring test.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: re.search(rf"(?<!\w){re.escape(cue)}(?!\w)", text)),
    ),
    Mistake(
        "content-by-whole-phrases",
        "NL62.raw-substring",
        "a phrase is found only if it is all the text between two commas",
        "A candidate need not be made of phrases. Use a plain substring test.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: cue in text.split(", ")),
    ),
    Mistake(
        "content-ignores-case",
        "NL62.raw-substring",
        "the content check ignores case",
        "Tokens are lower-cased, but this check reads the raw text.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: cue.lower() in text.lower()),
    ),
    Mistake(
        "content-lower-cases-the-candidate",
        "NL62.raw-substring",
        "the candidate is lower-cased before the content check",
        "Tokens are lower-cased, but this check reads the raw text.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: cue in text.lower()),
    ),
    Mistake(
        "content-on-tokens",
        "NL62.raw-substring",
        "the content check reads the candidate's tokens",
        "This check reads the raw text, including commas and case.",
        replaces=pointed_to,
        by=pointing(lambda cue, text: cue in " ".join(tokenize(text))),
    ),
    Mistake(
        "content-as-a-count",
        "NL62.content-score",
        "content is the number of notes that pass",
        "Divide by the number of notes.",
        replaces=score_summaries,
        by=lambda fiction, candidates, notes: (
            score_summaries(fiction, candidates, notes)
            | {
                "content": sum(
                    content_ok(fiction, c, n["kind"])
                    for c, n in zip(candidates, notes, strict=True)
                )
            }
        ),
    ),
    Mistake(
        "overlap-pooled",
        "NL59.means",
        "precision and recall are pooled over the notes",
        "Corpus BLEU pools its counts. Here score each note, then take the means.",
        replaces=mean_overlap,
        by=pooled,
    ),
    Mistake(
        "scored-against-the-text",
        "NL59.means",
        "candidates are scored against the note's text",
        "The reference is the note's summary.",
        replaces=mean_overlap,
        by=lambda candidates, notes, n: mean_overlap(
            candidates, [x | {"summary": x["text"]} for x in notes], n
        ),
    ),
    Mistake(
        "empty-candidates-left-out",
        "NL59.means",
        "empty candidates are left out of the means",
        "An empty candidate scores 0, and counts in the means.",
        replaces=mean_overlap,
        by=leaving_out(lambda text, note, n: not tokenize(text)),
    ),
    Mistake(
        "length-in-pieces",
        "NL59.means",
        "length counts the pieces between white space",
        "A lone comma is not a token. Count with tokenize.",
        replaces=score_summaries,
        by=scoring(lambda texts, notes: {"length": mean([len(t.split()) for t in texts])}),
    ),
    Mistake(
        "scores-rounded",
        "NL59.means",
        "summary scores are rounded to four digits",
        "The lessons round only when they print. Return the unrounded numbers.",
        replaces=score_summaries,
        by=lambda **task: rounded(score_summaries(**task)),
    ),
    Mistake(
        "mean-of-per-note-f",
        "NL59.balanced-of-means",
        "the balanced form is computed for each note, and then averaged",
        "ROUGE tools do that. Here, take the balanced form of the mean precision and the mean "
        "recall.",
        replaces=score_summaries,
        by=scoring(mean_of_f),
    ),
    Mistake(
        "short-notes-left-out",
        "NL59.balanced-of-means",
        "notes with no 2-gram are left out of the 2-gram means",
        "Such a note scores 0, and counts in the means.",
        replaces=mean_overlap,
        by=leaving_out(
            lambda text, note, n: (
                n > 1 and min(len(tokenize(text)), len(tokenize(note["summary"]))) < n
            )
        ),
    ),
    Mistake(
        "summary-scores-unclipped",
        "NL59.scores-are-clipped",
        "score_summaries counts n-grams without clipping, though overlap clips",
        "Score each note as overlap does.",
        replaces=mean_overlap,
        by=unclipped,
    ),
    Mistake(
        "last-note-left-out",
        "NL59.means",
        "the last of several notes is left out of the means",
        "Score every note.",
        replaces=mean_overlap,
        by=lambda candidates, notes, n: mean_overlap(
            candidates[:-1] or candidates, notes[:-1] or notes, n
        ),
    ),
    Mistake(
        "mean-of-per-note-f-on-words",
        "NL59.balanced-of-means",
        "the balanced form on words is computed for each note, and then averaged",
        "ROUGE tools do that. Here, take the balanced form of the mean precision and the mean "
        "recall, as you do for 2-grams.",
        replaces=score_summaries,
        by=scoring(lambda *task: {"balanced": mean_of_f(*task)["balanced"]}),
    ),
    Mistake(
        "mean-of-per-note-f-on-2-grams",
        "NL59.balanced-of-means",
        "the balanced form on 2-grams is computed for each note, and then averaged",
        "ROUGE tools do that. Here, take the balanced form of the mean precision and the mean "
        "recall, as you do for words.",
        replaces=score_summaries,
        by=scoring(lambda *task: {"bigram_balanced": mean_of_f(*task)["bigram_balanced"]}),
    ),
    Mistake(
        "summary-taken-for-the-candidate",
        "NL59.means",
        "precision and recall change places",
        "Precision divides by the candidate's n-grams, and recall by the summary's.",
        replaces=mean_overlap,
        by=with_sides_swapped,
    ),
    Mistake(
        "content-kind-shadowed",
        "NL62.that-kind-alone",
        "the candidate is checked against the fiction's last kind, whatever kind is asked for",
        "Check it against the argument `kind`.",
        replaces=content_ok,
        by=last_kind_alone,
    ),
]
