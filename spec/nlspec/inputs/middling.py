"""Inputs of middling size: a few to a few dozen items, with many coincidences among them.

A shortcut that tests for a pattern, such as equal lengths or a shared opening, is taken only when
that pattern is there. So these inputs are made of patterns, each with a few flaws.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, TypeVar

from nlref.fiction import KEYS
from nlref.learning import phrase_rates, word_rates
from nlref.validity import checked
from nlref.values import NONE
from nlspec.contract.limits import kinds_of_phrases, whole_note

from .builders import TestInput, fiction, rows, texts, world
from .mixed import NAMES, PHRASES, WORDS, any_text

Item = TypeVar("Item")
SIZES = (3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 17, 20, 24, 31, 33, 40, 48)


def patterned(rng: Random, items: Sequence[Item], size: int) -> list[Item]:
    """Make a sequence that repeats, runs, mirrors itself or is constant, or else is random."""
    unit = rng.choices(items, k=rng.randint(1, 4))
    half = rng.choices(items, k=(size + 1) // 2)
    patterns = [
        unit * size,
        [item for item in half * 2 for _ in range(rng.randint(1, 5))],
        half + half[::-1][size % 2 :],
        half * 2,
        sorted(half * 2, key=items.index),
        rng.sample((list(items) * size)[:size], size),
        rng.choices(items, k=size),
    ]
    return flawed(rng, items, rng.choice(patterns)[:size])


def flawed(rng: Random, items: Sequence[Item], sequence: list[Item]) -> list[Item]:
    """Change none, one or two items of a sequence."""
    sequence = list(sequence)
    for _ in range(rng.randint(0, 2) if sequence else 0):
        sequence[rng.randrange(len(sequence))] = rng.choice(items)
    return sequence


def rearranged(rng: Random, items: Sequence[Item], sequence: list[Item]) -> list[Item]:
    """Make a sequence of the same length that has much in common with one."""
    cut, size = rng.randint(0, len(sequence)), len(sequence)
    variants = [
        sequence,
        sequence[cut:] + sequence[:cut],
        sequence[-1:] + sequence[:-1],
        sequence[::-1],
        rng.sample(sequence, size),
        sequence[:cut] + rng.choices(items, k=size - cut),
        rng.choices(items, k=cut) + sequence[cut:],
    ]
    return flawed(rng, items, rng.choice(variants))


def related(rng: Random, items: Sequence[Item], sequence: list[Item]) -> list[Item]:
    """Make a sequence that shares a long stretch with one, and may be longer or shorter."""
    start, stop = sorted(rng.choices(range(len(sequence) + 1), k=2))
    near_an_end = rng.choice((rng.randint(0, 2), max(len(sequence) - rng.randint(0, 2), 0)))
    new = rng.choices(items, k=rng.randint(1, 3))
    variants = [
        sequence[:near_an_end] + new + sequence[near_an_end:],
        sequence[:start] + new + sequence[start:],
        sequence[:start] + sequence[stop:],
        sequence[start:stop],
        sequence[:stop] + sequence[start:],
        rearranged(rng, items, sequence),
    ]
    return rng.choice(variants)


def row_lengths(rng: Random, count: int) -> list[int]:
    """Make lengths that are equal, or have the sum or the ends of equal ones, or are in order."""
    usual = rng.choice((1, 2, 2, 3, 4, 6, 9, 17, count))
    lengths = [usual] * count
    inner = range(1, count - 1) if count > 3 and rng.random() < 0.5 else range(count)
    for _ in range(rng.choice((0, 1, 1, 2, count))):
        giver, taker = rng.choices(inner, k=2)
        moved = rng.randint(0, lengths[giver])
        lengths[giver] -= moved
        lengths[taker] += moved
    return rng.choice((lengths, lengths, lengths, sorted(lengths), sorted(lengths, reverse=True)))


def middling_rows(rng: Random) -> TestInput:
    """Make gold and predicted rows, in which whole rows repeat, and runs go on over their ends."""
    marks = NAMES[: rng.randint(1, 5)]
    labels, words = [NONE, *marks], WORDS[: rng.randint(2, 6)]
    lengths = row_lengths(rng, rng.choice((1, 2, 3, 4, 4, 5, 6, 7, 9, 12, 18)))

    def cut(sequence: list[str]) -> list[list[str]]:
        items = iter(sequence)
        own = [[next(items) for _ in range(length)] for length in lengths]
        twins = {len(row): row for row in own}
        return [twins[len(row)] if rng.random() < 0.2 else row for row in own]

    gold = patterned(rng, labels, sum(lengths))
    kinds, fallback = patterned(rng, marks, len(lengths)), rng.choice(labels)
    predicted, tokens = rearranged(rng, labels, gold), patterned(rng, words, sum(lengths))
    return rows(cut(gold), cut(predicted), cut(tokens), kinds, fallback)


def middling_world(rng: Random) -> TestInput:
    """Make a fiction of few phrases, notes that repeat, and thresholds that lie on real rates."""
    unused = rng.sample(PHRASES, len(PHRASES))
    names = rng.sample(NAMES, rng.randint(2, len(NAMES)))
    kinds = {name: [unused.pop() for _ in range(rng.randint(1, 3))] for name in names}
    settings = fiction(kinds, noise=[unused.pop(), unused.pop()], line_markers=[unused.pop()])
    events = [phrase for phrases in kinds.values() for phrase in phrases]
    phrases = [*events, *settings["noise"], *settings["line_markers"]]

    def notes(count: int) -> list[list[str]]:
        pool = [
            [
                rng.choice(events),
                *patterned(rng, rng.sample(phrases, 3), rng.choice((0, 1, 2, 3, 7))),
            ]
            for _ in range(rng.randint(2, 9))
        ]
        return patterned(rng, pool, count)

    train, held_out = notes(rng.choice(SIZES)), notes(rng.randint(2, 12))
    whole = [whole_note(kinds_of_phrases(settings), note) for note in train]
    learned = phrase_rates(checked(settings), whole), word_rates(checked(settings), whole)
    settings["thresholds"] = {
        name: rng.choice([x for x in learned[name == "token"].values() if 0 < x < 1] or [0.5])
        for name in settings["thresholds"]
    }
    settings |= drawing_settings(rng)
    blind = [related(rng, phrases, note) or note for note in held_out]
    scored = [(note, ", ".join(related(rng, phrases, note))) for note in held_out]
    return world(settings, train, blind, scored)


def drawing_settings(rng: Random) -> dict[str, Any]:
    """Make the settings of a corpus in which notes repeat, and some chances are equal."""
    names = ("second_phrase", "borrowed_phrase", "noise", "line_marker")
    return {
        "seed": rng.choice((rng.randrange(50), rng.randrange(KEYS // 2))),
        "stream_offset": rng.choice(SIZES),
        "train_size": rng.choice(SIZES),
        "held_out_size": rng.choice(SIZES[:9]),
        "chances": {name: rng.choice((0.2, 0.5, 0.5, 0.8)) for name in names},
    }


def some_of_each(rng: Random, times: int) -> Iterator[TestInput]:
    """Yield test inputs for every operation: so many worlds, and more of what costs less."""
    for _ in range(times):
        yield middling_world(rng)
        for _ in range(3):
            yield middling_rows(rng)
            words = WORDS[: rng.randint(2, 5)]
            one = patterned(rng, words, rng.choice((*SIZES, 66)))
            first, second = rng.sample([" ".join(one), " ".join(related(rng, words, one))], 2)
            yield texts(first, second, orders=(rng.randint(1, 3), rng.randint(2, 9))).only_where(
                "n"
            )
        yield TestInput({"text": ", ".join(patterned(rng, [any_text(rng, WORDS), "Su"], 5))})
        yield TestInput({"key": rng.randrange(KEYS), "count": rng.choice((*SIZES, 66))})
        whole = rng.choice(SIZES)
        precision, recall = (rng.randint(0, whole) / whole for _ in range(2))
        yield TestInput({"precision": precision, "recall": rng.choice((recall, 1 - precision))})


def many_coincidences(rng: Random) -> Iterator[TestInput]:
    yield from some_of_each(rng, 60)


def to_be_extended(rng: Random) -> Iterator[TestInput]:
    """Yield other such inputs, which an implementation cannot have cached yet."""
    yield from some_of_each(rng, 4)
