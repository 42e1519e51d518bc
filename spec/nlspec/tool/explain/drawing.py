"""The calculation of the random stream, and of the draws of a note."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import accumulate
from typing import NamedTuple

import nlref
from nlref.fiction import KEYS, Chances, Fiction, Kind
from nlref.notes import Dice, Item, draw_note, draws, scramble
from nlref.values import Note
from nlspec.contract.json_values import JsonPath

from .steps import MOST_ROWS, Step, is_wanted, listed, notes_in, number, quote, the_rest


def random_stream(focus: JsonPath, key: int, count: int) -> Iterator[Step]:
    states = [scramble(key), *nlref.random_stream(key, count)]
    yield Step(
        "NL56.stream-start", f"The key {key} is scrambled to the starting state {states[0]}."
    )
    indexes = notes_in(focus, count) if focus else range(min(count, MOST_ROWS))
    for index in indexes:
        said = f"Output {index} is the state after {states[index]}: {states[index + 1]}."
        yield Step("NL56.stream-step", said, gives=((index,), states[index + 1]))
    if not indexes or (not focus and count > MOST_ROWS):
        yield Step("NL56.stream-step", f"There are {count} outputs in all.")


class Draw(NamedTuple):
    """One draw, with what it decided."""

    value: float
    decides: str
    outcome: object
    how: str

    @property
    def output(self) -> int:
        return round(self.value * KEYS)


class RecordingDice(Dice):
    """Dice that write down what each draw decided."""

    def __init__(self, numbers: Sequence[float]) -> None:
        super().__init__(numbers)
        self.numbers = iter(numbers)
        self.chances = iter(fields(Chances))
        self.made: list[Draw] = []

    def happens(self, chance: float) -> bool:
        outcome, decides = super().happens(chance), f"{next(self.chances).name}, below {chance}?"
        self.made.append(Draw(next(self.numbers), decides, outcome, ""))
        return outcome

    def pick(self, items: Sequence[Item]) -> Item:
        item, draw = super().pick(items), next(self.numbers)
        outcome = item.name if isinstance(item, Kind) else item
        how = f"at {number(draw * len(items))}, so item {items.index(item)}"
        self.made.append(Draw(draw, f"a pick among {len(items)}", outcome, how))
        return item

    def choose_kind(self, kinds: Sequence[Kind]) -> Kind:
        kind = super().choose_kind(kinds)
        sums = [0.0, *accumulate(each.share for each in kinds)]
        index = kinds.index(kind)
        how = f"sums from {sums[index]!r} to {sums[index + 1]!r}"
        self.made.append(Draw(next(self.numbers), "the kind, by its share", kind.name, how))
        return kind


def drawn(fiction: Fiction, note_number: int) -> tuple[Note, list[Draw]]:
    """Draw a note, and return it with its draws."""
    dice = RecordingDice(draws(fiction, note_number))
    return draw_note(fiction, dice), dice.made


def note_steps(fiction: Fiction, note_number: int, path: JsonPath = ()) -> Iterator[Step]:
    """Work out one note, from its key to its summary."""
    note, made = drawn(fiction, note_number)
    terms = fiction.seed, fiction.stream_offset, note_number
    key = f"{' + '.join(map(str, terms))} = {sum(terms)}"
    yield Step("NL56.own-stream", f"Note {note_number} has the stream with key {key}.")
    words: dict[object, str] = {True: "yes", False: "no"}
    rows = [
        [x.output, f"{x.value:.10f}", x.decides, words.get(x.outcome) or quote(x.outcome), x.how]
        for x in made
    ]
    yield Step(
        "NL56.draw-order", "Its draws:", ["output", "draw", "decides", "outcome", "how"], rows
    )
    yield Step(
        "NL56.text", f"Its kind is {quote(note['kind'])}, and its text {quote(note['text'])}."
    )
    kinds = listed(
        quote(fiction.kind_of[x]) if x in fiction.kind_of else "no kind" for x in note["phrases"]
    )
    said = f"Its phrases are of {kinds}, so its summary is {quote(note['summary'])}."
    yield Step("NL57.own-phrases", said, gives=(path, note))


def corpus(focus: JsonPath, fiction: Fiction) -> Iterator[Step]:
    sizes = {"train": fiction.train_size, "held_out": fiction.held_out_size}
    said = f"Notes, numbered on from 0: {sizes['train']} train, {sizes['held_out']} held out."
    yield Step("NL71.last-are-held-out", said)
    for part, first in (("train", 0), ("held_out", fiction.train_size)):
        if is_wanted(focus, part):
            for index in notes_in(focus[1:], sizes[part]):
                yield from note_steps(fiction, first + index, (part, index))
            yield from the_rest("NL63.split-sizes", focus[1:], sizes[part])
