"""Mistakes in n-grams, clipping and the balanced form."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from nlref import balanced, overlap, tokenize
from nlref.counting import matches, ratio
from nlref.text import ngrams

from .mistake import Mistake, Piece


def on_ngrams(score: Piece) -> Piece:
    """An `overlap` from a function of the two lists of n-grams to (precision, recall)."""

    def piece(candidate: str, reference: str, n: int) -> dict[str, float]:
        precision, recall = score(ngrams(tokenize(candidate), n), ngrams(tokenize(reference), n))
        return {"precision": precision, "recall": recall}

    return piece


def shares(matched: int, found: Sequence[Any], wanted: Sequence[Any]) -> tuple[float, float]:
    return ratio(matched, len(found)), ratio(matched, len(wanted))


def present(items: Sequence[Hashable], among: Sequence[Hashable]) -> int:
    pool = set(among)
    return sum(item in pool for item in items)


def joined_with(separator: str) -> Piece:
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


def larger_counts(found: Sequence[Hashable], wanted: Sequence[Hashable]) -> int:
    union = Counter(found) | Counter(wanted)
    return sum(union[gram] for gram in {*found} & {*wanted})


MISTAKES = [
    Mistake(
        "sides-swapped",
        "NL59.two-sides",
        "precision and recall are swapped",
        "Some libraries take the reference first. Precision divides by the candidate's n-grams.",
        overlap=lambda candidate, reference, n: overlap(reference, candidate, n),
    ),
    Mistake(
        "overlap-rounded",
        "NL59.two-sides",
        "overlap is rounded to four digits",
        "The lessons round when they print. Answer with the full number.",
        overlap=lambda candidate, reference, n: {
            k: round(v, 4) for k, v in overlap(candidate, reference, n).items()
        },
    ),
    Mistake(
        "overlap-in-per-cent",
        "NL59.two-sides",
        "overlap is given in per cent",
        "Papers print ROUGE that way. Answer with a fraction of 1.",
        overlap=on_ngrams(lambda a, b: shares(100 * matches(a, b), a, b)),
    ),
    Mistake(
        "smoothed-denominators",
        "NL59.two-sides",
        "a small number is added to each denominator",
        "That avoids dividing by 0, but moves every score. Test for 0 instead.",
        overlap=on_ngrams(lambda a, b: [matches(a, b) / (len(side) + 1e-8) for side in (a, b)]),
    ),
    Mistake(
        "last-n-gram-lost",
        "NL59.two-sides",
        "the last n-gram of a text is lost",
        "A text of k tokens has k - n + 1 n-grams, not k - n. Extend the loop by one.",
        ngrams=lambda tokens, n: ngrams(tokens, n)[:-1],
    ),
    Mistake(
        "n-grams-stop-at-commas",
        "NL59.n-grams",
        "n-grams stop at commas",
        "Phrases were taken for sentences. Tokenize the whole text, then form n-grams.",
        overlap=within_phrases,
    ),
    Mistake(
        "n-capped-at-two",
        "NL59.n-grams",
        "every n above 1 is taken as 2",
        "The lessons use only 1-grams and 2-grams. Form runs of any length.",
        ngrams=lambda tokens, n: ngrams(tokens, min(n, 2)),
    ),
    Mistake(
        "n-grams-in-chunks",
        "NL59.n-grams",
        "n-grams do not overlap",
        "The text was cut into chunks of n. Start an n-gram at every token.",
        ngrams=lambda tokens, n: ngrams(tokens, n)[::n],
    ),
    Mistake(
        "n-grams-unordered",
        "NL59.n-grams",
        "the order within an n-gram is ignored",
        "An n-gram was stored as a set or sorted. Keep its tokens in order.",
        ngrams=lambda tokens, n: [tuple(sorted(gram)) for gram in runs(tokens, n)],
    ),
    Mistake(
        "n-grams-run-together",
        "NL59.whole-tokens",
        "n-grams are joined with no separator",
        "Then 'ab c' equals 'a bc'. Join with a space, which no token holds.",
        ngrams=joined_with(""),
    ),
    Mistake(
        "n-grams-joined-with-commas",
        "NL59.whole-tokens",
        "n-grams are joined with a comma",
        "An array used as a key does that, but a token may hold a comma. Join with a space.",
        ngrams=joined_with(","),
    ),
    Mistake(
        "object-as-counter",
        "NL59.whole-tokens",
        "words such as constructor are never matched",
        "A plain JavaScript object already has such keys. Count in a Map.",
        overlap=on_ngrams(
            lambda a, b: shares(
                matches([g for g in a if g not in ("constructor", "__proto__")], b), a, b
            )
        ),
    ),
    Mistake(
        "no-n-gram-crashes",
        "NL59.no-n-gram",
        "a text with no n-gram causes a division by 0",
        "The lessons' texts are long enough. Answer 0 when a denominator is 0.",
        overlap=on_ngrams(lambda a, b: (matches(a, b) / len(a), matches(a, b) / len(b))),
    ),
    Mistake(
        "no-n-gram-scores-one",
        "NL59.no-n-gram",
        "a side with no n-gram scores 1",
        "Nothing asked seems like nothing missed. The rule gives 0.",
        overlap=on_ngrams(
            lambda a, b: [matches(a, b) / len(side) if side else 1 for side in (a, b)]
        ),
    ),
    Mistake(
        "equal-texts-score-one",
        "NL59.no-n-gram",
        "equal texts score 1 even with no n-gram",
        "It looks like a safe short cut. Remove it: with no n-gram both sides are 0.",
        overlap=lambda candidate, reference, n: (
            {"precision": 1, "recall": 1}
            if candidate == reference
            else overlap(candidate, reference, n)
        ),
    ),
    Mistake(
        "short-text-is-one-n-gram",
        "NL59.no-n-gram",
        "a text shorter than n counts as one n-gram",
        "A slice past the end still gives something. Such a text has no n-gram.",
        ngrams=lambda tokens, n: ngrams(tokens, n) or [tuple(tokens)] * bool(tokens),
    ),
    Mistake(
        "unclipped-counts",
        "NL60.smaller-count",
        "n-grams counted without clipping",
        "Each n-gram of the candidate was counted if the reference has it at all. Count both "
        "texts' n-grams, and add up the smaller of each pair of counts.",
        overlap=on_ngrams(lambda a, b: shares(present(a, b), a, b)),
    ),
    Mistake(
        "unclipped-on-each-side",
        "NL60.smaller-count",
        "each side counts its n-grams that the other has, without clipping",
        "Membership was taken for matching. Both sides share one number of matches: the "
        "sum of the smaller counts.",
        overlap=on_ngrams(
            lambda a, b: (ratio(present(a, b), len(a)), ratio(present(b, a), len(b)))
        ),
    ),
    Mistake(
        "reference-count",
        "NL60.smaller-count",
        "an n-gram matches as often as the reference has it",
        "The lesson's wording says so, but means at most that often. Take the smaller count.",
        overlap=on_ngrams(lambda a, b: shares(present(b, a), a, b)),
    ),
    Mistake(
        "larger-count",
        "NL60.smaller-count",
        "a shared n-gram matches by the larger count",
        "Union was taken for intersection. Take the smaller count.",
        overlap=on_ngrams(lambda a, b: shares(larger_counts(a, b), a, b)),
    ),
    Mistake(
        "n-grams-in-a-set",
        "NL60.smaller-count",
        "n-grams are kept in a set",
        "Sets make intersection easy, but lose repeats. Keep a count for each n-gram.",
        ngrams=lambda tokens, n: list(dict.fromkeys(ngrams(tokens, n))),
    ),
    Mistake(
        "matches-deduplicated",
        "NL60.smaller-count",
        "each distinct n-gram matches once at most",
        "Clipping was taken to mean clipping at 1. Clip at the other text's count.",
        overlap=on_ngrams(lambda a, b: shares(len({*a} & {*b}), a, b)),
    ),
    Mistake(
        "only-words-clipped",
        "NL60.every-n",
        "only 1-grams are clipped",
        "The lesson's example repeats a word. Clip n-grams of every length.",
        overlap=lambda candidate, reference, n: (
            overlap if n == 1 else on_ngrams(lambda a, b: shares(present(a, b), a, b))
        )(candidate, reference, n),
    ),
    Mistake(
        "arithmetic-mean",
        "NL59.balanced",
        "the balanced form is the arithmetic mean",
        "A plain average lets one side carry the other. Use 2PR / (P + R).",
        balanced=lambda precision, recall: (precision + recall) / 2,
    ),
    Mistake(
        "geometric-mean",
        "NL59.balanced",
        "the balanced form is the geometric mean",
        "BLEU combines its precisions that way. Use 2PR / (P + R).",
        balanced=lambda precision, recall: (precision * recall) ** 0.5,
    ),
    Mistake(
        "factor-two-lost",
        "NL59.balanced",
        "the balanced form lacks its factor 2",
        "PR / (P + R) is half the harmonic mean. Double it.",
        balanced=lambda precision, recall: ratio(precision * recall, precision + recall),
    ),
    Mistake(
        "balanced-of-zeros-crashes",
        "NL59.balanced",
        "the balanced form of 0 and 0 divides by 0",
        "The formula was used as it stands. Answer 0 when both sides are 0.",
        balanced=lambda precision, recall: 2 * precision * recall / (precision + recall),
    ),
    Mistake(
        "balanced-smoothed",
        "NL59.balanced",
        "a small number is added to the balanced form's denominator",
        "That avoids dividing by 0, but moves every score. Test for 0 instead.",
        balanced=lambda precision, recall: 2 * precision * recall / (precision + recall + 1e-8),
    ),
    Mistake(
        "balanced-rounded",
        "NL59.balanced",
        "the balanced form is rounded to four digits",
        "The lessons round when they print. Answer with the full number.",
        balanced=lambda precision, recall: round(balanced(precision, recall), 4),
    ),
]
