"""Laws of tokens, overlap and the balanced form."""

from collections import Counter

from hypothesis import example, given
from hypothesis import strategies as st

from nlspec.contract.compare import TOLERANCE, about
from nlspec.contract.laws import Implementation, law

from .strategies import orders, several_texts, side_pairs, texts, white_space, word_list_pairs

WordLists = tuple[list[str], list[str]]


def ngram_counts(words: list[str], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[start : start + n]) for start in range(len(words) - n + 1))


def implied_matches(
    impl: Implementation, candidate: list[str], reference: list[str], n: int
) -> tuple[float, float]:
    """Return the number of matches that precision implies, and the number that recall implies."""
    scores = impl.overlap(" ".join(candidate), " ".join(reference), n)
    return (
        scores["precision"] * ngram_counts(candidate, n).total(),
        scores["recall"] * ngram_counts(reference, n).total(),
    )


@law("NL59.white-space", operation="tokenize")
@given(pair=several_texts(2), gap=white_space)
def texts_are_tokenized_piece_by_piece(impl: Implementation, pair: list[str], gap: str) -> None:
    """Two texts joined by any white space have the tokens of one, then those of the other."""
    left, right = pair
    assert impl.tokenize(left + gap + right) == impl.tokenize(left) + impl.tokenize(right)


@law("NL59.commas", operation="tokenize")
@given(text=texts)
def tokens_are_their_own_tokens(impl: Implementation, text: str) -> None:
    """Tokens joined with a comma and a space give the same tokens again."""
    tokens = impl.tokenize(text)
    assert impl.tokenize(", ".join(tokens)) == tokens


@law("NL59.punctuation-stays", operation="tokenize")
@given(text=texts, commas=st.integers(0, 3))
def a_piece_loses_only_its_outer_commas(impl: Implementation, text: str, commas: int) -> None:
    """A text without white space is one token. It is put in lower case, and it loses the commas at
    its ends, but nothing else.
    """
    piece = ("," * commas).join(text.split()).strip(",") or "a"
    assert impl.tokenize("," * commas + piece + "," * commas) == [piece.lower()]


@law("NL59.n-grams", operation="overlap", also_calls=["tokenize"])
@given(pair=several_texts(2), n=orders)
def only_the_tokens_count(impl: Implementation, pair: list[str], n: int) -> None:
    """Two texts get the same scores as their tokens do, when those are joined with spaces."""
    plain = [" ".join(impl.tokenize(text)) for text in pair]
    assert impl.overlap(*pair, n) == about(impl.overlap(*plain, n))


@law("NL59.whole-tokens", operation="overlap")
@given(words=word_list_pairs(), n=st.integers(1, 99), place=st.integers(0, 98))
def one_other_word_spoils_an_ngram(
    impl: Implementation, words: WordLists, n: int, place: int
) -> None:
    """Two texts of n tokens share no n-gram if just one token differs, however large n is."""
    one = (words[0] * n)[:n]
    other = list(one)
    other[place % n] = next(word for word in [*words[1], "a", "b"] if word != one[place % n])
    assert impl.overlap(" ".join(one), " ".join(other), n) == about({"precision": 0, "recall": 0})


@law("NL60.smaller-count", operation="overlap")
@given(pair=several_texts(2), n=orders)
def swapping_the_texts_swaps_the_sides(impl: Implementation, pair: list[str], n: int) -> None:
    """Precision one way round is recall the other way round."""
    one, other = pair
    there = impl.overlap(one, other, n)
    back = impl.overlap(other, one, n)
    assert there["precision"] == about(back["recall"])
    assert there["recall"] == about(back["precision"])


@law("NL60.smaller-count", operation="overlap")
@given(pair=several_texts(2), n=orders)
def overlap_stays_between_zero_and_one(impl: Implementation, pair: list[str], n: int) -> None:
    """Neither precision nor recall is ever below 0 or above 1."""
    scores = impl.overlap(*pair, n)
    assert 0 <= scores["precision"] <= 1
    assert 0 <= scores["recall"] <= 1


