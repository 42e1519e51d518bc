"""The corpus: invented notes, each drawn from a random stream of its own."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from .fiction import KEYS, Fiction, Kind, Settings
from .guards import require
from .validity import checked
from .values import Corpus, KindName, Note, Phrase

MOST_DRAWS = 11  # the number of draws that a note uses if it gets every optional phrase

Item = TypeVar("Item")


def scramble(key: int) -> int:
    """Hash a key, so that notes with neighbouring keys are unrelated."""
    key = key ^ (key >> 16)
    key = (key * 2246822507) % KEYS
    key = key ^ (key >> 13)
    key = (key * 3266489909) % KEYS
    return key ^ (key >> 16)


def random_stream(key: int, count: int) -> list[int]:
    """A linear congruential generator: simple enough to be the same in every language."""
    require(0 <= key < KEYS and count >= 0, "key must be in [0, 2^32) and count 0 or more")
    state = scramble(key)
    outputs = []
    for _ in range(count):
        state = (state * 1664525 + 1013904223) % KEYS
        outputs.append(state)
    return outputs


def draws(fiction: Fiction, number: int) -> list[float]:
    """The numbers in [0, 1) that decide one note."""
    key = fiction.seed + fiction.stream_offset + number
    return [output / KEYS for output in random_stream(key, MOST_DRAWS)]


class Dice:
    """Makes random decisions, and uses up one draw for each."""

    def __init__(self, draws: Iterable[float]) -> None:
        self.draws = iter(draws)

    def happens(self, chance: float) -> bool:
        return next(self.draws) < chance

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(next(self.draws) * len(items))]

    def choose_kind(self, kinds: Sequence[Kind]) -> Kind:
        """Lay the shares end to end and choose the kind in whose share the draw falls."""
        draw = next(self.draws)
        running = 0.0
        for kind in kinds:
            running += kind.share
            if running > draw:
                return kind
        return kinds[-1]


def draw_note(fiction: Fiction, dice: Dice) -> Note:
    """A note always opens with a phrase of its own kind. Up to four more phrases may follow."""
    kind = dice.choose_kind(fiction.kinds)
    phrases = [dice.pick(kind.phrases)]
    if dice.happens(fiction.chances.second_phrase):
        phrases.append(dice.pick(kind.phrases))
    if dice.happens(fiction.chances.borrowed_phrase):
        lender = dice.pick(fiction.kinds)
        phrases.append(dice.pick(lender.phrases))
    if dice.happens(fiction.chances.noise):
        phrases.append(dice.pick(fiction.noise))
    if dice.happens(fiction.chances.line_marker):
        phrases.append(dice.pick(fiction.line_markers))
    return make_note(fiction, kind.name, phrases)


def make_note(fiction: Fiction, kind: KindName, phrases: list[Phrase]) -> Note:
    """A rule writes the summary, not a person: it keeps the phrases of the note's own kind."""
    own = [phrase for phrase in phrases if fiction.kind_of.get(phrase) == kind]
    return {"kind": kind, "phrases": phrases, "text": ", ".join(phrases), "summary": ", ".join(own)}


def corpus(fiction: Fiction | Settings) -> Corpus:
    """The first notes are for training, and the last are held out for scoring."""
    fiction = checked(fiction)
    notes = []
    for number in range(fiction.train_size + fiction.held_out_size):
        dice = Dice(draws(fiction, number))
        notes.append(draw_note(fiction, dice))
    return {"train": notes[: fiction.train_size], "held_out": notes[fiction.train_size :]}
