"""Where the lessons' wording is wrong or incomplete. Each erratum computes the correction.

Like a claim, an erratum may be true of one fiction alone, so each has a condition.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from nlref import balanced, label_tokens, overlap, spans, summarize, token_accuracy, tokenize
from nlref.counting import matches, mean, ratio
from nlref.fiction import KEYS, Fiction, Kind
from nlref.learning import phrase_rates
from nlref.metrics import marked
from nlref.notes import draws
from nlref.values import NONE

from .claims import b_leads_tokens
from .ranking import comparable
from .study import Study
from .tables import Data, system_counts


class Measured(NamedTuple):
    holds: bool  # whether the erratum, as it is worded, is true of the study
    figures: Data


Measure = Callable[[Study], Measured]


@dataclass(frozen=True)
class Erratum:
    """`truth` is a template for the numbers that `measure` gives."""

    rule: str
    says: str
    truth: str
    measure: Measure
    notes: tuple[str, ...]  # whose pages show it


ERRATA: dict[str, Erratum] = {}


def erratum(rule: str, says: str, truth: str, also_on: str = "") -> Callable[[Measure], Measure]:
    """Register an erratum, for its rule's page and for those of the notes in `also_on`."""
    notes = rule.partition(".")[0], *also_on.split()

    def register(measure: Measure) -> Measure:
        once = lru_cache(maxsize=1)(measure)  # Its test and several pages ask about one study.
        ERRATA[measure.__name__] = Erratum(rule, says, truth, once, notes)
        return measure

    return register


def failing_content(study: Study, procedure: str) -> set[int]:
    """The numbers of the held-out notes on which a procedure fails the content check."""
    checks = study.content_checks(study.summaries[procedure])
    return {number for number, passed in enumerate(checks) if not passed}


def in_full(threshold: float) -> str:
    """A threshold with at least two decimals. It is a setting, so it must not be rounded."""
    return f"{threshold:.2f}" if round(threshold, 2) == threshold else str(threshold)


def differing(one: list[Any], other: list[Any]) -> int:
    return sum(a != b for a, b in zip(one, other, strict=True))


@erratum(
    "NL61.recall-is-free",
    "The copy ranks first on recall.",
    "It ties with the selector. The copy gets {copy}, and the selector gets {selector}.",
)
def recall_tie(study: Study) -> Measured:
    copy, selector = (study.procedures[name]["recall"] for name in ("copy", "selector"))
    return Measured(copy == selector, {"copy": copy, "selector": selector})


@erratum(
    "NL62.content-score",
    "On content the copy ranks above the selector.",
    "They tie. The copy fails on {copy} notes, the selector on {selector}, and both on {both}.",
)
def content_tie(study: Study) -> Measured:
    copy, selector = failing_content(study, "copy"), failing_content(study, "selector")
    figures = {"copy": len(copy), "selector": len(selector), "both": len(copy & selector)}
    return Measured(len(copy) == len(selector), figures)


@erratum(
    "NL63.generator",
    "The generator's words are not in the note.",
    "In {notes} notes, some of its words are in the note. The generator writes one fixed phrase "
    "for each kind, and a note can even contain that whole phrase (here: {also_phrases}).",
)
def generator_words(study: Study) -> Measured:
    sharing = 0
    for candidate, tokens in zip(study.summaries["generator"], study.tokens, strict=True):
        if set(tokenize(candidate)) & set(tokens):
            sharing += 1
    canonicals = [kind.canonical for kind in study.fiction.kinds]
    also_phrases = [canonical for canonical in canonicals if canonical in study.fiction.kind_of]
    figures = {"notes": sharing, "also_phrases": ", ".join(also_phrases) or "there are none"}
    return Measured(sharing > 0, figures)


@erratum(
    "NL63.selector",
    "When the selector keeps a borrowed phrase, that costs only a little precision.",
    "The cost is small only when it is averaged over all notes. On the {notes} affected notes, the "
    "mean precision is {precision}, and all of them fail the content check.",
)
def borrowing_costs(study: Study) -> Measured:
    scores = enumerate(study.overlaps("selector"))
    low = {i: each["precision"] for i, each in scores if each["precision"] < 1}
    figures = {
        "notes": len(low),
        "failing_content": len(low.keys() & failing_content(study, "selector")),
        "precision": ratio(sum(low.values()), len(low)),
    }
    is_little_on_average = study.procedures["selector"]["precision"] > 0.8
    return Measured(0 < len(low) == figures["failing_content"] and is_little_on_average, figures)


