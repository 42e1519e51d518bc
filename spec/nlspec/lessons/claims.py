"""What the lessons conclude. Each claim is judged on a study, and gives its margin and evidence."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from nlref import overlap, spans, tokenize
from nlref.counting import ratio

from .margins import (
    above,
    alone_first,
    at_least,
    between,
    equal,
    in_place,
    orders_differ,
    provided,
    winners_differ,
)
from .ranking import comparable, order, place, ranks
from .study import METRICS, SUMMARY_METRICS, Scores, Study
from .tables import TABLES, Data, Table, held_out, marks


class Judgement(NamedTuple):
    margin: float  # how far the claim is from being false, in its own unit
    evidence: str  # a sentence that is true whether or not the claim holds

    @property
    def holds(self) -> bool:
        return self.margin >= 0


Judge = Callable[[Study], Judgement]


@dataclass(frozen=True)
class Claim:
    """A law holds on every valid fiction. Any other claim may be true of one corpus alone."""

    id: str
    rule: str
    sentence: str
    law: bool
    unit: str  # of its margin
    at_most: float | None  # the margin's limit: half a range's width, or 0 for an exact value
    judge: Judge


CLAIMS: dict[str, Claim] = {}


def claim(
    rule: str, sentence: str, law: bool = False, unit: str = "score", at_most: float | None = None
) -> Callable[[Judge], Judge]:
    def register(judge: Judge) -> Judge:
        name = judge.__name__.replace("_", "-")
        CLAIMS[name] = Claim(name, rule, sentence, law, unit, at_most, judge)
        return judge

    return register


def column(scores: Scores, metric: str) -> list[float]:
    return [comparable(row[metric]) for row in scores.values()]


def leads(study: Study, system: str, metric: str) -> Judgement:
    scores = study.systems
    rival = next(name for name in order(scores, metric) if name != system)
    own, rivals = scores[system][metric], scores[rival][metric]
    return Judgement(
        alone_first(scores, metric, system),
        f"It gets {own:.4f}, and its best rival, {rival}, gets {rivals:.4f}.",
    )


def all_differ(scores: Scores, metrics: tuple[str, ...]) -> Judgement:
    margins = {pair: orders_differ(scores, *pair) for pair in combinations(metrics, 2)}
    alike = [f"The rankings by {a} and {b} are the same." for a, b in margins if margins[a, b] < 0]
    return Judgement(min(margins.values()), alike[0] if alike else "No two rankings are the same.")


def ordinal(place: int) -> str:
    words = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}
    return words.get(place, f"number {place}")


# Lesson 1


@claim(
    "NL61.recall-is-free",
    "The copy's 1-gram recall is 1 on every note.",
    law=True,
    unit="notes",
    at_most=0,
)
def copy_recall_is_one(study: Study) -> Judgement:
    below = sum(scores["recall"] < 1 for scores in study.overlaps("copy"))
    return Judgement(
        equal(below, 0), f"It is below 1 on {below} of the {len(study.held_out)} notes."
    )


@claim(
    "NL61.recall-is-free",
    "Any filler leaves the copy's recall at 1 and lowers its precision.",
    law=True,
)
def filler_is_free(study: Study) -> Judgement:
    least_recall = min(column(study.filler, "recall"))
    precisions = column(study.filler, "precision")
    least_fall = min(above(before, after) for before, after in pairwise(precisions))
    return Judgement(
        provided(equal(least_recall, 1), least_fall),
        f"Recall is never below {least_recall:.4f}, while precision goes from "
        f"{precisions[0]:.4f} to {precisions[-1]:.4f}.",
    )


@claim(
    "NL62.content-score",
    "Adding filler does not change the result of the content check.",
    at_most=0,
)
def filler_keeps_content(study: Study) -> Judgement:
    contents = column(study.filler, "content")
    return Judgement(
        equal(min(contents), max(contents)),
        f"It is {contents[0]:.4f} with no filler, and {contents[-1]:.4f} with the most.",
    )


@claim("NL61.copy", "The copy is third on precision and on the balanced form.")
def copy_third(study: Study) -> Judgement:
    on_precision = place(study.procedures, "precision", "copy")
    on_balanced = place(study.procedures, "balanced", "copy")
    copy = study.procedures["copy"]
    return Judgement(
        min(in_place(study.procedures, metric, "copy", 3) for metric in ("precision", "balanced")),
        f"It comes {ordinal(on_precision)} with a precision of {copy['precision']:.4f}, and "
        f"{ordinal(on_balanced)} with a balanced form of {copy['balanced']:.4f}.",
    )


@claim(
    "NL59.balanced-of-means", "Recall, the balanced form and content give three different rankings."
)
def three_rankings(study: Study) -> Judgement:
    return all_differ(study.procedures, SUMMARY_METRICS)


@claim("NL58.position-not-merit", "First phrase always passes the content check.", at_most=0)
def first_content_is_one(study: Study) -> Judgement:
    content = study.procedures["first"]["content"]
    return Judgement(
        equal(content, 1),
        f"It scores {content:.4f}, and would score {study.shuffled_content:.4f} if each note's "
        "phrases were shuffled.",
    )


@claim("NL62.content-score", "The generator is second on content and last on the balanced form.")
def generator_unseen(study: Study) -> Judgement:
    on_content = place(study.procedures, "content", "generator")
    on_balanced = place(study.procedures, "balanced", "generator")
    is_second = in_place(study.procedures, "content", "generator", 2)
    is_last = in_place(study.procedures, "balanced", "generator", len(study.procedures))
    generator = study.procedures["generator"]
    return Judgement(
        min(is_second, is_last),
        f"It comes {ordinal(on_content)} with a content score of {generator['content']:.4f}, and "
        f"{ordinal(on_balanced)} with a balanced form of {generator['balanced']:.4f}.",
    )


@claim("NL59.n-grams", "Every procedure scores lower on 2-grams than on 1-grams.")
def bigrams_lower(study: Study) -> Judgement:
    falls = [
        comparable(row["balanced"] - row["bigram_balanced"]) for row in study.procedures.values()
    ]
    return Judgement(
        above(min(falls), 0), f"The smallest fall in the balanced form is {min(falls):.4f}."
    )


@claim(
    "NL59.n-grams",
    "The generator's 1-gram F1 is about six times (5.5 to 6.5) its 2-gram F1.",
    unit="times",
    at_most=0.5,
)
def sixfold(study: Study) -> Judgement:
    on_words = study.procedures["generator"]["balanced"]
    on_bigrams = study.procedures["generator"]["bigram_balanced"]
    times = comparable(ratio(on_words, on_bigrams))
    evidence = f"{on_words:.4f} / {on_bigrams:.4f} is {times:.2f}."
    return Judgement(between(5.5, times, 6.5), evidence if on_bigrams else "Its 2-gram score is 0.")


@claim(
    "NL63.selector",
    "The selector fails the content check on 20% to 30% of the notes.",
    unit="share",
    at_most=0.05,
)
def one_in_four(study: Study) -> Judgement:
    notes = len(study.held_out)
    passed = round(study.procedures["selector"]["content"] * notes)
    failed = notes - passed
    return Judgement(between(0.2, failed / notes, 0.3), f"It fails on {failed} of {notes}.")


@claim(
    "NL57.own-phrases",
    "On average, the gold summaries are 0.55 to 0.65 times as long as the notes.",
    unit="share",
    at_most=0.05,
)
def three_fifths(study: Study) -> Judgement:
    lengths = held_out(study)
    summary, note = lengths["summary_length"], lengths["note_length"]
    share = comparable(summary / note)
    return Judgement(
        between(0.55, share, 0.65), f"{summary:.2f} / {note:.2f} tokens is {share:.3f}."
    )


# Lesson 2


@claim("NL66.token-accuracy", "B alone is first on tokens.")
def b_leads_tokens(study: Study) -> Judgement:
    return leads(study, "B", "token")


@claim("NL67.pooled", "A alone is first on entities.")
def a_leads_entities(study: Study) -> Judgement:
    return leads(study, "A", "entity")


@claim("NL68.accuracy", "C marks the fewest tokens and gets 1 on documents.", unit="share")
def c_leads_documents(study: Study) -> Judgement:
    own = marks(study.rows["C"])
    others = min(marks(rows) for system, rows in study.rows.items() if system != "C")
    score = study.systems["C"]["document"]
    tokens = held_out(study)["tokens"]
    return Judgement(
        provided(equal(score, 1), above(others / tokens, own / tokens)),
        f"It marks {own} tokens, where the others mark {others} or more, and gets {score:.4f}.",
    )


@claim("NL69.bags", "D alone is first on overlap.")
def d_leads_overlap(study: Study) -> Judgement:
    return leads(study, "D", "overlap")


@claim("NL70.token", "D is below the token baseline.")
def d_below_baseline(study: Study) -> Judgement:
    score = comparable(study.systems["D"]["token"])
    baseline = comparable(study.baselines["token"])
    return Judgement(
        above(baseline, score), f"It gets {score:.4f}, and the baseline {baseline:.4f}."
    )


@claim(
    "NL66.rows",
    "The four metrics give four different rankings, if any tie is put in alphabetical order.",
)
def four_rankings(study: Study) -> Judgement:
    return all_differ(study.systems, METRICS)


@claim("NL66.rows", "Each metric has a sole winner, and they are four different systems.")
def four_winners(study: Study) -> Judgement:
    tops = [f"{' = '.join(ranks(study.systems, metric)[0])} on {metric}" for metric in METRICS]
    return Judgement(winners_differ(study.systems, METRICS), f"The best are {', '.join(tops)}.")


@claim("NL70.overlap", "The overlap baseline is 1, so no system can beat it.", law=True, at_most=0)
def no_headroom(study: Study) -> Judgement:
    baseline = study.baselines["overlap"]
    best = max(column(study.systems, "overlap"))
    return Judgement(
        min(equal(baseline, 1), at_least(baseline, best)),
        f"It is {baseline:.4f}, and the best gets {best:.4f}.",
    )


@claim("NL70.document", "The four baselines are four different numbers.")
def four_baselines(study: Study) -> Judgement:
    values = [comparable(value) for value in study.baselines.values()]
    listed = ", ".join(f"{value:.4f}" for value in values)
    least_gap = min(above(higher, lower) for lower, higher in pairwise(sorted(values)))
    return Judgement(least_gap, f"They are {listed}.")


@claim(
    "NL70.entity",
    "Even D, which simply marks every token, beats the entity baseline of 0. So D's score is a "
    "fairer baseline.",
)
def entity_baseline_is_free(study: Study) -> Judgement:
    score = study.systems["D"]["entity"]
    return Judgement(above(score, study.baselines["entity"]), f"D gets {score:.4f} on entities.")


@claim(
    "NL72.c-marks-the-first",
    "C misses every gold span of two or more phrases, and no others.",
    unit="notes",
    at_most=0,
)
def c_misses_long_spans(study: Study) -> Judgement:
    """Each note has one gold span, which is its summary."""
    pairs = zip(study.gold, study.rows["C"], strict=True)
    missed = [spans(gold) != spans(row) for gold, row in pairs]
    long = ["," in note["summary"] for note in study.held_out]
    exceptions = sum(is_missed != is_long for is_missed, is_long in zip(missed, long, strict=True))
    return Judgement(
        equal(exceptions, 0),
        f"It misses {sum(missed)} of the {len(long)} spans, and {sum(long)} spans have more than "
        "one phrase.",
    )


@claim(
    "NL59.n-grams",
    "One sample phrase and its words in reverse order share every 1-gram and no 2-gram.",
    unit="share",
    at_most=0,
)
def order_matters(study: Study) -> Judgement:
    """Use the first phrase that has several words, all different, searching from the last kind."""
    phrases = [tokenize(phrase) for kind in study.fiction.kinds[::-1] for phrase in kind.phrases]
    suitable = [words for words in phrases if len(words) == len(set(words)) > 1]
    if not suitable:
        return Judgement(-1.0, "No event phrase has several words that are all different.")
    forwards, backwards = " ".join(suitable[0]), " ".join(reversed(suitable[0]))
    on_words = overlap(forwards, backwards, 1)["recall"]
    on_bigrams = overlap(forwards, backwards, 2)["recall"]
    return Judgement(
        min(equal(on_words, 1), equal(on_bigrams, 0)),
        f"{forwards!r} has {on_words:.0%} of the words of {backwards!r}, and {on_bigrams:.0%} of "
        "its word pairs.",
    )


def judge_all(study: Study, names: Iterable[str] = CLAIMS) -> dict[str, Judgement]:
    return {name: CLAIMS[name].judge(study) for name in names}


def claim_outcomes(study: Study) -> Data:
    """Laws are left out, so that regenerating a snapshot can never accept a broken law."""
    return {name: claim.judge(study).holds for name, claim in CLAIMS.items() if not claim.law}


# What golden/ holds for each fiction.
SNAPSHOTS = TABLES | {"claims": Table("NL64.same-recall", claim_outcomes)}
