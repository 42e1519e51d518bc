"""Nearly equal numbers: a rate and its threshold, a draw and what it decides."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import fsum, nextafter
from random import Random
from typing import Any

from nlref.fiction import KEYS

from .builders import TestInput, fiction, texts, thresholds, world

# All small fractions, and some whose doubles go wrong when they are multiplied out or turned over.
RATES = sorted({Fraction(part, whole) for whole in range(1, 11) for part in range(whole + 1)}) + [
    Fraction(*pair)
    for pair in [(7, 25), (15, 22), (29, 50), (57, 100), (1, 49), (1, 1001), (999, 1000)]
]
WITH_THRESHOLDS = ("summarize selector", "label_tokens A", "label_tokens B")
CHANCE_DRAWS = {"second_phrase": 2, "borrowed_phrase": 4, "noise": 7, "line_marker": 9}
PICK_DRAWS = (1, 3, 5, 6, 8, 10)  # like the above, counted from 0 when every chance happens


def near_numbers(rng: Random) -> Iterator[TestInput]:
    """Yield the test inputs of this generator."""
    yield from near_sides(rng)
    yield from odd_keys()
    for rate in RATES:
        yield from near_thresholds(rate)
    yield from near_chances(rng)
    yield from near_shares(rng)
    yield from near_picks()
    yield from odd_numbers_elsewhere()
    for n in range(1, 8):
        yield texts("a b c d a", "b c d a b c", orders=[n]).only_where("n")


def around(value: float) -> list[float]:
    """Return the value, and the doubles next to it that are shares. No tiny one is sent for 0."""
    if value == 0:
        return [0, 1e-12]
    return [each for each in (value, nextafter(value, 0), nextafter(value, 2)) if each <= 1]


def near_sides(rng: Random) -> Iterator[TestInput]:
    """Yield precisions and recalls that are tiny, nearly equal, or round percentages."""
    small = [10.0**-power for power in (2, 3, 4, 5, 6, 7, 8, 9, 12, 20, 200)]
    middle = rng.uniform(0.1, 0.9)
    for step in small:
        for one, other in [
            (step, step),
            (step, 3 * step),
            (step, 1),
            (step, 0),
            (1 - step, 1),
            (middle, middle + step),
        ]:
            yield TestInput({"precision": one, "recall": other})
            yield TestInput({"precision": other, "recall": one})
    for percent in range(101):
        yield TestInput({"precision": percent / 100, "recall": rng.random()})
        yield TestInput({"precision": rng.random(), "recall": percent / 100})


def key_with(output: int, position: int) -> int:
    """Compute the key whose stream has this output at this position. Every step can be undone."""
    state = output
    for _ in range(position + 1):
        state = (state - 1013904223) * pow(1664525, -1, KEYS) % KEYS
    state ^= state >> 16
    state = state * pow(3266489909, -1, KEYS) % KEYS
    state ^= (state >> 13) ^ (state >> 26)
    state = state * pow(2246822507, -1, KEYS) % KEYS
    return state ^ (state >> 16)


def odd_keys() -> Iterator[TestInput]:
    """Yield keys, states and outputs of the random stream that lie around powers of two."""
    edges = sorted({(2**power + step) % KEYS for power in range(33) for step in (-1, 0, 1)})
    for edge in edges:
        for key in (edge, key_with(edge, -1), key_with(edge, 1)):
            yield TestInput({"key": key, "count": 4})
        if 2 < edge < KEYS - 9:
            yield drawing(seed=edge - 2)
            yield drawing(seed=1, stream_offset=edge)


def near_thresholds(rate: Fraction) -> Iterator[TestInput]:
    """Yield notes that give `barks` this rate, with thresholds on and beside it."""
    own, other = rate.numerator, rate.denominator - rate.numerator
    train = [["purrs", *["barks"] * other], ["howls", *["barks"] * own]]
    for threshold in around(float(rate)):
        settings = fiction(
            {"cat": ["purrs"], "dog": ["barks", "howls"]}, thresholds=thresholds(threshold)
        )
        yield world(settings, train, [["north", "barks", "hoots"]]).only_for(*WITH_THRESHOLDS)


def drawing(lists: int = 3, **changes: Any) -> TestInput:
    """Build a fiction with this many kinds, and as many phrases in every list."""
    numbers = range(lists)
    settings = fiction(
        {f"k{i}": [f"p{i}-{j}" for j in numbers] for i in numbers},
        noise=[f"n{i}" for i in numbers],
        line_markers=[f"m{i}" for i in numbers],
        train_size=2,
        held_out_size=1,
    )
    return world(settings | changes)


def near_chances(rng: Random) -> Iterator[TestInput]:
    """Yield fictions whose chances lie on and beside the draw that they are compared with."""
    for name, position in CHANCE_DRAWS.items():
        for output in (0, 1, KEYS // 2, KEYS - 1, rng.randrange(KEYS), rng.randrange(KEYS)):
            for value in {*around(output / KEYS), 0, 1, round(output / KEYS, 2)}:
                chances = dict.fromkeys(CHANCE_DRAWS, 1.0) | {name: value}
                yield from drawn_with(output, position, chances=chances)


def near_shares(rng: Random) -> Iterator[TestInput]:
    """Yield fictions whose shares have sums that fall on the draw, sums that doubles round, and
    sums a little off 1.
    """
    half = KEYS // 2
    cases = [(half, [share, 0, 1 - share]) for share in around(0.5)]
    cases += [(half + step, [0.1] * 10) for step in (-1, 0, 1)]
    for off in (-9e-10, 9e-10):
        cases += [(output, [0.5, 0.5 + off, 0]) for output in (half - 1, half, half + 1, KEYS - 1)]
    cases += [(0, [0, 1e-12, 1]), (KEYS - 1, [1, 0, 0]), (KEYS - 1, [1 - 1e-9, 1e-9])]
    for shares in rounding_shares(rng):
        cases.append((half, [*shares, 0.5]))
        edge = round(fsum(shares[:2]) * KEYS)
        cases.append((edge + rng.choice((-1, 0, 1)), [*shares, 0.5]))
    for output, shares in cases:
        kinds = [
            {"name": f"k{i}", "share": share, "canonical": f"c{i}", "phrases": [f"p{i}"]}
            for i, share in enumerate(shares)
        ]
        yield from drawn_with(output, 0, kinds=kinds)


def rounding_shares(rng: Random) -> Iterator[list[float]]:
    """Yield percentages that make a half. Added up in doubles, they end below, on and above it."""
    wanted = {-1: 12, 0: 12, 1: 12}
    while any(wanted.values()):
        cuts = [0, *sorted(rng.sample(range(1, 50), rng.randint(2, 9))), 50]
        shares = [(after - before) / 100 for before, after in pairwise(cuts)]
        total = list(accumulate(shares))[-1]
        side = 0 if total == 0.5 else 1 if total > 0.5 else -1
        if wanted[side]:
            wanted[side] -= 1
            yield shares


def near_picks() -> Iterator[TestInput]:
    """Yield fictions whose draw lies at the edge between two items of a list."""
    for position in PICK_DRAWS:
        for length in (2, 3, 7):
            edge = -(-KEYS * (length - 1) // length)  # the least output that picks the last item
            for output in (0, edge - 1, edge, KEYS - 1):
                yield from drawn_with(output, position, lists=length)


def odd_numbers_elsewhere() -> Iterator[TestInput]:
    """Yield extreme numbers in a fiction, which even an operation that ignores them must read."""
    for fraction, seed, offset in (
        (1e-12, KEYS - 9, 0),
        (nextafter(1, 0), 0, KEYS - 9),
        (0, 0, 0),
        (1, 1, 1),
    ):
        settings = fiction(
            {"cat": ["purrs"], "dog": ["barks"]},
            seed=seed,
            stream_offset=offset,
            chances=dict.fromkeys(CHANCE_DRAWS, fraction),
            thresholds=thresholds(fraction),
        )
        settings["kinds"][0]["share"], settings["kinds"][1]["share"] = fraction, 1 - fraction
        notes = [["purrs", "barks"], ["barks"]]
        yield world(settings, notes, notes, [(notes[0], "purrs")])


def drawn_with(output: int, position: int, **changes: Any) -> Iterator[TestInput]:
    """Yield a fiction whose first note has this draw, unless its key is among the very last."""
    seed = key_with(output, position)
    if seed < KEYS - 9:
        yield drawing(seed=seed, **changes)
