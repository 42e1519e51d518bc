"""The calculations of the random stream and of the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import NamedTuple

import nlref
from nlref.fiction import KEYS, Chances, Fiction, Kind
from nlref.notes import Dice, Item, draw_note, draws, scramble
from nlref.values import Note
from nlspec.contract.json_values import Described, JsonPath

from .steps import Step, notes_to_work_out, quote


def random_stream(key: int, count: int) -> Iterator[Step]:
    yield Step("NL56.stream-start", f"Scrambling the key gives the first state, {scramble(key)}.")
    rows = list(enumerate(nlref.random_stream(key, count)))
    yield Step("NL56.stream-step", "Each output is the next state.", ["index", "output"], rows)


class Draw(NamedTuple):
    """One random number, with what it decided. The fields are JSON keys of `nlspec trace`."""

    output: int
    draw: float
    decides: str
    outcome: object


class RecordingDice(Dice):
    """Dice that record what each draw decided."""

    def __init__(self, numbers: list[float]) -> None:
        super().__init__(numbers)
        self.numbers = iter(numbers)
        self.chances = iter(fields(Chances))
        self.made: list[Draw] = []

    def recorded(self, decides: str, outcome: Item) -> Item:
        draw = next(self.numbers)
        shown = outcome.name if isinstance(outcome, Kind) else outcome
        self.made.append(Draw(round(draw * KEYS), draw, Described(decides), shown))
        return outcome

    def happens(self, chance: float) -> bool:
        return self.recorded(f"{next(self.chances).name}, below {chance}?", super().happens(chance))

    def pick(self, items: Sequence[Item]) -> Item:
        return self.recorded(f"a pick among {len(items)}", super().pick(items))

    def choose_kind(self, kinds: Sequence[Kind]) -> Kind:
        return self.recorded("the kind, by its share", super().choose_kind(kinds))


def drawn(fiction: Fiction, number: int) -> tuple[Note, list[Draw]]:
    """Draw the note with this number, and return it with its draws."""
    dice = RecordingDice(draws(fiction, number))
    return draw_note(fiction, dice), dice.made


def note_steps(fiction: Fiction, number: int) -> Iterator[Step]:
    """Work out one note, from its key to its summary."""
    note, made = drawn(fiction, number)
    key = f"{fiction.seed} + {fiction.stream_offset} + {number}"
    yield Step("NL56.own-stream", f"Note {number} is drawn from the stream with the key {key}.")
    text = "A draw is output / 2^32. A pick among N items takes the one at floor(draw x N)."
    yield Step("NL56.draw-order", text, Draw._fields, made)
    yield Step("NL56.text", f"Its text is {quote(note['text'])}.")
    text = f"Its summary keeps the phrases of kind {quote(note['kind'])}: {quote(note['summary'])}."
    yield Step("NL57.own-phrases", text)


def corpus(fiction: Fiction, focus: JsonPath) -> Iterator[Step]:
    train, held_out = fiction.train_size, fiction.held_out_size
    text = f"The training notes ({train}) come first, and then the held-out notes ({held_out})."
    yield Step("NL71.last-are-held-out", text)
    numbers = range(train if "held_out" in focus else 0, train + held_out)
    for index in notes_to_work_out(focus[1:], len(numbers)):
        yield from note_steps(fiction, numbers[index])
