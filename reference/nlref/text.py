"""How much of one text is in another."""

from collections.abc import Hashable, Sequence

from .counting import matches, ratio
from .refusals import require


def tokenize(text: str) -> list[str]:
    """Lower-cased words. Commas at a word's ends go; every other character stays."""
    return [token for piece in text.lower().split() if (token := piece.strip(","))]


def ngrams(tokens: list[str], n: int) -> Sequence[Hashable]:
    """Every run of n consecutive tokens: the text read beside itself, shifted by 1 to n - 1."""
    if n == 1:
        return tokens
    if n > len(tokens):
        return []
    return list(zip(*[tokens[shift:] for shift in range(n)], strict=False))


def overlap(candidate: str, reference: str, n: int) -> dict[str, float]:
    """Precision: how much of the candidate is wanted. Recall: how much of the reference it has."""
    require(n >= 1, "n must be at least 1")
    found, wanted = ngrams(tokenize(candidate), n), ngrams(tokenize(reference), n)
    matched = matches(found, wanted)
    return {"precision": ratio(matched, len(found)), "recall": ratio(matched, len(wanted))}


def balanced(precision: float, recall: float) -> float:
    """The harmonic mean. It stays near the smaller side, so one side alone cannot raise it."""
    require(0 <= precision <= 1 and 0 <= recall <= 1, "precision and recall must be from 0 to 1")
    return ratio(2 * precision * recall, precision + recall)