@erratum(
    "NL57.own-borrowing-stays",
    "A borrowed phrase is left out of the gold summary, and is not marked (NL57, NL65).",
    "Of the {borrowed} borrowed phrases, {stay} are of the note's own kind, and those are kept.",
    also_on="NL65",
)
def own_borrowings(study: Study) -> Measured:
    fiction = study.fiction
    borrowed = stay = 0
    for number, note in enumerate(study.held_out, start=len(study.train)):
        third_draw = draws(fiction, number)[2]
        not_borrowed = 2 if third_draw < fiction.chances.second_phrase else 1
        events = [phrase for phrase in note["phrases"] if phrase in fiction.kind_of]
        if len(events) > not_borrowed:
            borrowed += 1
            if fiction.kind_of[events[-1]] == note["kind"]:
                stay += 1
    return Measured(stay > 0, {"borrowed": borrowed, "stay": stay})


@erratum(
    "NL60.smaller-count",
    "An n-gram counts as often as the reference has it (NL60).",
    "It counts at most that often, by the smaller of the two counts. The candidate 'su' has a "
    "recall of {recall} on the reference 'su su'.",
)
def smaller_count(study: Study) -> Measured:
    recall = overlap("su", "su su", 1)["recall"]
    return Measured(recall < 1, {"recall": recall})


@erratum(
    "NL61.recall-is-free",
    "If a gold summary uses only the note's words, the copy contains all of its n-grams.",
    "That is true of 1-grams, unless the reference is empty, which gives a recall of {empty}. For "
    "2-grams it holds only because all {prefixes} gold summaries are the start of their notes. The "
    "candidate 'a x b' has a 2-gram recall of {gapped} on the reference 'a b'.",
)
def copy_covers(study: Study) -> Measured:
    figures = {
        "empty": overlap("a", "", 1)["recall"],
        "prefixes": sum(note["text"].startswith(note["summary"]) for note in study.held_out),
        "gapped": overlap("a x b", "a b", 2)["recall"],
    }
    return Measured(figures["prefixes"] == len(study.held_out), figures)


@erratum(
    "NL59.n-grams",
    "The 2-gram scores fall because word order starts to count.",
    "Word order is not the cause: the copy, first phrase and the selector reorder words in "
    "{reordered} summaries. The cause is that N words make only N - 1 bigrams. In all "
    "{summaries} summaries by those three procedures, the number of matching 2-grams is exactly "
    "the number of matching words minus one.",
)
def bigram_fall(study: Study) -> Measured:
    quoting = ("copy", "first", "selector")
    summaries = reordered = one_fewer = 0
    for procedure in quoting:
        for candidate, note in zip(study.summaries[procedure], study.held_out, strict=True):
            found, wanted = tokenize(candidate), tokenize(note["summary"])
            summaries += 1
            rest_of_note = iter(tokenize(note["text"]))  # each search goes on from the last
            if not all(word in rest_of_note for word in found):
                reordered += 1
            bigram_recall = overlap(candidate, note["summary"], 2)["recall"]
            matched_bigrams = round(bigram_recall * (len(wanted) - 1))
            if matched_bigrams == matches(found, wanted) - 1:
                one_fewer += 1
    figures = {"summaries": summaries, "reordered": reordered, "one_fewer": one_fewer}
    rows = [study.procedures[procedure] for procedure in quoting]
    all_fall = all(comparable(row["balanced"] - row["bigram_balanced"]) > 0 for row in rows)
    return Measured(all_fall and reordered == 0 and one_fewer == summaries, figures)


