"""Mistakes in rates, votes and the majority, and in the procedures that learn them."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import Any

from nlref import gold_labels, label_tokens, summarize, tokenize
from nlref.counting import commonest
from nlref.fiction import Fiction
from nlref.learning import (
    Votes,
    count_votes,
    majority_kind,
    phrase_rates,
    rates,
    tally,
    trusted,
    voted_kind,
    word_rates,
)
from nlref.notes import make_note
from nlref.summaries import PROCEDURES
from nlref.systems import predicted_kinds
from nlref.validity import checked
from nlref.values import NONE, BlindNote, Note
from nlspec.contract.mistakes import Function, Mistake, Stateful, cached_by


def with_threshold(predictor: Any, own: str, value: Function) -> Function:
    """A procedure or system whose `own` threshold is `value(the fiction's thresholds)`."""

    def stand_in(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> Any:
        thresholds = replace(fiction.thresholds, **{own: value(fiction.thresholds)})
        return predictor.predict(replace(fiction, thresholds=thresholds), train, notes)

    return stand_in


def largest_share(fiction: Fiction, train: list[Note]) -> str:
    return max(fiction.kinds, key=lambda kind: kind.share).name


def once_a_note(train: list[Note]) -> list[Any]:
    return [note | {"phrases": list(dict.fromkeys(note["phrases"]))} for note in train]


def selecting(choose: Function) -> Function:
    """A selector from `choose(kept phrases, all phrases, rates)`."""

    def stand_in(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[str]:
        learned, threshold = phrase_rates(fiction, train), fiction.thresholds.selector
        kept = [[p for p in phrases if trusted(learned, p, threshold)] for phrases in notes]
        return [", ".join(choose(*pair, learned)) for pair in zip(kept, notes, strict=True)]

    return stand_in


def breaking_ties(choose: Function) -> Function:
    """A `voted_kind` that gives a tie to `choose(tied kinds)`."""

    def stand_in(votes: Votes, phrases: BlindNote, fallback: str) -> Any:
        sums = tally(votes, phrases)
        if not sums:
            return fallback
        most = max(sums.values())
        return choose([kind for kind in sums if sums[kind] == most])

    return stand_in


def in_object_order(keys: list[str]) -> list[str]:
    """JavaScript lists the keys that look like whole numbers first, in rising order."""
    indexes = [
        key for key in keys if re.fullmatch("0|[1-9][0-9]{0,9}", key) and int(key) < 2**32 - 1
    ]
    return sorted(indexes, key=int) + [key for key in keys if key not in indexes]


def tallying(weigh: Function) -> Function:
    """A `tally` in which a phrase adds `weigh(its votes)`."""
    return lambda votes, phrases: tally({p: weigh(counts) for p, counts in votes.items()}, phrases)


def in_fiction_order(fiction: Fiction, train: list[Note]) -> Votes:
    """Every phrase meets every kind, in the fiction's order, so that ties follow it."""
    counted = count_votes(fiction, train).items()
    return {
        p: Counter({kind: counts[kind] for kind in fiction.kind_named}) for p, counts in counted
    }


def all_vote(fiction: Fiction, train: list[Note]) -> Votes:
    every_phrase = [phrase for note in train for phrase in note["phrases"]]
    all_are_events = replace(fiction, kinds=[replace(fiction.kinds[0], phrases=every_phrase)])
    return count_votes(all_are_events, train)


def generating(fallback: Function) -> Function:
    """A generator that uses `fallback(fiction, train)` when there are no votes."""

    def stand_in(fiction: Fiction, train: list[Note], notes: list[BlindNote]) -> list[str]:
        first = fiction.kind_named[fallback(fiction, train)]
        kinds = [first, *(kind for kind in fiction.kinds if kind is not first)]
        return PROCEDURES["generator"].predict(replace(fiction, kinds=kinds), train, notes)

    return stand_in


def peeking(operation: Function) -> Function:
    """Learns from the blind notes too, taking the kind of each from its first phrase."""

    def stand_in(
        fiction: dict[str, Any], train: list[Note], notes: list[BlindNote], **which: str
    ) -> Any:
        known = checked(fiction)
        seen = [
            make_note(known, known.kind_of[p[0]], p) for p in notes if p and p[0] in known.kind_of
        ]
        return operation(fiction, train=train + seen if train else [], notes=notes, **which)

    return stand_in


def accumulating(operation: Function) -> Stateful:
    def make() -> Function:
        seen: dict[str, list[Note]] = {}

        def stand_in(fiction: dict[str, Any], train: list[Note], **others: Any) -> Any:
            earlier = seen.setdefault(repr(fiction["kinds"]), [])
            earlier += train
            return operation(fiction, train=earlier if train else [], **others)

        return stand_in

    return Stateful(make)


