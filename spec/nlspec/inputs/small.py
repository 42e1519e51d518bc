"""Every small input of each operation, smallest first. Each docstring states its bounds.

`more` is 0 in an ordinary run. In a deep one it is 1, and raises the bounds that it is added to.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from nlref.values import NONE

from .builders import Phrases, TestInput, fiction, world

Enumeration = Callable[[int], Iterator[TestInput]]
LABELS = (NONE, "x", "y")

# Its phrases share words, and one is a part of another.
TINY = fiction({"x": ["a", "b c"], "y": ["c"]}, ["x a", "d"], noise=["a d"], line_markers=["e"])
EVENTS = ["a", "b c", "c"]
KNOWN = [*EVENTS, "a d"]


def lists(items: Sequence[Any], most: int, least: int = 0) -> list[list[Any]]:
    """List every list of the items with a length from `least` to `most`."""
    return [list(each) for size in range(least, most + 1) for each in product(items, repeat=size)]


def notes(most: int) -> list[Phrases]:
    """List every note of the tiny fiction with up to `most` phrases."""
    return [[first, *rest] for rest in lists(KNOWN, most - 1) for first in EVENTS]


def cut_into_notes(tokens: list[Any]) -> Iterator[list[list[Any]]]:
    """Yield the tokens as one note, and as two in every way."""
    yield [tokens]
    for cut in range(1, len(tokens)):
        yield [tokens[:cut], tokens[cut:]]


def column(split: list[list[Any]], index: int) -> list[list[Any]]:
    return [[token[index] for token in note] for note in split]


def texts(more: int) -> Iterator[TestInput]:
    """Texts of up to 4 characters: a small letter, a capital, a comma, a space or a line end."""
    for letters in lists("aB, \n", 4 + 2 * more):
        yield TestInput({"text": "".join(letters)})


def pairs_of_texts(more: int) -> Iterator[TestInput]:
    """Pairs of texts of up to 4 tokens: over 3 words for n = 1 and 2, and over 2 for n = 3 to 5."""
    for words, orders in (("abc", (1, 2)), ("ab", (3, 4, 5))):
        each = [" ".join(tokens) for tokens in lists(words, 4 + more)]
        pairs = sorted(product(each, repeat=2), key=lambda pair: len(pair[0]) + len(pair[1]))
        singly = [{"n": n} for n in orders]
        for candidate, reference in pairs:
            yield TestInput({"candidate": candidate, "reference": reference}, singly)


def sides(more: int) -> Iterator[TestInput]:
    """Pairs of fractions with denominators up to 8."""
    wholes = range(1, 9 + 8 * more)
    shares = dict.fromkeys(Fraction(part, whole) for whole in wholes for part in range(whole + 1))
    for precision, recall in product(shares, repeat=2):
        yield TestInput({"precision": float(precision), "recall": float(recall)})


def streams(more: int) -> Iterator[TestInput]:
    """Keys below 64, with counts up to 4."""
    for key, count in product(range(640 if more else 64), range(5)):
        yield TestInput({"key": key, "count": count})


def corpora(more: int) -> Iterator[TestInput]:
    """The tiny fiction under seeds below 4, with each chance 0 or 1, and both sizes 1 or 2."""
    seeds = range(40 if more else 4)
    for train, held_out, seed, happen in product((1, 2), (1, 2), seeds, lists((0, 1), 4, 4)):
        chances = dict(zip(TINY["chances"], happen, strict=True))
        sizes = {"train_size": train, "held_out_size": held_out}
        yield world(TINY | sizes | {"seed": seed, "chances": chances})


def candidates(more: int) -> Iterator[TestInput]:
    """Candidates of up to 5 characters from 3, for each of two kinds whose phrases can overlap."""
    settings = fiction({"x": ["aab"], "y": ["b a"]}, ["bb", "aba"])
    for letters, kind in product(lists("ab ", 5 + 2 * more), "xy"):
        yield TestInput({"fiction": settings, "candidate": "".join(letters), "kind": kind})


def tasks(more: int) -> Iterator[TestInput]:
    """Training sets of up to 2 notes, each of up to 2 phrases from the tiny fiction's 4.

    Each answers, or is scored on, all such notes at once.
    """
    blind = [*lists(KNOWN, 2, least=1), ["b"]]
    scored = [(note, "") for note in notes(2)]
    for train in lists(notes(2), 2 + more, least=1):
        yield world(TINY, train, blind, scored)


def scored_candidates(more: int) -> Iterator[TestInput]:
    """One candidate of up to 3 tokens over 3 words, for a note of up to 2 phrases."""
    for words, note in product(lists("abc", 3 + 2 * more), notes(2)):
        yield world(TINY, scored=[(note, " ".join(words))])


def single_notes(more: int) -> Iterator[TestInput]:
    """Notes of up to 4 phrases from the tiny fiction's 4."""
    for note in notes(4 + more):
        yield world(TINY, scored=[(note, "")])


def single_rows(more: int) -> Iterator[TestInput]:
    """Rows of up to 5 tokens, over `none` and 3 marks."""
    for row in lists([*LABELS, "w"], 5 + more):
        yield TestInput({"labels": row, "fallback": "y"})


def pairs_of_rows(more: int) -> Iterator[TestInput]:
    """Gold and prediction of up to 3 tokens in one note or two, over `none` and 2 marks."""
    for tokens in lists(list(product(LABELS, repeat=2)), 3 + more, least=1):
        for split in cut_into_notes(tokens):
            yield TestInput({"gold": column(split, 0), "predicted": column(split, 1)})


def documents(more: int) -> Iterator[TestInput]:
    """Up to 2 notes of up to 2 tokens, over `none` and 2 marks, with either kind and fallback."""
    each = list(product("xy", lists(LABELS, 2 + more)))
    for chosen, fallback in product(lists(each, 2, least=1), "xy"):
        kinds, predicted = [kind for kind, _ in chosen], [row for _, row in chosen]
        yield TestInput({"kinds": kinds, "predicted": predicted, "fallback": fallback})


def marked_words(more: int) -> Iterator[TestInput]:
    """Up to 3 tokens in one note or two, over 2 words, each marked or not on either side."""
    for tokens in lists(list(product("ab", (NONE, "x"), (NONE, "y"))), 3 + more, least=1):
        for split in cut_into_notes(tokens):
            columns = {
                name: column(split, i) for i, name in enumerate(("tokens", "gold", "predicted"))
            }
            yield TestInput(columns)


ENUMERATIONS: dict[str, Enumeration] = {
    "tokenize": texts,
    "overlap": pairs_of_texts,
    "balanced": sides,
    "random_stream": streams,
    "corpus": corpora,
    "content_ok": candidates,
    "summarize": tasks,
    "score_summaries": scored_candidates,
    "gold_labels": single_notes,
    "label_tokens": tasks,
    "spans": single_rows,
    "token_accuracy": pairs_of_rows,
    "entity_scores": pairs_of_rows,
    "document_kind": single_rows,
    "document_accuracy": documents,
    "marked_recall": marked_words,
    "baselines": tasks,
}
