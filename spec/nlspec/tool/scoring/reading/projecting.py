"""Putting spans by offset on gold's tokens, for the metrics that count tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nlspec.tool.scoring.data import NO_TOKEN, Entities
from nlspec.tool.scoring.errors import BadData, warn
from nlspec.tool.scoring.rows import Numbering

from . import offsets
from .alignment import require_as_many
from .columns import Column, Tagged
from .offsets import CONVENTION, END_KEYS, START_KEYS, Sentence, Span, value_of
from .patterns import TOKENS_HEADING
from .table import Table, is_a_list

Place = tuple[int, int]  # the start and the end of a token


def gold_by_offset(column: Column) -> Tagged:
    """Read gold's spans, and make its tokens and tags."""
    table = column.table
    sentences = offsets.sentences_of(column, offsets.texts_of(table))
    places = [tokens_of_gold(table, row, sentence) for row, sentence in enumerate(sentences)]
    words = [
        [sentence.text[start:end].strip() for start, end in tokens]
        for sentence, tokens in zip(sentences, places, strict=True)
    ]
    tokens = Column.of_sentences(table, column.index, words)
    return Tagged(tag_column(column, sentences, places), tokens, places)


def system_by_offset(
    column: Column, gold: Tagged, kinds: Numbering[str]
) -> tuple[Tagged, Entities]:
    """Read a system's spans. Return them as tags on gold's tokens, and as entities."""
    table, golds = column.table, gold.tags.table
    require_as_many(golds, table, "sentence")
    if gold.places:
        texts, places = offsets.texts_of(golds), gold.places
        if offsets.text_column(table) is None:
            warn(f"{table.source.name} has no texts, so its spans are taken to be in gold's.")
        else:
            offsets.require_golds_texts(table, offsets.texts_of(table), golds, texts)
    elif gold.tokens:
        texts, names = offsets.texts_of(table), gold.tokens.names
        places = [
            located([names[word] for word in words], texts[row], table.at(row))
            for row, words in enumerate(gold.tokens.rows.lists())
        ]
    else:
        raise BadData(f"{table.source.name} has spans by offset, so give gold its tokens too.")
    sentences = offsets.sentences_of(column, texts)
    tags = tag_column(column, sentences, places)
    return Tagged(tags, None, places), entities(sentences, places, kinds)


def tag_column(column: Column, sentences: list[Sentence], places: list[list[Place]]) -> Column:
    tags = [tags_on(tokens, x.spans) for x, tokens in zip(sentences, places, strict=True)]
    return Column.of_sentences(column.table, column.index, tags)


def entities(
    sentences: list[Sentence], places: list[list[Place]], kinds: Numbering[str]
) -> Entities:
    """List spans by their tokens. One that does not start and end as tokens do is never right."""
    found, before = [], 0
    for row, (sentence, tokens) in enumerate(zip(sentences, places, strict=True)):
        for span in sentence.spans:
            under = tokens_under(span, tokens)
            is_whole = under and (tokens[under[0]][0], tokens[under[-1]][1]) == span[:2]
            ends = (before + under[0], before + under[-1]) if is_whole else (NO_TOKEN, NO_TOKEN)
            found.append((row, kinds[span.kind], *ends))
        before += len(tokens)
    return Entities(*np.array(found, np.int64).reshape(-1, 4).T)


def tokens_of_gold(table: Table, row: int, sentence: Sentence) -> list[Place]:
    """Return gold's own tokens, or else the pieces between white space, cut at gold's spans."""
    cells = zip(table.headings, table.rows[row], strict=True)
    own = next((x for name, x in cells if TOKENS_HEADING.fullmatch(name) and is_a_list(x)), ())
    if len(own):
        tokens = own_tokens(own, sentence.text, table.at(row))
    else:
        tokens = [found.span() for found in re.finditer(r"\S+", sentence.text)]
    cuts = sorted({end for span in sentence.spans for end in (span.start, span.end)})
    tokens = [
        piece
        for start, end in tokens
        for piece in pairwise(
            [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        )
    ]
    for span in sentence.spans:  # white space at a span's end joins the token beside it
        if not (covered := tokens_under(span, tokens)):
            raise BadData(f"{table.at(row)}: the span {list(span)} covers no token. {CONVENTION}")
        tokens[covered[0]] = span.start, tokens[covered[0]][1]
        tokens[covered[-1]] = tokens[covered[-1]][0], span.end
    return tokens


def own_tokens(tokens: Sequence[Any], text: str, place: str) -> list[Place]:
    """Return the places of tokens that are given as strings, or as objects with their offsets."""
    if all(isinstance(token, str) for token in tokens):
        return located(tokens, text, place)
    records = [token if isinstance(token, Mapping) else {} for token in tokens]
    places = [(value_of(x, START_KEYS), value_of(x, END_KEYS)) for x in records]
    ends = [0, *(end for each in places for end in each), len(text)]
    if not all(isinstance(end, int) for end in ends) or ends != sorted(ends):
        raise BadData(
            f"{place}: each token must be a string, or have a start and an end in the text, in "
            "order. Correct the tokens, or take them out."
        )
    return places


def located(tokens: Sequence[str], text: str, place: str) -> list[Place]:
    """Find tokens in a text. Refuse a text that has anything but them and white space."""
    places, end = [], 0
    for token in [*tokens, None]:
        start = len(text) if token is None else text.find(token, end)
        if start < 0 or text[end:start].strip():
            wanted = "end" if token is None else f"have {token[:60]!r}"
            raise BadData(
                f"{place}: at offset {end} the text goes on {text[end : end + 20]!r}, but gold's "
                f"tokens {wanted}. The text must be those tokens, with any white space between."
            )
        end = start + len(token or "")
        places.append((start, end))
    return places[:-1]


def tokens_under(span: Span, tokens: list[Place]) -> range:
    """Return the numbers of the tokens that share a character with a span."""
    first = bisect_right(tokens, span.start, key=lambda token: token[1])
    return range(first, bisect_left(tokens, span.end, key=lambda token: token[0]))


def tags_on(tokens: list[Place], spans: list[Span]) -> list[str]:
    """Tag each token that a span touches, in BIO. Of two spans in one token, the first has it."""
    tags = ["O"] * len(tokens)
    for span in spans:
        free = [n for n in tokens_under(span, tokens) if tags[n] == "O"]
        for n in free:
            tags[n] = ("B-" if n == free[0] else "I-") + span.kind
    return tags
