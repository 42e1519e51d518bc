"""Mistakes in n-grams, clipping and the balanced form."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import exp
from typing import Any

from nlref import balanced, overlap, tokenize
from nlref.counting import matches, ratio
from nlref.text import ngrams
from nlspec.contract.mistakes import Function, Mistake


def on_ngrams(score: Function) -> Function:
    """An `overlap` from a function of the two lists of n-grams to (precision, recall)."""

    def stand_in(candidate: str, reference: str, n: int) -> dict[str, float]:
        precision, recall = score(ngrams(tokenize(candidate), n), ngrams(tokenize(reference), n))
        return {"precision": precision, "recall": recall}

    return stand_in


def shares(matched: int, found: Sequence[Any], wanted: Sequence[Any]) -> tuple[float, float]:
    return ratio(matched, len(found)), ratio(matched, len(wanted))


def present(items: Sequence[Hashable], among: Sequence[Hashable]) -> int:
    pool = set(among)
    return sum(item in pool for item in items)


def joined_with(separator: str) -> Function:
    return lambda tokens, n: (
        ngrams(tokens, n) if n == 1 else [separator.join(g) for g in runs(tokens, n)]
    )


def runs(tokens: list[str], n: int) -> list[tuple[str, ...]]:
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def within_phrases(candidate: str, reference: str, n: int) -> dict[str, float]:
    found, wanted = (
        [gram for phrase in text.split(", ") for gram in ngrams(tokenize(phrase), n)]
        for text in (candidate, reference)
    )
    return dict(
        zip(("precision", "recall"), shares(matches(found, wanted), found, wanted), strict=True)
    )


def rounded(scores: Any) -> dict[str, float]:
    return {key: round(score, 4) for key, score in scores.items()}


def with_brevity_penalty(found: Sequence[Any], wanted: Sequence[Any]) -> tuple[float, float]:
    precision, recall = shares(matches(found, wanted), found, wanted)
    if 0 < len(found) < len(wanted):
        precision *= exp(1 - len(wanted) / len(found))
    return precision, recall


def over_tokens(candidate: str, reference: str, n: int) -> dict[str, float]:
    found, wanted = tokenize(candidate), tokenize(reference)
    precision, recall = shares(matches(ngrams(found, n), ngrams(wanted, n)), found, wanted)
    return {"precision": precision, "recall": recall}


def larger_counts(found: Sequence[Hashable], wanted: Sequence[Hashable]) -> int:
    union = Counter(found) | Counter(wanted)
    return sum(union[gram] for gram in {*found} & {*wanted})


MISTAKES = [
    Mistake(
        "sides-swapped",
        "NL59.two-sides",
        "precision and recall are swapped",
        "Some libraries take the reference first. Precision divides by the candidate's n-grams.",
        replaces=overlap,
        by=lambda candidate, reference, n: overlap(reference, candidate, n),
    ),
    Mistake(
        "overlap-rounded",
        "NL59.two-sides",
        "overlap is rounded to four digits",
        "The lessons round only when they print. Return the unrounded number.",
        replaces=overlap,
        by=lambda candidate, reference, n: rounded(overlap(candidate, reference, n)),
    ),
    Mistake(
        "overlap-in-per-cent",
        "NL59.two-sides",
        "overlap is given in per cent",
        "Return a number from 0 to 1, although papers print ROUGE in per cent.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: shares(100 * matches(a, b), a, b)),
    ),
    Mistake(
        "smoothed-denominators",
        "NL59.two-sides",
        "scores are a little low, as if a small number were added to each denominator",
        "Divide by the count itself, and answer 0 when that is 0.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: [matches(a, b) / (len(side) + 1e-8) for side in (a, b)]),
    ),
    Mistake(
        "last-n-gram-lost",
        "NL59.two-sides",
        "the last n-gram of a text is lost",
        "A text of k tokens has k - n + 1 n-grams, not k - n.",
        replaces=ngrams,
        by=lambda tokens, n: ngrams(tokens, n)[:-1],
    ),
    Mistake(
        "n-grams-stop-at-commas",
        "NL59.n-grams",
        "n-grams stop at commas",
        "Form n-grams from the tokens of the whole text.",
        replaces=overlap,
        by=within_phrases,
    ),
    Mistake(
        "n-capped-at-two",
        "NL59.n-grams",
        "every n above 1 is taken as 2",
        "The lessons use only 1-grams and 2-grams. Form runs of any length.",
        replaces=ngrams,
        by=lambda tokens, n: ngrams(tokens, min(n, 2)),
    ),
    Mistake(
        "n-grams-in-chunks",
        "NL59.n-grams",
        "n-grams do not overlap",
        "Start an n-gram at every token.",
        replaces=ngrams,
        by=lambda tokens, n: ngrams(tokens, n)[::n],
    ),
    Mistake(
        "n-grams-unordered",
        "NL59.n-grams",
        "the order within an n-gram is ignored",
        "Two n-grams are the same only with their tokens in the same order.",
        replaces=ngrams,
        by=lambda tokens, n: [tuple(sorted(gram)) for gram in runs(tokens, n)],
    ),
    Mistake(
        "n-grams-run-together",
        "NL59.whole-tokens",
        "n-grams with the same letters match, as 'ab c' and 'a bc' do",
        "Compare n-grams token by token. If you need a string key, join the tokens with a space.",
        replaces=ngrams,
        by=joined_with(""),
    ),
    Mistake(
        "n-grams-joined-with-commas",
        "NL59.whole-tokens",
        "n-grams match if they are the same when joined with commas",
        "A token may contain a comma. If you need a string key, join the tokens with a space.",
        replaces=ngrams,
        by=joined_with(","),
    ),
    Mistake(
        "object-as-counter",
        "NL59.whole-tokens",
        "words such as 'constructor' are never matched",
        "In JavaScript, a plain object already has such keys. Count with a Map.",
        replaces=overlap,
        by=on_ngrams(
            lambda a, b: shares(
                matches([g for g in a if g not in ("constructor", "__proto__")], b), a, b
            )
        ),
    ),
    Mistake(
        "no-n-gram-crashes",
        "NL59.no-n-gram",
        "a text with no n-gram causes an error",
        "A text can be too short to have any n-gram. Answer 0 when a denominator is 0.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: (matches(a, b) / len(a), matches(a, b) / len(b))),
    ),
    Mistake(
        "no-n-gram-scores-one",
        "NL59.no-n-gram",
        "precision or recall is 1 when a text has no n-gram",
        "Return 0 when a denominator is 0.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: [matches(a, b) / len(side) if side else 1 for side in (a, b)]),
    ),
    Mistake(
        "equal-texts-score-one",
        "NL59.no-n-gram",
        "equal texts score 1 even with no n-gram",
        "If there is no n-gram, precision and recall are 0, even for equal texts.",
        replaces=overlap,
        by=lambda candidate, reference, n: (
            {"precision": 1, "recall": 1}
            if candidate == reference
            else overlap(candidate, reference, n)
        ),
    ),
    Mistake(
        "short-text-is-one-n-gram",
        "NL59.no-n-gram",
        "a text shorter than n counts as one n-gram",
        "Such a text has no n-gram.",
        replaces=ngrams,
        by=lambda tokens, n: [tuple(tokens)] if 0 < len(tokens) < n else ngrams(tokens, n),
    ),
    Mistake(
        "unclipped-counts",
        "NL60.smaller-count",
        "n-grams counted without clipping",
        "An n-gram matches no more often than the reference has it. Count both texts' n-grams, "
        "and add up the smaller of each pair of counts.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: shares(present(a, b), a, b)),
    ),
    Mistake(
        "unclipped-on-each-side",
        "NL60.smaller-count",
        "precision and recall each count their own matches, without clipping",
        "Precision and recall share one number of matches: the sum of the smaller count of each "
        "n-gram.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: (ratio(present(a, b), len(a)), ratio(present(b, a), len(b)))),
    ),
    Mistake(
        "reference-count",
        "NL60.smaller-count",
        "an n-gram matches as often as the reference has it",
        "The lesson's wording says so, but it means at most that often. Take the smaller of the "
        "two counts.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: shares(present(b, a), a, b)),
    ),
    Mistake(
        "larger-count",
        "NL60.smaller-count",
        "a shared n-gram matches as often as the larger of its two counts",
        "Take the smaller count.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: shares(larger_counts(a, b), a, b)),
    ),
    Mistake(
        "n-grams-in-a-set",
        "NL60.smaller-count",
        "a repeated n-gram counts once, as in a set",
        "Repeats count. Compare the two counts of each n-gram.",
        replaces=ngrams,
        by=lambda tokens, n: list(dict.fromkeys(ngrams(tokens, n))),
    ),
    Mistake(
        "matches-deduplicated",
        "NL60.smaller-count",
        "each distinct n-gram matches once at most",
        "Clip at the other text's count, and not at 1.",
        replaces=overlap,
        by=on_ngrams(lambda a, b: shares(len({*a} & {*b}), a, b)),
    ),
    Mistake(
        "only-words-clipped",
        "NL60.every-n",
        "only 1-grams are clipped",
        "The lesson's example repeats a word. Clip n-grams of every length.",
        replaces=overlap,
        by=lambda candidate, reference, n: (
            overlap if n == 1 else on_ngrams(lambda a, b: shares(present(a, b), a, b))
        )(candidate, reference, n),
    ),
    Mistake(
        "arithmetic-mean",
        "NL59.balanced",
        "the balanced form is the arithmetic mean",
        "The balanced form is the harmonic mean, F1. Use 2PR / (P + R).",
        replaces=balanced,
        by=lambda precision, recall: (precision + recall) / 2,
    ),
    Mistake(
        "geometric-mean",
        "NL59.balanced",
        "the balanced form is the geometric mean",
        "The balanced form is the harmonic mean, F1. Use 2PR / (P + R).",
        replaces=balanced,
        by=lambda precision, recall: (precision * recall) ** 0.5,
    ),
    Mistake(
        "factor-two-lost",
        "NL59.balanced",
        "the balanced form lacks its factor 2",
        "PR / (P + R) is half the harmonic mean. Double it.",
        replaces=balanced,
        by=lambda precision, recall: ratio(precision * recall, precision + recall),
    ),
    Mistake(
        "balanced-of-zeros-crashes",
        "NL59.balanced",
        "the balanced form of 0 and 0 causes an error",
        "Return 0 when precision and recall are both 0.",
        replaces=balanced,
        by=lambda precision, recall: 2 * precision * recall / (precision + recall),
    ),
    Mistake(
        "balanced-smoothed",
        "NL59.balanced",
        "the balanced form is a little low, as if a small number were added to its denominator",
        "Divide by P + R itself, and answer 0 when that is 0.",
        replaces=balanced,
        by=lambda precision, recall: 2 * precision * recall / (precision + recall + 1e-8),
    ),
    Mistake(
        "balanced-rounded",
        "NL59.balanced",
        "the balanced form is rounded to four digits",
        "The lessons round only when they print. Return the unrounded number.",
        replaces=balanced,
        by=lambda precision, recall: round(balanced(precision, recall), 4),
    ),
    Mistake(
        "recall-with-a-length-penalty",
        "NL61.recall-is-free",
        "recall is lowered for a candidate that is over twice as long as the reference",
        "Recall has no length penalty. A longer candidate lowers only precision.",
        replaces=overlap,
        by=on_ngrams(
            lambda a, b: (
                ratio(matches(a, b), len(a)),
                ratio(matches(a, b), max(len(b), len(a) / 2)),
            )
        ),
    ),
    Mistake(
        "brevity-penalty",
        "NL59.two-sides",
        "the precision of a short candidate is lowered by BLEU's brevity penalty",
        "There is no brevity penalty here. Precision is the matches divided by the candidate's "
        "n-grams.",
        replaces=overlap,
        by=on_ngrams(with_brevity_penalty),
    ),
    Mistake(
        "shares-of-tokens",
        "NL59.n-grams",
        "precision and recall divide by the number of tokens",
        "Divide by the number of n-grams. A text of k tokens has k - n + 1 of them.",
        replaces=overlap,
        by=over_tokens,
    ),
    Mistake(
        "balanced-brackets-lost",
        "NL59.balanced",
        "the balanced form is 2PR / P + R",
        "Divide by the whole sum: 2PR / (P + R).",
        replaces=balanced,
        by=lambda precision, recall: (
            2 * precision * recall / precision + recall if precision + recall else 0
        ),
    ),
    Mistake(
        "balanced-brackets-lost-and-zero-guarded",
        "NL59.balanced",
        "the balanced form is 2PR / P + R, or 0 if P or R is 0",
        "Divide by the whole sum: 2PR / (P + R).",
        replaces=balanced,
        by=lambda precision, recall: (
            ratio(2 * precision * recall, precision) + recall * bool(precision)
        ),
    ),
]
