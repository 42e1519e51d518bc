"""Laws of tokens, overlap and the balanced form."""

from hypothesis import example, given

from nlspec.contract.compare import TOLERANCE, same
from nlspec.contract.laws import Implementation, law

from .strategies import orders, raw_texts, sides, texts, word_lists


@law("NL59.white-space", operation="tokenize")
@given(left=raw_texts, right=raw_texts)
def texts_are_tokenized_piece_by_piece(impl: Implementation, left: str, right: str) -> None:
    """The tokens of two texts joined by a space are those of one, then those of the other."""
    assert impl.tokenize(f"{left} {right}") == impl.tokenize(left) + impl.tokenize(right)


@law("NL59.commas", operation="tokenize")
@given(text=raw_texts)
def tokens_are_their_own_tokens(impl: Implementation, text: str) -> None:
    """Tokens joined with a comma and a space give the same tokens again."""
    tokens = impl.tokenize(text)
    assert impl.tokenize(", ".join(tokens)) == tokens


@law("NL60.smaller-count", operation="overlap")
@given(one=texts, other=texts, n=orders)
def swapping_the_texts_swaps_the_sides(impl: Implementation, one: str, other: str, n: int) -> None:
    """Precision one way round is recall the other way round."""
    there = impl.overlap(one, other, n)
    back = impl.overlap(other, one, n)
    assert same(there["precision"], back["recall"])
    assert same(there["recall"], back["precision"])


@law("NL60.smaller-count", operation="overlap")
@given(candidate=texts, reference=texts, n=orders)
def overlap_stays_between_zero_and_one(
    impl: Implementation, candidate: str, reference: str, n: int
) -> None:
    """Neither precision nor recall is ever below 0 or above 1."""
    scores = impl.overlap(candidate, reference, n)
    assert 0 <= scores["precision"] <= 1
    assert 0 <= scores["recall"] <= 1


@law("NL60.every-n", operation="overlap")
@given(found=word_lists, wanted=word_lists, n=orders)
@example(found=["su", "su"], wanted=["su"], n=1)
def clipping_never_overcounts(
    impl: Implementation, found: list[str], wanted: list[str], n: int
) -> None:
    """Clipping never overcounts: precision and recall imply the same number of matches, and no
    more than either text has n-grams.
    """
    found_ngrams = max(len(found) - n + 1, 0)
    wanted_ngrams = max(len(wanted) - n + 1, 0)
    scores = impl.overlap(" ".join(found), " ".join(wanted), n)
    matched = scores["precision"] * found_ngrams
    assert same(matched, scores["recall"] * wanted_ngrams)
    assert matched <= min(found_ngrams, wanted_ngrams) + TOLERANCE


@law("NL60.every-n", operation="overlap")
@given(words=word_lists, n=orders)
def a_text_matches_itself(impl: Implementation, words: list[str], n: int) -> None:
    """A text of n tokens or more scores 1 against itself. For a shorter one, see
    NL59.no-n-gram/equal-texts-shorter-than-n.
    """
    text = " ".join(words)
    scores = impl.overlap(text, text, min(n, len(words)))
    assert same(scores["precision"], 1)
    assert same(scores["recall"], 1)


@law("NL61.recall-is-free", operation="overlap")
@given(text=texts, more=texts, reference=texts, n=orders)
def appending_never_lowers_recall(
    impl: Implementation, text: str, more: str, reference: str, n: int
) -> None:
    """A candidate followed by a space and anything at all has at least the recall that it had."""
    before = impl.overlap(text, reference, n)
    after = impl.overlap(f"{text} {more}", reference, n)
    assert after["recall"] >= before["recall"]


@law("NL61.recall-is-free", operation="overlap")
@given(text=texts, reference=texts, n=orders)
def foreign_words_never_raise_precision(
    impl: Implementation, text: str, reference: str, n: int
) -> None:
    """Appending words that the reference lacks never raises precision. For other words, see
    NL61.recall-is-free/wanted-words-do-raise-it.
    """
    before = impl.overlap(text, reference, n)
    after = impl.overlap(f"{text} kayit alindi", reference, n)
    assert after["precision"] <= before["precision"]


@law("NL61.recall-is-free", operation="overlap")
@given(more=texts, words=word_lists)
def holding_the_reference_gives_recall_one(
    impl: Implementation, more: str, words: list[str]
) -> None:
    """A candidate that holds all words of the reference, in any order, has a 1-gram recall of 1.
    For the limits, see NL61.recall-is-free/not-for-an-empty-reference and
    NL61.recall-is-free/not-for-bigrams.
    """
    candidate = " ".join([more, *reversed(words)])
    assert same(impl.overlap(candidate, " ".join(words), 1)["recall"], 1)


@law("NL59.balanced", operation="balanced")
@given(precision=sides, recall=sides)
@example(precision=0, recall=0)
def balanced_is_a_symmetric_low_mean(impl: Implementation, precision: float, recall: float) -> None:
    """The balanced form lies between the smaller side and the plain average, and it does not matter
    which side is which.
    """
    score = impl.balanced(precision, recall)
    assert min(precision, recall) - TOLERANCE <= score <= (precision + recall) / 2 + TOLERANCE
    assert same(score, impl.balanced(recall, precision))
