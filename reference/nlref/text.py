"""How much of one text is in another."""

from collections.abc import Hashable, Sequence

from .counting import matches, ratio
from .guards import require, require_text
from .values import Overlap, Share, Text, Word


def tokenize(text: Text) -> list[Word]:
    """Lower-case the text, split it at white space, and strip commas from each word's ends."""
    require_text(text)
    pieces = text.lower().split()
    if "," not in text:
        return pieces
    tokens = []
    for piece in pieces:
        token = piece.strip(",")
        if token:
            tokens.append(token)
    return tokens


def ngrams(tokens: list[Word], n: int) -> Sequence[Hashable]:
    """Every run of n consecutive tokens."""
    if n == 1:
        return tokens
    if n > len(tokens):
        return []
    shifted = [tokens[shift:] for shift in range(n)]
    return list(zip(*shifted, strict=False))


def overlap(candidate: Text, reference: Text, n: int) -> Overlap:
    """ROUGE-N. Precision is the share of the candidate that matches, recall of the reference."""
    require(n >= 1, "n must be at least 1")
    found = ngrams(tokenize(candidate), n)
    wanted = ngrams(tokenize(reference), n)
    matched = matches(found, wanted)
    return {"precision": ratio(matched, len(found)), "recall": ratio(matched, len(wanted))}


def balanced(precision: Share, recall: Share) -> Share:
    """F1, the harmonic mean. It stays near the smaller side, so one side alone cannot raise it."""
    require(0 <= precision <= 1 and 0 <= recall <= 1, "precision and recall must be from 0 to 1")
    return ratio(2 * precision * recall, precision + recall)
