"""The input of the laws, always within what the contract says may be sent.

Pools are small, so that repeats, ties and rates exactly on a threshold are common. Notes are not
built by the reference, which is under test too.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

from hypothesis import strategies as st

from nlref.values import NONE, BlindNote, Note, Row
from nlspec.contract.limits import kinds_of_phrases, whole_note
from nlspec.contract.operations import OPERATIONS

Settings = dict[str, Any]  # a fiction, as JSON

WORDS = ["su", "yok", "a", "ab", "Su", "su.", "b,c", "вода", "Çay", "水", "e-posta", "__proto__"]
LETTERS = "abABI zZ,,, \t\r\n.-_'!;\"\\09çÇğĞıŞßéÉвВωΩ水💧\u0301"
PLAIN_PHRASES = [
    " ".join(words)
    for length in (1, 2, 3)
    for words in product(["su", "yok", "Çay", "a.", "вода"], repeat=length)
]
PHRASES = [*PLAIN_PHRASES[:80], "constructor", "su  yok", "Su", "e-posta 水"]
NAMES = ["x", "y", "2", "1", "Meter fault", "a-x", "__proto__", "O"]
CHANCES = ("second_phrase", "borrowed_phrase", "noise", "line_marker")
THRESHOLDS = ("selector", "phrase", "token")

# For wide integers, floats and short bytes, hypothesis also draws constants from whichever modules
# are imported, so one seed would give each project other examples. It takes none as long as this.
entropy = st.binary(min_size=21, max_size=21)


def below(limit: int) -> st.SearchStrategy[int]:
    """Draw a whole number from 0 to below a limit."""
    return entropy.map(lambda data: int.from_bytes(data) % limit)


pieces = st.sampled_from([*WORDS[:3] * 3, *WORDS, "su,", ",", "\n"])
texts = st.lists(pieces, max_size=12).map(" ".join)
raw_texts = st.lists(st.sampled_from(LETTERS), max_size=30).map("".join)  # st.text writes to disk
word_lists = st.lists(st.sampled_from(WORDS[:4]), min_size=1, max_size=10)
orders = st.integers(1, 4)
keys = below(2**32) | below(2**31).map(lambda key: key + 2**31)
counts = below(1501)
tiny_sides = st.builds(lambda key, shift: key / 2 ** (32 + shift), keys, st.integers(0, 99))
sides = keys.map(lambda key: key / 2**32) | tiny_sides | st.sampled_from([0, 1, 0.5])
labels = st.sampled_from([NONE, "x", "y"] * 4 + NAMES + ["", "None"])
rows = st.lists(labels, max_size=10)
procedures = st.sampled_from(OPERATIONS["summarize"].choices["procedure"])
systems = st.sampled_from(OPERATIONS["label_tokens"].choices["system"])


@dataclass
class LabelledNotes:
    """Some notes as lesson 2's metrics see them. There is at least one token."""

    tokens: list[list[str]]
    gold: list[Row]
    predicted: list[Row]
    kinds: list[str]


# A word, its gold label, and its predicted label or None for the same as gold.
labelled_tokens = st.tuples(st.sampled_from(WORDS[:5]), labels, st.none() | labels)
first_notes = st.lists(labelled_tokens, min_size=1, max_size=7)
later_notes = st.lists(st.lists(labelled_tokens, max_size=7), max_size=3)
kind_names = st.sampled_from(NAMES[:3])


@st.composite
def labelled_notes(draw: st.DrawFn) -> LabelledNotes:
    notes = [draw(first_notes), *draw(later_notes)]
    return LabelledNotes(
        tokens=[[word for word, _, _ in note] for note in notes],
        gold=[[gold for _, gold, _ in note] for note in notes],
        predicted=[[gold if other is None else other for _, gold, other in note] for note in notes],
        kinds=[draw(kind_names) for _ in notes],
    )


def reordered(pool: list[str], start: int, step: int) -> list[str]:
    """The pool in another order, from two draws. `step` is a prime that divides no pool's size."""
    return [pool[(start + i * step) % len(pool)] for i in range(len(pool))]


starts = st.integers(0, len(PHRASES) - 1)
steps = st.sampled_from([1, 5, 11, 13, 17, 19])
fractions = st.sampled_from([0.5, 0, 1, 0.25, 1 / 3, 0.4, 0.6, 2 / 3, 0.75])
seeds = below(2**32 - 200)
list_lengths = st.integers(1, 3)
sizes = st.integers(1, 8)
weights_and_lengths = st.lists(st.tuples(st.integers(0, 3), list_lengths), min_size=1, max_size=4)


@st.composite
def fictions(draw: st.DrawFn) -> Settings:
    start, step = draw(starts), draw(steps)
    unused = reordered(PHRASES, start, step)
    names = reordered(NAMES, start, step)

    def take(count: int) -> list[str]:
        return [unused.pop(0) for _ in range(count)]

    drawn = draw(weights_and_lengths)
    weights = [weight for weight, _ in drawn]
    if not any(weights):
        weights[0] = 1
    kinds = []
    for i, (_, length) in enumerate(drawn):
        phrases = take(length)
        canonical = phrases[-1] if start % 3 == 2 else unused.pop(0)
        share = weights[i] / sum(weights)
        kinds.append({"name": names[i], "share": share, "canonical": canonical, "phrases": phrases})
    return {
        "seed": draw(seeds),
        "stream_offset": start,
        "train_size": draw(sizes),
        "held_out_size": draw(sizes),
        "report_word": WORDS[start % len(WORDS)],
        "filler": reordered(WORDS, start, step)[: 1 + start % 9],
        "noise": take(draw(list_lengths)),
        "line_markers": take(1 + start % 2),
        "chances": {key: draw(fractions) for key in CHANCES},
        "thresholds": {key: draw(fractions) for key in THRESHOLDS},
        "kinds": kinds,
    }


def phrases_by_kind(fiction: Settings) -> dict[str, list[str]]:
    return {kind["name"]: kind["phrases"] for kind in fiction["kinds"]}


@dataclass
class World:
    """A fiction with notes of any consistent form, not only those that its corpus would draw."""

    fiction: Settings
    train: list[Note]
    held_out: list[Note]
    blind: list[BlindNote]

    @property
    def candidates(self) -> list[str]:
        """A text for each held-out note, made of phrases that may or may not be its own."""
        return [", ".join(self.blind[i % len(self.blind)]) for i in range(len(self.held_out))]


picks = entropy.map(lambda data: data[1 : 2 + data[0] % 5])  # a note, as 1 to 5 places in a pool
some_notes = st.lists(picks, min_size=1, max_size=6)
few_notes = st.lists(picks, min_size=1, max_size=3)


def picked(numbers: bytes, pool: list[str]) -> list[str]:
    return [pool[number % len(pool)] for number in numbers]


@st.composite
def worlds(draw: st.DrawFn) -> World:
    fiction = draw(fictions())
    kind_of = kinds_of_phrases(fiction)
    events = list(kind_of)
    known = [*events, *events, *fiction["noise"], *fiction["line_markers"]]

    def note(numbers: bytes) -> Note:
        return whole_note(kind_of, picked(numbers[:1], events) + picked(numbers[1:], known))

    return World(
        fiction,
        train=[note(numbers) for numbers in draw(some_notes)],
        held_out=[note(numbers) for numbers in draw(few_notes)],
        blind=[picked(numbers, [*known, "never seen", "SU"]) for numbers in draw(few_notes)],
    )


def words_of(phrases: list[str]) -> list[str]:
    """Phrases hold no comma, so their words need no tokenizer."""
    return " ".join(phrases).lower().split()
