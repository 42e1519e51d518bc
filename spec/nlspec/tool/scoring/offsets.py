"""How spans by offset count, for the metrics that are about tokens.

A text is cut into pieces at the ends of its spans. Positions count only the characters that are
not white space, so neither the spaces in a text nor those around a span matter.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Any
from unicodedata import normalize

import numpy as np

from .data import NO_TOKEN, Entities
from .rows import Column, Numbering

Pieces = list[tuple[str, str]]  # the parts of a text, each with its kind or an empty string


def without_spaces(text: str) -> str:
    return normalize("NFC", "".join(text.split()))


def tokens_of(pieces: Pieces, own: Any) -> list[str]:
    """Return a record's own tokens, which are strings or offsets, or else its pieces' words."""
    if not isinstance(own, list):
        return [word for piece, _ in pieces for word in piece.split()]
    text = "".join(piece for piece, _ in pieces)
    return [text[x.get("start") : x.get("end")] if isinstance(x, dict) else str(x) for x in own]


def is_made_of(pieces: Pieces, tokens: list[str]) -> bool:
    """Tell whether some tokens make up a text."""
    return "".join(without_spaces(piece) for piece, _ in pieces) == "".join("".join(tokens).split())


def on_tokens(
    texts: list[Pieces], tokens: Column, kinds: Numbering[str]
) -> tuple[Column, Entities]:
    """Tag each token that a span touches. A span can be right only if it covers whole tokens."""
    sizes = np.array([len(without_spaces(token)) for token in tokens.values], np.int64)
    bounds = list(accumulate(sizes[tokens.rows.items].tolist(), initial=0))
    tags, entities, start = ["O"] * len(tokens.rows.items), [], 0
    for sentence, pieces in enumerate(texts):
        for piece, kind in pieces:
            end = start + len(without_spaces(piece))
            if kind:
                first, after = bisect_right(bounds, start) - 1, bisect_left(bounds, end)
                tags[first:after] = [f"B-{kind}"] + [f"I-{kind}"] * (after - first - 1)
                is_whole = (bounds[first], bounds[after]) == (start, end)
                ends = (first, after - 1) if is_whole else (NO_TOKEN, NO_TOKEN)
                entities.append((sentence, kinds[normalize("NFC", kind)], *ends))
            start = end
    column = Column(tokens.rows.with_items(np.arange(len(tags))), tags)
    return column, Entities(*np.array(entities, np.int64).reshape(-1, 4).T)