@erratum(
    "NL72.b-marks-words",
    "B loses on entities because it skips a word inside a phrase.",
    "B skips a word in the middle of a phrase in {inside} notes. It splits {split} gold spans, "
    "always between two phrases. B really loses because its precision is lower: it finds "
    "{b_hits} gold spans with {b_spans} predictions, and A finds {a_hits} with {a_spans}.",
    also_on="NL67",
)
def why_b_loses(study: Study) -> Measured:
    inside = split = at_first_word = 0
    for phrases, gold, row in zip(study.blind, study.gold, study.rows["B"], strict=True):
        ends = list(accumulate(len(tokenize(phrase)) for phrase in phrases))
        starts = [0, *ends[:-1]]
        if any(len(spans(row[start:end])) > 1 for start, end in zip(starts, ends, strict=True)):
            inside += 1
        gold_length = len(gold) - gold.count(NONE)  # the gold span opens the note
        pieces = spans(row[:gold_length])
        if len(pieces) > 1:
            split += 1
            if all(int(end) + 1 in starts for _, end, _ in pieces[:-1]):
                at_first_word += 1
    counts = system_counts(study)
    figures = {
        "inside": inside,
        "split": split,
        "at_first_word": at_first_word,
        "a_hits": counts["A"]["hits"],
        "b_hits": counts["B"]["hits"],
        "a_spans": counts["A"]["spans"],
        "b_spans": counts["B"]["spans"],
    }
    b_loses = study.systems["B"]["entity"] < study.systems["A"]["entity"]
    predicts_more = figures["b_spans"] > figures["a_spans"]
    return Measured(b_loses and predicts_more and inside < at_first_word == split, figures)


@erratum(
    "NL72.own-threshold",
    "B leads on tokens because it decides per token.",
    "The lead comes from the thresholds. If A is given B's threshold, {threshold}, then A scores "
    "{a} and B scores {b}.",
    also_on="NL66 NL67",
)
def why_b_leads(study: Study) -> Measured:
    thresholds = study.fiction.thresholds
    lowered = replace(study.fiction, thresholds=replace(thresholds, phrase=thresholds.token))
    a = token_accuracy(study.gold, label_tokens(lowered, "A", study.train, study.blind))
    b = study.systems["B"]["token"]
    holds = b_leads_tokens(study).holds and a >= b
    return Measured(holds, {"threshold": in_full(thresholds.token), "a": a, "b": b})


@erratum(
    "NL72.a-marks-phrases",
    "B beats A on tokens because of how they work, whatever the sample.",
    "It depends on the seed. A marks a phrase if gold marked it more than {threshold} of the time "
    "in training. For the {phrases} phrases of the kind '{kind}', that share is {long_run_rate} on "
    "average. So chance decides whether A marks each one, and with this seed it marks only "
    "{trusted} of them.",
    also_on="NL66",
)
def toss_of_a_coin(study: Study) -> Measured:
    """Look at the kind whose phrases' long-run rate is nearest to A's threshold.

    If the two are within a quarter of a standard error, A marks each phrase with a probability of
    40% to 60%. Each phrase must also be frequent in training, and B must lose with another seed.
    """
    fiction = study.fiction
    threshold = fiction.thresholds.phrase
    kind = min(fiction.kinds, key=lambda kind: abs(long_run_rate(fiction, kind) - threshold))
    rate, trusted = long_run_rate(fiction, kind), len(trusted_by_a(study) & set(kind.phrases))
    seen = sum(phrase in kind.phrases for note in study.train for phrase in note["phrases"])
    times_each = seen / len(kind.phrases)
    standard_error = sqrt(ratio(rate * (1 - rate), times_each))
    is_a_toss = times_each >= 10 and abs(rate - threshold) < standard_error / 4
    figures = {
        "threshold": in_full(threshold),
        "kind": kind.name,
        "phrases": len(kind.phrases),
        "long_run_rate": rate,
        "trusted": trusted,
    }
    is_unlucky = trusted < len(kind.phrases) / 2
    return Measured(is_a_toss and is_unlucky and b_leads_by_luck(study), figures)


def b_leads_by_luck(study: Study) -> bool:
    """B leads on tokens under this seed, but not under all of the first ten that a sweep tries."""
    fiction = study.fiction
    step = fiction.train_size + fiction.held_out_size
    seeds = range(fiction.seed + step, KEYS - fiction.stream_offset - step + 1, step)[:10]
    others = (Study(replace(fiction, seed=seed)) for seed in seeds)
    return b_leads_tokens(study).holds and not all(b_leads_tokens(each).holds for each in others)


