"""Laws of tokens, overlap and the balanced form.

Where a law has a precondition, its docstring names the case that pins a counterexample outside it.
"""

from nlref import tokenize as reference_tokens
from nlspec.tool.model.compare import TOLERANCE, same
from nlspec.tool.model.laws import Op, law

from .strategies import orders, raw_texts, sides, texts, word_lists


@law("NL59.white-space", raw_texts, raw_texts)
def texts_are_tokenized_piece_by_piece(tokenize: Op, left: str, right: str) -> bool:
    """The tokens of two texts joined by a space are those of one, then those of the other."""
    return same(tokenize(left) + tokenize(right), tokenize(f"{left} {right}"))


@law("NL59.commas", raw_texts)
def tokens_are_their_own_tokens(tokenize: Op, text: str) -> bool:
    """Tokens joined with a comma and a space give the same tokens again."""
    tokens = reference_tokens(text)
    return same(tokens, tokenize(", ".join(tokens)))


@law("NL60.smaller-count", texts, texts, orders)
def swapping_the_texts_swaps_the_sides(overlap: Op, one: str, other: str, n: int) -> bool:
    """Precision one way round is recall the other way round."""
    there, back = overlap(one, other, n), overlap(other, one, n)
    return same([there["precision"], there["recall"]], [back["recall"], back["precision"]])


@law("NL60.smaller-count", texts, texts, orders)
def overlap_stays_between_zero_and_one(overlap: Op, candidate: str, reference: str, n: int) -> bool:
    """Neither side is below 0 or above 1."""
    scores = overlap(candidate, reference, n)
    return all(0 <= scores[side] <= 1 for side in ("precision", "recall"))


@law("NL60.every-n", word_lists, word_lists, orders)
def clipping_never_overcounts(overlap: Op, found: list[str], wanted: list[str], n: int) -> bool:
    """Both sides imply the same number of matches, and no more than either text has n-grams."""
    sizes = [max(len(words) - n + 1, 0) for words in (found, wanted)]
    scores = overlap(" ".join(found), " ".join(wanted), n)
    matched = scores["precision"] * sizes[0]
    return same(matched, scores["recall"] * sizes[1]) and matched <= min(sizes) + TOLERANCE


@law("NL60.every-n", word_lists, orders)
def a_text_matches_itself(overlap: Op, words: list[str], n: int) -> bool:
    """If it has n tokens or more. Outside that: NL59.no-n-gram/equal-texts-shorter-than-n."""
    text = " ".join(words)
    return same({"precision": 1, "recall": 1}, overlap(text, text, min(n, len(words))))


@law("NL61.recall-is-free", texts, texts, texts, orders)
def appending_never_lowers_recall(
    overlap: Op, text: str, more: str, reference: str, n: int
) -> bool:
    """A candidate followed by a space and anything at all has at least the recall that it had."""
    longer = overlap(f"{text} {more}", reference, n)
    return bool(longer["recall"] >= overlap(text, reference, n)["recall"])


@law("NL61.recall-is-free", texts, texts, orders)
def foreign_words_never_raise_precision(overlap: Op, text: str, reference: str, n: int) -> bool:
    """If the reference lacks them. Outside that: NL61.recall-is-free/wanted-words-do-raise-it."""
    longer = overlap(f"{text} kayit alindi", reference, n)
    return bool(longer["precision"] <= overlap(text, reference, n)["precision"])


@law("NL61.recall-is-free", texts, word_lists)
def holding_the_reference_gives_recall_one(overlap: Op, more: str, words: list[str]) -> bool:
    """For 1-grams, in any order, if the reference has a token. Outside that:
    NL61.recall-is-free/not-for-an-empty-reference and NL61.recall-is-free/not-for-bigrams.
    """
    return same(1, overlap(" ".join([more, *reversed(words)]), " ".join(words), 1)["recall"])


@law("NL59.balanced", sides, sides)
def balanced_is_a_symmetric_low_mean(balanced: Op, precision: float, recall: float) -> bool:
    """It lies between the smaller side and the arithmetic mean, whichever side is which."""
    score = balanced(precision, recall)
    between = min(precision, recall) - TOLERANCE <= score <= (precision + recall) / 2 + TOLERANCE
    return between and same(score, balanced(recall, precision))
