"""The corpus: invented notes, each drawn from a random stream of its own."""

from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from .fiction import KEYS, Fiction, Settings, checked
from .refusals import require

MOST_DRAWS = 11  # what a note takes when every chance happens

Blind = list[str]  # a note's phrases alone: all that a predictor may see


class Note(TypedDict):
    kind: str
    phrases: list[str]
    text: str
    summary: str


def scramble(key: int) -> int:
    """Send neighbouring keys far apart, so that neighbouring notes are unrelated."""
    key ^= key >> 16
    key = key * 2246822507 % KEYS
    key ^= key >> 13
    key = key * 3266489909 % KEYS
    return key ^ key >> 16


def random_stream(key: int, count: int) -> list[int]:
    """A linear congruential generator: simple enough to be the same in every language."""
    require(0 <= key < KEYS and count >= 0, "key must be in [0, 2^32) and count 0 or more")
    state = scramble(key)
    return [state := (state * 1664525 + 1013904223) % KEYS for _ in range(count)]


def draws(fiction: Fiction, number: int) -> Iterator[float]:
    """The numbers in [0, 1) that decide one note."""
    key = fiction["seed"] + fiction["stream_offset"] + number
    return (output / KEYS for output in random_stream(key, MOST_DRAWS))


def pick(items: Sequence[Any], draw: float) -> Any:
    return items[int(draw * len(items))]


def happens(chance: float, draw: float) -> bool:
    return draw < chance


def choose_kind(kinds: Sequence[Settings], draw: float) -> Settings:
    """Lay the shares end to end and see in which the draw falls."""
    running = 0.0
    for kind in kinds:
        running += kind["share"]
        if running > draw:
            return kind
    return kinds[-1]


def draw_note(fiction: Fiction, number: int) -> Note:
    """The deciding phrase always comes first. What follows it is chance."""
    stream, chances = draws(fiction, number), fiction["chances"]
    kind = choose_kind(fiction["kinds"], next(stream))
    phrases = [pick(kind["phrases"], next(stream))]
    if happens(chances["second_phrase"], next(stream)):
        phrases.append(pick(kind["phrases"], next(stream)))
    if happens(chances["borrowed_phrase"], next(stream)):
        lender = pick(fiction["kinds"], next(stream))
        phrases.append(pick(lender["phrases"], next(stream)))
    if happens(chances["noise"], next(stream)):
        phrases.append(pick(fiction["noise"], next(stream)))
    if happens(chances["line_marker"], next(stream)):
        phrases.append(pick(fiction["line_markers"], next(stream)))
    return make_note(fiction, kind["name"], phrases)


def make_note(fiction: Fiction, kind: str, phrases: list[str]) -> Note:
    """A rule writes the summary, not a person: it keeps the phrases of the note's own kind."""
    own = [phrase for phrase in phrases if fiction.kind_of.get(phrase) == kind]
    return Note(kind=kind, phrases=phrases, text=", ".join(phrases), summary=", ".join(own))


def corpus(fiction: Settings) -> dict[str, list[Note]]:
    """The first notes are for learning, and the last are held out for scoring."""
    fiction = checked(fiction)
    split = fiction["train_size"]
    notes = [draw_note(fiction, number) for number in range(split + fiction["held_out_size"])]
    return {"train": notes[:split], "held_out": notes[split:]}


def require_task(fiction: Fiction, train: list[Note], notes: list[Blind]) -> None:
    """Whatever predicts needs something to learn from, and a phrase in each note."""
    require(train, "train is empty: give at least one note")
    require(all(notes), "a blind note is empty: give it at least one phrase")
    for note in train:
        fiction.require_kind(note["kind"])