def words_once_a_note(fiction: Fiction, train: list[Note]) -> dict[str, float]:
    rows = (zip(tokenize(n["text"]), gold_labels(fiction, n), strict=True) for n in train)
    return rates(pair for row in rows for pair in {(word, label != NONE) for word, label in row})


MISTAKES = [
    Mistake(
        "selector-deduplicates",
        "NL63.selector",
        "the selector keeps a repeated phrase once",
        "Keep every occurrence of a phrase.",
        replaces=PROCEDURES["selector"].predict,
        by=selecting(lambda kept, phrases, learned: dict.fromkeys(kept or phrases[:1])),
    ),
    Mistake(
        "selector-always-keeps-the-first",
        "NL63.selector",
        "the selector always keeps the first phrase",
        "Judge the first phrase by its rate, like the others. Fall back on it only if no phrase "
        "is kept.",
        replaces=PROCEDURES["selector"].predict,
        by=selecting(
            lambda kept, phrases, learned: kept if kept[:1] == phrases[:1] else phrases[:1] + kept
        ),
    ),
    Mistake(
        "unseen-rated-one",
        "NL63.phrase-rate",
        "a phrase or word that is not in train has rate 1",
        "Give it a rate of 0.",
        replaces=trusted,
        by=lambda learned, item, threshold: learned.get(item, 1) > threshold,
    ),
    Mistake(
        "unseen-crashes",
        "NL63.phrase-rate",
        "a phrase or word that is not in train causes an error",
        "Give it a rate of 0.",
        replaces=trusted,
        by=lambda learned, item, threshold: learned[item] > threshold,
    ),
    Mistake(
        "phrase-rate-by-notes",
        "NL63.phrase-rate",
        "a phrase counts once in each training note",
        "That is a document frequency. Count each repeat.",
        replaces=phrase_rates,
        by=lambda fiction, train: phrase_rates(fiction, once_a_note(train)),
    ),
    Mistake(
        "phrase-rate-by-substring",
        "NL63.phrase-rate",
        "a phrase counts as kept when the summary contains its text",
        "Part of another phrase then counts too. Compare the phrase's kind with the note's.",
        replaces=phrase_rates,
        by=lambda fiction, train: rates(
            (p, p in n["summary"]) for n in train for p in n["phrases"]
        ),
    ),
    Mistake(
        "rates-from-the-first-thousand",
        "NL63.phrase-rate",
        "phrase rates are learned from the first 1,000 notes",
        "Learn from all of train.",
        replaces=phrase_rates,
        by=lambda fiction, train: phrase_rates(fiction, train[:1000]),
    ),
    Mistake(
        "at-or-above-threshold",
        "NL63.above",
        "a rate equal to its threshold counts as above it",
        "A rate must be strictly above its threshold. Use > and not >=.",
        replaces=trusted,
        by=lambda learned, item, threshold: learned.get(item, 0) >= threshold,
    ),
    Mistake(
        "seen-at-or-above-threshold",
        "NL63.above",
        "a learned rate equal to its threshold counts as above it",
        "A rate must be strictly above its threshold. Use > and not >=.",
        replaces=trusted,
        by=lambda learned, item, threshold: learned.get(item, -1) >= threshold,
    ),
    Mistake(
        "rates-as-exact-fractions",
        "NL63.above",
        "a rate is kept as an exact fraction, and compared with a floating-point threshold",
        "The double 0.6 is slightly less than 3/5. Compute the rate as a double too.",
        replaces=trusted,
        by=lambda learned, item, threshold: (
            Fraction(learned.get(item, 0)).limit_denominator() > threshold
        ),
    ),
    Mistake(
        "rates-rounded",
        "NL63.above",
        "rates are rounded to four digits",
        "Compare the unrounded rate with the threshold.",
        replaces=trusted,
        by=lambda learned, item, threshold: round(learned.get(item, 0), 4) > threshold,
    ),
    Mistake(
        "published-selector-threshold",
        "NL63.above",
        "the selector's threshold is always 0.5",
        "That is only the published fiction's setting. Read thresholds.selector.",
        replaces=PROCEDURES["selector"].predict,
        by=with_threshold(PROCEDURES["selector"], "selector", lambda given: 0.5),
    ),
    Mistake(
        "selector-may-say-nothing",
        "NL63.selector-fallback",
        "the selector gives an empty text when it keeps nothing",
        "If no phrase is kept, return the first phrase.",
        replaces=PROCEDURES["selector"].predict,
        by=selecting(lambda kept, phrases, learned: kept),
    ),
    Mistake(
        "selector-falls-back-on-the-copy",
        "NL63.selector-fallback",
        "the selector gives the whole note when it keeps nothing",
        "If no phrase is kept, return the first phrase.",
        replaces=PROCEDURES["selector"].predict,
        by=selecting(lambda kept, phrases, learned: kept or phrases),
    ),
    Mistake(
        "selector-falls-back-on-the-best",
        "NL63.selector-fallback",
        "the selector gives its best phrase when it keeps nothing",
        "If no phrase is kept, return the first phrase.",
        replaces=PROCEDURES["selector"].predict,
        by=selecting(
            lambda kept, phrases, learned: kept or [max(phrases, key=lambda p: learned.get(p, 0))]
        ),
    ),
    Mistake(
        "published-report-word",
        "NL63.generator",
        "the generator always says 'bildirildi'",
        "That is only the published fiction's setting. Read report_word.",
        replaces=PROCEDURES["generator"].predict,
        by=lambda fiction, train, notes: PROCEDURES["generator"].predict(
            replace(fiction, report_word="bildirildi"), train, notes
        ),
    ),
    Mistake(
        "votes-normalised",
        "NL63.votes",
        "each phrase's votes are scaled to sum to 1",
        "Add up the raw counts.",
        replaces=tally,
        by=tallying(lambda counts: {kind: n / counts.total() for kind, n in counts.items()}),
    ),
    Mistake(
        "winner-takes-the-phrase",
        "NL63.votes",
        "each phrase casts one vote, for its commonest kind",
        "A phrase brings all its votes, for every kind. Add them up.",
        replaces=tally,
        by=tallying(lambda counts: {commonest(counts): 1}),
    ),
    Mistake(
        "noise-votes",
        "NL63.votes",
        "noise and line markers vote",
        "Only event phrases get votes.",
        replaces=count_votes,
        by=all_vote,
    ),
    Mistake(
        "votes-for-the-own-kind",
        "NL63.votes",
        "a phrase's votes go to its kind in the fiction",
        "A vote goes to the kind of the training note in which the phrase occurs.",
        replaces=count_votes,
        by=lambda f, train: {
            p: Counter({f.kind_of[p]: c.total()}) for p, c in count_votes(f, train).items()
        },
    ),
    Mistake(
        "votes-once-a-training-note",
        "NL63.votes",
        "a phrase gets one vote for each training note",
        "Each repeat gives a vote.",
        replaces=count_votes,
        by=lambda fiction, train: count_votes(fiction, once_a_note(train)),
    ),
    Mistake(
        "votes-once-a-blind-note",
        "NL63.votes",
        "a phrase repeated in a blind note votes once",
        "Each repeat adds its votes.",
        replaces=tally,
        by=lambda votes, phrases: tally(votes, list(dict.fromkeys(phrases))),
    ),
    Mistake(
        "vote-tie-alphabetical",
        "NL63.vote-tie",
        "a tied vote goes to the name that sorts first",
        "Choose the tied kind that appears first as the votes are added up.",
        replaces=voted_kind,
        by=breaking_ties(min),
    ),
    Mistake(
        "vote-tie-reverse-alphabetical",
        "NL63.vote-tie",
        "a tied vote goes to the name that sorts last",
        "Choose the tied kind that appears first as the votes are added up.",
        replaces=voted_kind,
        by=breaking_ties(max),
    ),
    Mistake(
        "vote-tie-to-the-last",
        "NL63.vote-tie",
        "a tied vote goes to the kind that appears last",
        "Choose the tied kind that appears first as the votes are added up.",
        replaces=voted_kind,
        by=breaking_ties(lambda tied: tied[-1]),
    ),
    Mistake(
        "vote-tie-in-fiction-order",
        "NL63.vote-tie",
        "a tied vote goes to the earlier kind of the fiction",
        "That is the rule for the majority kind. Here, choose the tied kind that appears first as "
        "the votes are added up.",
        replaces=count_votes,
        by=in_fiction_order,
    ),
    Mistake(
        "vote-tie-in-object-order",
        "NL63.vote-tie",
        "a tied vote goes to a name such as '1', which a JavaScript object lists first",
        "Choose the tied kind that appears first as the votes are added up. A Map keeps that "
        "order.",
        replaces=voted_kind,
        by=breaking_ties(lambda tied: in_object_order(tied)[0]),
    ),
    Mistake(
        "generator-falls-back-on-the-majority",
        "NL63.no-votes",
        "with no votes the generator names the majority kind",
        "The generator falls back on the fiction's first kind. Only lesson 2's systems use the "
        "majority kind.",
        replaces=PROCEDURES["generator"].predict,
        by=generating(majority_kind),
    ),
    Mistake(
        "generator-falls-back-on-the-largest-share",
        "NL63.no-votes",
        "with no votes the generator names the kind with the largest share",
        "Fall back on the fiction's first kind, whatever its share.",
        replaces=PROCEDURES["generator"].predict,
        by=generating(largest_share),
    ),
    Mistake(
        "summarizer-learns-from-blind-notes",
        "NL63.train-alone",
        "summarizers learn from the notes that they summarize",
        "That leaks test data into training. Learn from train alone.",
        replaces=summarize,
        by=peeking(summarize),
    ),
    Mistake(
        "summarizer-accumulates",
        "NL63.train-alone",
        "summarizers keep what they learned in earlier calls",
        "Learn anew in each call, from its own train alone.",
        replaces=summarize,
        by=accumulating(summarize),
    ),
    Mistake(
        "phrase-rates-cached",
        "NL63.train-alone",
        "phrase rates are learned once for each fiction",
        "The same fiction may come with different training notes. Learn from train in each call.",
        replaces=phrase_rates,
        by=cached_by(lambda fiction, train: fiction, phrase_rates),
    ),
    Mistake(
        "systems-learn-from-blind-notes",
        "NL71.train-alone",
        "systems learn from the notes that they label",
        "That leaks test data into training. Learn from train alone.",
        replaces=label_tokens,
        by=peeking(label_tokens),
    ),
    Mistake(
        "word-rates-cached",
        "NL71.train-alone",
        "word rates are learned once for each fiction",
        "The same fiction may come with different training notes. Learn from train in each call.",
        replaces=word_rates,
        by=cached_by(lambda fiction, train: fiction, word_rates),
    ),
    Mistake(
        "majority-by-share",
        "NL71.majority",
        "the majority kind is the one with the largest share",
        "Count the kinds of the notes in train, which need not follow the shares.",
        replaces=majority_kind,
        by=largest_share,
    ),
    Mistake(
        "majority-is-the-first-kind",
        "NL71.majority",
        "the majority kind is the fiction's first",
        "Count the kinds of the notes in train, and choose the most frequent.",
        replaces=majority_kind,
        by=lambda fiction, train: fiction.kinds[0].name,
    ),
    Mistake(
        "majority-tie-by-train",
        "NL71.majority",
        "a tie for the majority kind goes to the kind that occurs first in train",
        "Choose the tied kind that the fiction lists first.",
        replaces=majority_kind,
        by=lambda fiction, train: commonest(Counter(note["kind"] for note in train)),
    ),
    Mistake(
        "majority-tie-alphabetical",
        "NL71.majority",
        "a tie for the majority kind goes to the name that sorts first",
        "Choose the tied kind that the fiction lists first.",
        replaces=majority_kind,
        by=lambda fiction, train: commonest(Counter(sorted(n["kind"] for n in train))),
    ),
    Mistake(
        "majority-tie-to-the-last",
        "NL71.majority",
        "a tie for the majority kind goes to the kind that the fiction lists last",
        "Choose the tied kind that the fiction lists first.",
        replaces=majority_kind,
        by=lambda fiction, train: majority_kind(replace(fiction, kinds=fiction.kinds[::-1]), train),
    ),
    Mistake(
        "word-rate-by-notes",
        "NL71.word-rate",
        "a word counts once in each training note",
        "That is a document frequency. Count each occurrence.",
        replaces=word_rates,
        by=words_once_a_note,
    ),
    Mistake(
        "word-rate-by-summary",
        "NL71.word-rate",
        "a word counts as marked whenever the summary has it",
        "The same word may also occur in an unmarked phrase. Read the gold label of each token.",
        replaces=word_rates,
        by=lambda f, train: rates(
            (w, w in tokenize(n["summary"])) for n in train for w in tokenize(n["text"])
        ),
    ),
    Mistake(
        "systems-fall-back-on-the-first-kind",
        "NL71.predicted-kind",
        "with no votes the predicted kind is the fiction's first",
        "Systems fall back on the majority kind. Only the generator uses the first kind.",
        replaces=predicted_kinds,
        by=lambda f, train, notes: [
            voted_kind(count_votes(f, train), p, f.kinds[0].name) for p in notes
        ],
    ),
    Mistake(
        "votes-carried-over",
        "NL63.train-alone",
        "the generator's sums of votes carry over from one blind note to the next",
        "Start the sums afresh for each note.",
        replaces=PROCEDURES["generator"].predict,
        by=lambda fiction, train, notes: PROCEDURES["generator"].predict(
            fiction, train, list(accumulate(notes))
        ),
    ),
]
