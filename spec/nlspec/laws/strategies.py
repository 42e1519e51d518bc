"""Generated input, always within what the contract says may be sent.

Pools are small, so that repeats, ties and rates exactly on a threshold are common.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

from hypothesis import strategies as st

from nlref.fiction import KEYS, NONE, Fiction
from nlref.learning import Row
from nlref.notes import Blind, Note, make_note
from nlspec.tool.model.operations import CHANCES

WORDS = ["su", "yok", "a", "ab", "Su", "su.", "b,c", "вода", "Çay", "水", "e-posta", "__proto__"]
LETTERS = "abABI zZ,,, \t\r\n.-_'!;\"\\09çÇğĞıŞßéÉвВωΩ水💧\u0301"
PLAIN_PHRASES = [
    " ".join(words)
    for length in (1, 2, 3)
    for words in product(["su", "yok", "Çay", "a.", "вода"], repeat=length)
]
PHRASES = [*PLAIN_PHRASES[:80], "constructor", "su  yok", "Su", "e-posta 水"]
NAMES = ["x", "y", "2", "1", "Meter fault", "a-x", "__proto__", "O"]

texts = st.lists(st.sampled_from([*WORDS[:3] * 3, *WORDS, "su,", ",", "\n"]), max_size=12).map(
    " ".join
)
raw_texts = st.text(LETTERS, max_size=30)
word_lists = st.lists(st.sampled_from(WORDS[:4]), min_size=1, max_size=10)
orders = st.integers(1, 4)
sides = st.floats(0, 1, allow_subnormal=False) | st.sampled_from([0, 1, 0.5])
keys = st.integers(0, KEYS - 1) | st.integers(KEYS // 2, KEYS - 1)
labels = st.sampled_from([NONE, "x", "y"] * 4 + NAMES + ["", "None"])
rows = st.lists(labels, max_size=10)


@dataclass
class Labelled:
    """Some notes as lesson 2's metrics see them. There is at least one token."""

    tokens: list[list[str]]
    gold: list[Row]
    predicted: list[Row]
    kinds: list[str]


@st.composite
def labelled(draw: st.DrawFn) -> Labelled:
    token = st.tuples(st.sampled_from(WORDS[:5]), labels, st.none() | labels)  # None: as gold
    notes = [draw(st.lists(token, min_size=1, max_size=7))]
    notes += draw(st.lists(st.lists(token, max_size=7), max_size=3))
    return Labelled(
        [[word for word, _, _ in note] for note in notes],
        [[gold for _, gold, _ in note] for note in notes],
        [[gold if other is None else other for _, gold, other in note] for note in notes],
        [draw(st.sampled_from(NAMES[:3])) for _ in notes],
    )


def dealt(pool: list[str], start: int, step: int) -> list[str]:
    """The pool in another order, from two draws. `step` is a prime that divides no pool's size."""
    return [pool[(start + i * step) % len(pool)] for i in range(len(pool))]


starts, steps = st.integers(0, len(PHRASES) - 1), st.sampled_from([1, 5, 11, 13, 17, 19])
fractions = st.sampled_from([0.5, 0, 1, 0.25, 1 / 3, 0.4, 0.6, 2 / 3, 0.75])
list_lengths, sizes = st.integers(1, 3), st.integers(1, 8)
kind_shapes = st.lists(st.tuples(st.integers(0, 3), list_lengths), min_size=1, max_size=4)


@st.composite
def fictions(draw: st.DrawFn) -> Fiction:
    start, step, shapes = draw(starts), draw(steps), draw(kind_shapes)
    unused, names = iter(dealt(PHRASES, start, step)), dealt(NAMES, start, step)
    weights = [weight for weight, _ in shapes]
    weights[0] += not any(weights)

    def take(count: int) -> list[str]:
        return [next(unused) for _ in range(count)]

    kinds: list[dict[str, Any]] = [
        {"name": name, "share": weight / sum(weights), "phrases": take(length)}
        for name, weight, (_, length) in zip(names, weights, shapes, strict=False)
    ]
    for kind in kinds:
        kind["canonical"] = kind["phrases"][-1] if start % 3 == 2 else next(unused)
    return Fiction(
        {
            "seed": draw(st.integers(0, KEYS - 200)),
            "stream_offset": start,
            "train_size": draw(sizes),
            "held_out_size": draw(sizes),
            "report_word": WORDS[start % len(WORDS)],
            "filler": dealt(WORDS, start, step)[: 1 + start % 9],
            "noise": take(draw(list_lengths)),
            "line_markers": take(1 + start % 2),
            "chances": {key: draw(fractions) for key in CHANCES},
            "thresholds": {key: draw(fractions) for key in ("selector", "phrase", "token")},
            "kinds": kinds,
        }
    )


@dataclass
class World:
    """A fiction with notes of any consistent form, not only those that its corpus would draw."""

    fiction: Fiction
    train: list[Note]
    held_out: list[Note]
    blind: list[Blind]

    @property
    def candidates(self) -> list[str]:
        """A text for each held-out note, made of phrases that may or may not be its own."""
        return [", ".join(self.blind[i % len(self.blind)]) for i in range(len(self.held_out))]


picks = st.lists(st.integers(0, 59), min_size=1, max_size=5)


@st.composite
def worlds(draw: st.DrawFn) -> World:
    fiction = draw(fictions())
    events = list(fiction.kind_of)
    known = [*events, *events, *fiction["noise"], *fiction["line_markers"]]

    def phrases(numbers: list[int], pool: list[str]) -> list[str]:
        return [pool[number % len(pool)] for number in numbers]

    def notes(most: int) -> list[Note]:
        drawn = draw(st.lists(picks, min_size=1, max_size=most))
        lists = [phrases(each[:1], events) + phrases(each[1:], known) for each in drawn]
        return [make_note(fiction, fiction.kind_of[each[0]], each) for each in lists]

    train, held_out = notes(6), notes(3)
    blind = draw(st.lists(picks, min_size=1, max_size=3))
    return World(
        fiction, train, held_out, [phrases(b, [*known, "never seen", "SU"]) for b in blind]
    )


procedures = st.sampled_from(["selector", "generator", "copy", "first"])
systems = st.sampled_from("ABCD")
