"""The input of the laws, which is always within what the contract says may be sent.

An example has few different strings, so that repeats, ties and rates exactly on a threshold are
common. wording.py chooses them. No note is built by the reference, which is under test too.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

from hypothesis import strategies as st

from nlref.values import NONE, Note, Row
from nlspec.contract.limits import is_name, is_phrase, kinds_of_phrases, whole_note
from nlspec.contract.operations import OPERATIONS
from nlspec.inputs.spellings import WHITE_SPACE_RUNS

from .wording import Wording, is_token

Settings = dict[str, Any]  # a fiction, as JSON
Item = TypeVar("Item")

WORDS = ["su", "yok", "var", "ev"]
NAMES = ["x", "y", "z", "w"]
CHANCES = ("second_phrase", "borrowed_phrase", "noise", "line_marker")
THRESHOLDS = ("selector", "phrase", "token")
PROCEDURES = OPERATIONS["summarize"].choices["procedure"]
SYSTEMS = OPERATIONS["label_tokens"].choices["system"]

# Numbers

# For integers from 100 up, floats and short bytes, hypothesis also draws constants from whichever
# modules are imported, so one seed would give each project other examples. It takes none this long.
entropy = st.binary(min_size=21, max_size=21)


def below(limit: int) -> st.SearchStrategy[int]:
    """Draw a whole number from 0 to below a limit."""
    return entropy.map(lambda data: int.from_bytes(data) % limit)


styles = st.integers(0, 7)
orders = st.integers(1, 4)
counts = below(1501)
keys = below(2**32) | st.sampled_from([0, 1, 2**31 - 1, 2**31, 2**32 - 1])
fractions = st.sampled_from([0.5, 0, 1, 0.25, 1 / 3, 0.4, 0.6, 2 / 3, 0.75])
scales = st.integers(0, 12).map(lambda digits: 10.0**-digits)
sides = fractions | st.builds(lambda key, scale: key / 2**32 * scale, below(2**32), scales)
procedures = st.sampled_from(PROCEDURES)
systems = st.sampled_from(SYSTEMS)


@st.composite
def side_pairs(draw: st.DrawFn) -> tuple[float, float]:
    """Draw a precision and a recall, which may be tiny, and may be close to each other."""
    one, other, closeness = draw(sides), draw(sides), draw(scales)
    return one, min(one + (other - one) * closeness, 1)


def picked(places: list[int], pool: list[Item]) -> list[Item]:
    return [pool[place % len(pool)] for place in places]


def rearranged(items: list[Item], turn: int) -> list[Item]:
    """Return the items in reverse order, starting from any one of them."""
    start = turn % len(items)
    return [*items[start:], *items[:start]][::-1]


# Texts

word_lists = st.lists(st.sampled_from(WORDS), min_size=1, max_size=10)
word_places = st.lists(st.integers(0, 3), min_size=1, max_size=10)
piece_places = st.lists(st.integers(0, 11), max_size=16)
white_space = st.sampled_from(WHITE_SPACE_RUNS)


@st.composite
def word_list_pairs(draw: st.DrawFn) -> tuple[list[str], list[str]]:
    """Draw two lists of tokens from one small vocabulary. Neither is empty."""
    style, one, other = draw(styles), draw(word_places), draw(word_places)
    words = Wording(style, one, other).in_place_of(WORDS, is_token)
    return picked(one, words), picked(other, words)


@st.composite
def several_texts(draw: st.DrawFn, count: int) -> list[str]:
    """Draw free-form texts that share their words, with commas and white space anywhere."""
    style, shapes = draw(styles), [draw(piece_places) for _ in range(count)]
    wording = Wording(style, shapes)
    a, b, c, d = wording.in_place_of(["su", "yok", "Su", "ev"], bool)
    gap = wording.shuffled(WHITE_SPACE_RUNS)[0]
    pieces = [f"{a} ", f"{b} ", f"{c} ", f"{a}, ", f"{b}{gap}", a, c, d, d, " ", ",", gap]
    return ["".join(picked(shape, pieces)) for shape in shapes]


texts = several_texts(1).map(lambda drawn: drawn[0])

# Rows of labels

label_places = st.lists(st.integers(0, 7), max_size=12)


def label_pool(wording: Wording) -> list[str]:
    """Return eight labels. Half of them are one mark, so that it often makes a long span."""
    x, y, z = wording.in_place_of(NAMES[:3], lambda text: text != NONE)
    return [NONE, x, y, z, x, x, NONE, x]


@st.composite
def label_rows(draw: st.DrawFn) -> Row:
    style, places = draw(styles), draw(label_places)
    return picked(places, label_pool(Wording(style, places)))


rows = label_rows()
labels = st.sampled_from([NONE, *NAMES, "", "None"])


@dataclass
class LabelledNotes:
    """Some notes as lesson 2's metrics see them. There is at least one token."""

    tokens: list[list[str]]
    gold: list[Row]
    predicted: list[Row]
    kinds: list[str]
    fallback: str


# One number holds a token's word (of 3), whether it is mislabelled (1 in 4), and its label (of 8).
token_places = st.integers(0, 3 * 4 * 8 - 1)
first_notes = st.lists(token_places, min_size=1, max_size=7)
later_notes = st.lists(st.lists(token_places, max_size=7), max_size=3)


