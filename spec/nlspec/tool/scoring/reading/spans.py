"""Reading spans by offset, as doccano, Prodigy, spaCy and transformers pipelines write them."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Any
from unicodedata import normalize

import numpy as np

from ..errors import BadData
from ..rows import Column, Numbering
from ..schemes import NO_TOKEN, Spans
from ..words import words
from .names import TEXT, matching
from .table import Table

KEYS = ("start", "start_offset"), ("end", "end_offset"), ("label", "entity_group", "entity")
EXAMPLE = '{"text": "Oslo is", "spans": [[0, 4, "LOC"]]}'
OFFSETS = "Offsets must count characters from 0, not bytes or UTF-16 units, and exclude the end."
JOIN = "Join the tokens into spans, as a pipeline does with aggregation_strategy."

Pieces = list[tuple[str, str]]  # a text cut at its spans, with each piece's kind or else ""


def as_span(value: Any) -> tuple[int, int, str] | None:
    """Return a span's start, end and kind, or None if the value is not a span."""
    if isinstance(value, dict):
        value = [next((value[key] for key in keys if key in value), None) for keys in KEYS]
    match value:
        case [int(start), int(end), str(kind)] if kind.strip():
            return start, end, kind.strip()
    return None


def has_spans(field: Any) -> bool:
    cells = field if isinstance(field, list) else []
    return any(isinstance(cell, list) and cell and as_span(cell[0]) for cell in cells)


def read_spans(
    table: Table, field: str, kinds: Numbering, gold: Table, tokens: Column | None
) -> tuple[Column, Column, Spans]:
    """Put a field's spans on gold's tokens, and return the tags, the tokens and the spans.

    A system that has no texts gets gold's. For gold itself, `tokens` is not yet known.
    """
    unknown = [None] * len(table)
    for item, answer in enumerate(table.fields.get("answer", [])):
        if answer in ("ignore", "reject"):  # Prodigy writes these.
            table.source.suspect(f"{table.at(item)} has the answer {answer}. Remove such records.")
    texts = [each.fields[name] for each in (table, gold) for name in matching(TEXT, each.fields)]
    pieces = [cut(table, field, item, text) for item, text in enumerate([*texts, unknown][0])]
    if not (tokens or table is gold):
        raise BadData(f"{table.source.name} has spans by offset, so gold needs its tokens too.")
    tokens = tokens or Column.of(map(tokens_of, pieces, gold.fields.get("tokens", unknown)))
    for item, (own, sentence) in enumerate(zip(pieces, tokens, strict=True)):
        if "".join(without_spaces(piece) for piece, _ in own) != "".join("".join(sentence).split()):
            raise BadData(
                f"{table.at(item)} has a text that differs from the text or the tokens at "
                f"{gold.at(item)}. Give both the same texts, in the same order."
            )
    return on_tokens(pieces, tokens, kinds)


def cut(table: Table, name: str, item: int, text: Any) -> Pieces:
    """Cut one item's text at its spans, and reject spans that do not fit it."""
    values, place = table.fields[name][item], table.at(item)
    if values is None and name == "spans":  # Prodigy leaves out an empty list.
        values = []
    spans = list(map(as_span, values)) if isinstance(values, list) else [None]
    if None in spans or not isinstance(text, str):
        raise BadData(f"{place} lacks a text or a list of spans. Write it as {EXAMPLE}.")
    pieces, before = [], 0
    for start, end, kind in sorted(filter(None, spans)):
        span = f"{place}: the span {[start, end, kind]}"
        if not (before <= start < end <= len(text) and text[start:end].strip()):
            raise BadData(f"{span} is empty, overlaps another, or is outside the text. {OFFSETS}")
        if kind.startswith(("B-", "I-")):
            raise BadData(f"{span} has a token's tag in place of a kind. {JOIN}")
        for pair in text[start - 1 : start + 1], text[end - 1 : end + 1]:
            if len(pair) == 2 and pair.isalnum() and len(words(pair)) == 1:
                table.source.suspect(f"{span} starts or ends inside a word. {OFFSETS}")
        pieces += [(text[before:start], ""), (text[start:end], kind)]
        before = end
    return [*pieces, (text[before:], "")]


def tokens_of(pieces: Pieces, own: Any) -> list[str]:
    """Return a record's own tokens, which are strings or offsets, or else its pieces' words."""
    if not isinstance(own, list):
        return [word for piece, _ in pieces for word in piece.split()]
    text = "".join(piece for piece, _ in pieces)
    return [text[x.get("start") : x.get("end")] if isinstance(x, dict) else str(x) for x in own]


def without_spaces(text: str) -> str:
    return normalize("NFC", "".join(text.split()))


def on_tokens(
    texts: list[Pieces], tokens: Column, kinds: Numbering
) -> tuple[Column, Column, Spans]:
    """Tag each token that a span touches. Positions leave out white space, so it never matters."""
    sizes = np.array([len(without_spaces(token)) for token in tokens.values], np.int64)
    bounds = list(accumulate(sizes[tokens.rows.items].tolist(), initial=0))
    tags, spans, start = ["O"] * len(tokens.rows.items), [], 0
    for sentence, pieces in enumerate(texts):
        for piece, kind in pieces:
            end = start + len(without_spaces(piece))
            if kind:
                first, after = bisect_right(bounds, start) - 1, bisect_left(bounds, end)
                tags[first:after] = [f"B-{kind}"] + [f"I-{kind}"] * (after - first - 1)
                is_whole = (bounds[first], bounds[after]) == (start, end)
                ends = (first, after - 1) if is_whole else (NO_TOKEN, NO_TOKEN)
                spans.append((sentence, kinds[normalize("NFC", kind)], *ends))
            start = end
    column = Column(tokens.rows.with_items(np.arange(len(tags))), tags)
    return column, tokens, Spans(*np.array(spans, np.int64).reshape(-1, 4).T)