def long_run_rate(fiction: Fiction, kind: Kind) -> float:
    """The share of a kind's phrases that occur in notes of that kind, in an endless corpus."""
    own = kind.share * (1 + fiction.chances.second_phrase)
    borrowed = fiction.chances.borrowed_phrase / len(fiction.kinds)
    return ratio(own + kind.share * borrowed, own + borrowed)


def trusted_by_a(study: Study) -> set[str]:
    rates = phrase_rates(study.fiction, study.train)
    return {phrase for phrase in rates if rates[phrase] > study.fiction.thresholds.phrase}


@erratum(
    "NL71.train-alone",
    "The systems learn from training alone (NL71).",
    "Nothing leaks from the held-out notes, but the systems also read the fiction's own list of "
    "each kind's phrases. C uses only that list: cutting its training data to one note changes its "
    "output on {c_rows} notes. A, B and lesson 1's generator each begin by guessing the note's "
    "kind, and use only phrases on the list as evidence. The list matters: without it, the "
    "generator could not ignore noise phrases, and its guess would change on {votes} notes.",
)
def fiction_is_read(study: Study) -> Measured:
    fiction = study.fiction
    rows = label_tokens(fiction, "C", study.train[:1], study.blind)
    first_kind = replace(fiction.kinds[0], phrases=fiction.kinds[0].phrases + fiction.noise)
    noise_as_events = replace(fiction, kinds=[first_kind, *fiction.kinds[1:]])
    summaries = summarize(noise_as_events, "generator", study.train, study.blind)
    c_rows = differing(rows, study.rows["C"])
    votes = differing(summaries, study.summaries["generator"])
    return Measured(c_rows == 0 and votes > 0, {"c_rows": c_rows, "votes": votes})


@erratum(
    "NL72.any-order",
    "No system derives from another (NL72).",
    "No system calls another, but A and B share the step that predicts a note's kind. There are "
    "{both} notes in which both mark something, and in all of them they use the same label.",
)
def shared_vote(study: Study) -> Measured:
    both = same = 0
    for row_of_a, row_of_b in zip(study.rows["A"], study.rows["B"], strict=True):
        marks_of_a, marks_of_b = set(row_of_a) - {NONE}, set(row_of_b) - {NONE}
        if marks_of_a and marks_of_b:
            both += 1
            if marks_of_a == marks_of_b:
                same += 1
    return Measured(same == both > 0, {"both": both, "same": same})


@erratum(
    "NL59.balanced-of-means",
    "F1 (the balanced form) is computed from the mean precision and the mean recall.",
    "That is a convention, and not an error. ROUGE tools report the mean of each note's F1, "
    "which is {copy} for the copy, {first} for first phrase, {selector} for the selector and "
    "{generator} for the generator.",
)
def mean_of_f(study: Study) -> Measured:
    figures = {
        procedure: mean([balanced(**sides) for sides in study.overlaps(procedure)])
        for procedure in ("copy", "first", "selector", "generator")
    }
    return Measured(True, figures)  # a convention, in any fiction


@erratum(
    "NL69.words-alone",
    "Lesson 2's overlap metric ignores which label marks a token (NL69).",
    "That is a convention, and not an error. If the label had to be right, D would get {d}, and "
    "its rank would be {place}.",
)
def labelled_overlap(study: Study) -> Measured:
    scores = {}
    for system, rows in study.rows.items():
        recalls = []
        for words, gold, row in zip(study.tokens, study.gold, rows, strict=True):
            rightly_labelled = [label if label in gold else NONE for label in row]
            found, wanted = marked(words, rightly_labelled), marked(words, gold)
            recalls.append(ratio(matches(found, wanted), len(wanted)))
        scores[system] = mean(recalls)
    ahead_of_d = sum(score > scores["D"] for score in scores.values())
    return Measured(True, {"d": scores["D"], "place": ahead_of_d + 1})  # a convention