@st.composite
def labelled_notes(draw: st.DrawFn) -> LabelledNotes:
    style, notes, first_kind = draw(styles), [draw(first_notes), *draw(later_notes)], draw(orders)
    wording = Wording(style, notes, first_kind)
    words, pool = wording.in_place_of(WORDS[:3], bool), label_pool(wording)
    return LabelledNotes(
        tokens=[picked([place // 32 for place in note], words) for note in notes],
        gold=[picked(note, pool) for note in notes],
        predicted=[
            picked([place + (place // 8 % 4 == 1) for place in note], pool) for note in notes
        ],
        kinds=picked([first_kind + number for number in range(len(notes))], pool[1:4]),
        fallback=pool[2],
    )


# Fictions and their notes

SHORT_PHRASES = ["su", "yok", "var", "ev", "kapi", "vana", "boru", "sayac", "yol", "dam"]
kind_shapes = st.sampled_from([(weight, length) for length in (1, 2, 3) for weight in (1, 0, 2, 3)])
weights_and_lengths = st.lists(kind_shapes, min_size=1, max_size=4)
offsets = st.integers(0, 99)
sizes = st.integers(1, 8)
seeds = below(2**32 - 200)
note_lists = st.lists(st.lists(st.integers(0, 59), min_size=1, max_size=5), min_size=1, max_size=5)


def fiction_of(kinds: list[tuple[int, int]], wording: Wording) -> Settings:
    """Build a fiction from the weight of each kind and the number of its phrases."""
    short = wording.in_place_of(SHORT_PHRASES, is_phrase)
    pairs = [f"{short[i]} {short[i * 3 % 4]}" for i in range(len(short))]
    spare = [f"phrase {number}" for number in range(10)]  # in case two of the others are equal
    unused = iter(dict.fromkeys([*wording.shuffled(short + pairs), *spare]))
    names = wording.in_place_of(NAMES, is_name)
    weights = [weight for weight, _ in kinds]
    weights[0] += not any(weights)
    listed = []
    for name, weight, (_, length) in zip(names, weights, kinds, strict=False):
        phrases = [next(unused) for _ in range(length)]
        canonical = phrases[-1] if weight == 3 else next(unused)
        share = weight / sum(weights)
        listed.append({"name": name, "share": share, "canonical": canonical, "phrases": phrases})
    report_word, filler = wording.in_place_of(["bildirildi", "sey"], is_token)
    return {
        "seed": 0,
        "stream_offset": 0,
        "train_size": 1,
        "held_out_size": 1,
        "report_word": report_word,
        "filler": [filler],
        "noise": [next(unused), next(unused)],
        "line_markers": [next(unused)],
        "chances": dict.fromkeys(CHANCES, 0.5),
        "thresholds": dict.fromkeys(THRESHOLDS, 0.5),
        "kinds": listed,
    }


@st.composite
def fictions(draw: st.DrawFn) -> Settings:
    style, kinds = draw(styles), draw(weights_and_lengths)
    numbers = {
        "seed": draw(seeds),
        "stream_offset": draw(offsets),
        "train_size": draw(sizes),
        "held_out_size": draw(sizes),
        "chances": {key: draw(fractions) for key in CHANCES},
        "thresholds": {key: draw(fractions) for key in THRESHOLDS},
    }
    return fiction_of(kinds, Wording(style, kinds, numbers)) | numbers


def phrases_by_kind(fiction: Settings) -> dict[str, list[str]]:
    return {kind["name"]: kind["phrases"] for kind in fiction["kinds"]}


class World:
    """A fiction with notes of any consistent form, and not only those that its corpus would draw.

    There is a blind note and a candidate for each held-out note. They have some phrases in common.
    """

    def __init__(
        self,
        fiction: Settings,
        train: list[list[str]],
        held_out: list[list[str]],
        blind: list[list[str]],
    ) -> None:
        self.fiction, self.kind_of = fiction, kinds_of_phrases(fiction)
        self.train = [whole_note(self.kind_of, phrases) for phrases in train]
        self.held_out = [whole_note(self.kind_of, phrases) for phrases in held_out]
        self.blind = blind
        self.candidates = [", ".join(phrases) for phrases in blind]

    def __repr__(self) -> str:
        """Show what a failure is likely to depend on, with each note as its phrases."""
        parts = {
            "kinds": phrases_by_kind(self.fiction),
            "canonicals": [kind["canonical"] for kind in self.fiction["kinds"]],
            "thresholds": self.fiction["thresholds"],
            "train": phrases_of(self.train),
            "held_out": phrases_of(self.held_out),
            "blind": self.blind,
        }
        return "World(" + "".join(f"\n    {name}={value}," for name, value in parts.items()) + "\n)"

    def with_thresholds(self, **thresholds: float) -> Settings:
        """Return the fiction with some of its thresholds changed."""
        return self.fiction | {"thresholds": self.fiction["thresholds"] | thresholds}


def phrases_of(notes: list[Note]) -> list[list[str]]:
    """Make whole notes blind."""
    return [note["phrases"] for note in notes]


@st.composite
def worlds(draw: st.DrawFn) -> World:
    style, kinds = draw(styles), draw(weights_and_lengths)
    thresholds = {key: draw(fractions) for key in THRESHOLDS}
    train, others = draw(note_lists), draw(note_lists)
    fiction = fiction_of(kinds, Wording(style, kinds, thresholds, train, others))
    events = list(kinds_of_phrases(fiction))
    canonicals = [kind["canonical"] for kind in fiction["kinds"]]
    pool = [*events, *fiction["noise"], *events, *fiction["line_markers"], *canonicals, "unseen"]

    def whole(places: list[int]) -> list[str]:
        return picked(places[:1], events) + picked(places[1:], pool)

    return World(
        fiction | {"thresholds": thresholds},
        train=[whole(places) for places in train],
        held_out=[whole(places) for places in others],
        blind=[picked(places[::-1], pool) for places in others],
    )