@law("NL60.every-n", operation="overlap")
@given(words=word_list_pairs(), n=orders)
@example(words=(["su", "su"], ["su", "yok"]), n=1)
def clipping_never_overcounts(impl: Implementation, words: WordLists, n: int) -> None:
    """Clipping never overcounts. Take the smaller of each n-gram's counts in the two texts: the
    matches never exceed the sum of those. And once the candidate has a word as often as the
    reference does, repeating that word adds no match.
    """
    candidate, reference = words
    smaller_counts = (ngram_counts(candidate, n) & ngram_counts(reference, n)).total()
    for matches in implied_matches(impl, candidate, reference, n):
        assert matches <= smaller_counts + TOLERANCE

    word = reference[0]
    enough = candidate + [word] * (reference.count(word) - candidate.count(word))
    before = implied_matches(impl, enough, reference, 1)
    after = implied_matches(impl, [*enough, word], reference, 1)
    assert list(after) == about(list(before))


@law("NL60.every-n", operation="overlap")
@given(words=word_list_pairs(), n=orders)
def clipping_never_undercounts(impl: Implementation, words: WordLists, n: int) -> None:
    """Clipping removes no more than it must. The matches are never fewer than the sum of the
    smaller counts.
    """
    candidate, reference = words
    smaller_counts = (ngram_counts(candidate, n) & ngram_counts(reference, n)).total()
    for matches in implied_matches(impl, candidate, reference, n):
        assert matches >= smaller_counts - TOLERANCE


@law("NL60.every-n", operation="overlap")
@given(words=word_list_pairs(), n=st.integers(1, 12))
def a_text_matches_itself(impl: Implementation, words: WordLists, n: int) -> None:
    """A text of n tokens or more scores 1 against itself. A shorter one has no n-gram, and scores
    0, as in NL59.no-n-gram/equal-texts-shorter-than-n.
    """
    text = " ".join(words[0])
    score = 1 if len(words[0]) >= n else 0
    assert impl.overlap(text, text, n) == about({"precision": score, "recall": score})


@law("NL61.recall-is-free", operation="overlap")
@given(three=several_texts(3), n=orders)
def appending_never_lowers_recall(impl: Implementation, three: list[str], n: int) -> None:
    """A candidate followed by a space and anything at all has at least the recall that it had."""
    candidate, more, reference = three
    before = impl.overlap(candidate, reference, n)
    after = impl.overlap(f"{candidate} {more}", reference, n)
    assert after["recall"] >= before["recall"]


@law("NL61.recall-is-free", operation="overlap")
@given(words=word_list_pairs(), n=orders)
def foreign_words_never_raise_precision(impl: Implementation, words: WordLists, n: int) -> None:
    """Appending words that the reference lacks never raises precision. For other words, see
    NL61.recall-is-free/wanted-words-do-raise-it.
    """
    candidate, reference = words
    foreign = [word for word in [*candidate, "kayit"] if word not in reference]
    before = impl.overlap(" ".join(candidate), " ".join(reference), n)
    after = impl.overlap(" ".join(candidate + foreign), " ".join(reference), n)
    assert after["precision"] <= before["precision"]


@law("NL61.recall-is-free", operation="overlap")
@given(words=word_list_pairs(), order=st.permutations(range(8)))
def holding_the_reference_gives_recall_one(
    impl: Implementation, words: WordLists, order: list[int]
) -> None:
    """A candidate that holds all words of the reference, in any order and among any others, has a
    1-gram recall of 1. For the limits, see NL61.recall-is-free/not-for-an-empty-reference and
    NL61.recall-is-free/not-for-bigrams.
    """
    reference, others = words
    candidate = [word for start in order for word in (reference + others)[start :: len(order)]]
    assert impl.overlap(" ".join(candidate), " ".join(reference), 1)["recall"] == about(1)


@law("NL59.balanced", operation="balanced")
@given(sides=side_pairs())
@example(sides=(0, 0))
def balanced_is_a_symmetric_low_mean(impl: Implementation, sides: tuple[float, float]) -> None:
    """The balanced form lies between the smaller side and the plain average, and it does not matter
    which side is which. It is a low mean, since it is never above twice the smaller side.
    """
    precision, recall = sides
    score = impl.balanced(precision, recall)
    assert score == about(impl.balanced(recall, precision))
    assert min(sides) - TOLERANCE <= score <= (precision + recall) / 2 + TOLERANCE
    assert score <= 2 * min(sides) + TOLERANCE
