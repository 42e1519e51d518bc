"""Requests with very many different values in all, although no one list in them is too long.

A table of words that has a fixed size, or that numbers them in 16 bits, goes wrong only on these.
"""

from collections.abc import Iterator
from itertools import islice, product
from string import ascii_lowercase, digits

from nlref.values import NONE
from nlspec.contract.limits import MOST_NOTES, MOST_PHRASES, MOST_TOKENS

from .builders import TestInput, fiction, rows, world

VOCABULARY = 2**16 + 500
# If values are numbered as they come, those this far apart are the likeliest to be confused.
DISTANCES = (1000, 1024, 2048, 4096, 5000, 8192, 10_000, 2**14, 2**15, 50_000, 2**16)


def short_words(count: int) -> list[str]:
    """Make so many different words, as short as they can be, to stay within a request's size."""
    letters = ascii_lowercase + digits + "_+*!?"
    return ["".join(word) for word in islice(product(letters, repeat=3), count)]


def in_lists(items: list[str], length: int) -> list[list[str]]:
    return [items[start : start + length] for start in range(0, len(items), length)]


def many_in_all() -> Iterator[TestInput]:
    """Yield all the test inputs of this module."""
    yield from large_training_vocabulary()
    yield from large_vocabulary_of_rows()
    yield many_event_phrases()
    yield many_different_notes()


def large_training_vocabulary() -> Iterator[TestInput]:
    """Yield training notes of many words or phrases. Only the one that opens each note is marked.

    Confusing that one with any other brings its rate down to the threshold.
    """
    notes = in_lists(short_words(VOCABULARY), MOST_TOKENS - 10)
    openings = [note[0] for note in notes]
    settings = fiction({"cat": openings[::2], "dog": openings[1::2]})
    blind = [["north", note[0], note[1], note[-1]] for note in notes]
    yield world(settings, notes, blind).only_for("summarize selector", "label_tokens A")
    in_two_phrases = [[note[0], " ".join(note[1:])] for note in notes]
    yield world(settings, in_two_phrases, blind).only_for("label_tokens B")


def large_vocabulary_of_rows() -> Iterator[TestInput]:
    """Yield rows of many words, spans or labels. The last row sets early ones against late ones."""
    words = short_words(VOCABULARY)
    tokens = in_lists(words, MOST_TOKENS)
    marks = [["x"] * len(row) for row in tokens]
    late = [words[5 + distance] for distance in DISTANCES]
    gold, predicted = ["x"] + [NONE] * len(late), [NONE] + ["x"] * len(late)
    yield rows([*marks, gold], [*marks, predicted], [*tokens, [words[5], *late]]).only_for(
        "marked_recall"
    )

    one_token_spans = [["x", "y"] * (MOST_TOKENS // 2)] * 33
    nearly = [*one_token_spans[1:], ["x", "y"] * (MOST_TOKENS // 2 - 1) + ["y", "y"]]
    yield rows(one_token_spans, nearly).only_for("entity_scores")

    labels = in_lists(words[:10_500], 7)
    late = [words[5 + distance] for distance in DISTANCES if distance < 10_500]
    gold_rows = [*labels, *([words[5]] for _ in late)]
    yield rows(gold_rows, [*labels, *([label] for label in late)]).only_where("predicted")


def many_event_phrases() -> TestInput:
    """Build a fiction whose lists of phrases are all as long as they may be."""
    *phrases, noise, markers = in_lists([f"<{x}>" for x in short_words(10_000)], MOST_PHRASES)
    kinds = dict(zip(("cat", "dog", "owl"), phrases, strict=True))
    settings = fiction(kinds, noise=noise, line_markers=markers, train_size=30)
    places = [0, 47, 48, 95, 96, 97, 1023, 1024, MOST_PHRASES - 1]
    notes = [
        [own[place], noise[place], phrases[0][-1 - place]] for own in phrases for place in places
    ]
    scored = [(note, f"{note[0]}, {markers[-1]}") for note in notes]
    return world(settings, notes, [note[::-1] for note in notes], scored)


def many_different_notes() -> TestInput:
    """Build as many notes and candidates as a list may have, no two of which are alike."""
    events = ["purrs", "barks", "howls"]
    texts = [" ".join(words) for words in in_lists(short_words(3 * MOST_NOTES), 3)]
    notes = [[events[i % 3], text, events[i % 7 % 3]] for i, text in enumerate(texts)]
    scored = [(note, ", ".join(note[: 2 + i % 2])) for i, note in enumerate(notes)]
    settings = fiction({"cat": events[:1], "dog": events[1:]})
    return world(settings, notes[:9], notes, scored).only_where("notes", "held_out")
