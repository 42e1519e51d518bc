"""Checking that a system has gold's sentences and tokens, in the order in which it was paired."""

import numpy as np

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData, warn
from nlspec.tool.scoring.rows import Flags, Integers, Numbering

from .columns import Column, Tagged
from .table import COLUMNS, Table


def require_as_many(first: Table, other: Table, what: str) -> None:
    """Refuse a table that has another number of sentences or texts than the first."""
    wanted, found = len(first.starts), len(other.starts)
    if wanted == found:
        return
    longer = first if wanted > found else other
    blank = next((n for n, row in enumerate(longer.rows) if row == [""]), None)
    hint = "" if blank is None else f" A blank line, as at {longer.at(blank)}, is an empty text."
    shared = min(wanted, found)
    raise BadData(
        f"{location(other, shared)} does not line up with {location(first, shared)}: it has "
        f"{counted(found, what)}, and {'the reference' if what == 'text' else 'gold'} {wanted}. "
        f"Give each file every {what}, in the same order.{hint}"
    )


def require_alignment(gold: Tagged, system: Tagged) -> None:
    """Refuse a system whose tags do not line up with gold's.

    A token that is spelt otherwise gets a warning. One that has moved is refused.
    """
    wanted, found = gold.tags.rows.lengths, system.tags.rows.lengths
    shared = min(len(wanted), len(found))
    differing = np.flatnonzero(wanted[:shared] != found[:shared])
    sentence = int(differing[0]) if differing.size else shared
    is_even = sentence == len(wanted) == len(found)
    if gold.tokens and system.tokens:
        compare_words(WordPairs(gold.tokens, system.tokens), None if is_even else sentence)
    if differing.size:
        token = min(wanted[sentence], found[sentence])
        raise misalignment(
            location(gold.tags.table, sentence, token),
            location(system.tags.table, sentence, token),
            f"sentence {sentence + 1} has {counted(found[sentence], 'token')}, and gold's "
            f"{wanted[sentence]}",
        )
    require_as_many(gold.tags.table, system.tags.table, "sentence")


def location(table: Table, sentence: int, token: int = 0) -> str:
    """Say where a token of a sentence stands, or would stand if its sentence or file went on."""
    if sentence >= len(table.starts):
        return table.at_line(int(table.lines.max(initial=0)) + 1)
    start, length = table.starts[sentence], table.lengths[sentence]
    if table.layout != COLUMNS:
        return table.at(start)
    if token < length:
        return table.at(start + token)
    return table.at_line(int(table.lines[start + length - 1]) + 1)


def misalignment(in_gold: str, in_system: str, why: str) -> BadData:
    """Make the error for two places that do not line up."""
    return BadData(
        f"{in_system} does not line up with {in_gold}: {why}. A system must tag gold's tokens, "
        "in the same sentences and the same order."
    )


class WordPairs:
    """Gold's tokens beside a system's, as far as both files go."""

    def __init__(self, gold: Column, system: Column) -> None:
        self.gold, self.system = gold, system
        self.size = min(gold.size, system.size)

    def numbered(self, ignoring_case: bool) -> tuple[Integers, Integers]:
        """Number both sides' words alike, so that they can be compared as integers."""
        numbering: Numbering[str] = Numbering()
        sides = []
        for words in (self.gold, self.system):
            names = map(str.casefold, words.names) if ignoring_case else words.names
            sides.append(numbering.of(names)[words.rows.items[: self.size]])
        return sides[0], sides[1]

    def moved(self) -> Flags:
        """Flag the tokens that differ, and are not merely respelt.

        All of them, if most tokens differ.
        """
        wanted, found = self.numbered(ignoring_case=True)
        differs: Flags = wanted != found
        if differs.sum() > max(self.size / 2, 5):
            return differs
        moved = self.in_another_sentence(wanted, found, differs)
        for step in (1, -1):
            shifted = differs & (found == np.roll(wanted, step))
            moved |= shifted & np.roll(shifted, -1)
        return moved

    def in_another_sentence(self, wanted: Integers, found: Integers, differs: Flags) -> Flags:
        """Flag the tokens of two sentences of one length that have changed places."""
        rows = self.gold.rows
        changed = np.unique(rows.owners[: self.size][differs]).tolist()
        parts = [slice(rows.starts[n], rows.starts[n] + rows.lengths[n]) for n in changed]
        lost = {wanted[part].tobytes() for part in parts}
        moved = np.zeros(self.size, np.bool_)
        for part in parts:
            if found[part].tobytes() in lost:
                moved[part] = differs[part]
        return moved


def compare_words(pairs: WordPairs, uneven_at: int | None) -> None:
    """Refuse tokens that have moved, and warn of those that are only spelt otherwise."""
    gold, system = pairs.gold, pairs.system
    wanted, found = pairs.numbered(ignoring_case=False)
    differing = np.flatnonzero(wanted != found)
    if not differing.size:
        return
    if uneven_at is None:
        parted = np.flatnonzero(pairs.moved())
    else:
        parted = differing[gold.rows.owners[differing] == uneven_at]
        parted = parted[system.rows.owners[parted] == uneven_at]
    token = int(parted[0] if parted.size else differing[0])
    difference = f"{system[token][:60]!r} stands for gold's {gold[token][:60]!r}"
    if parted.size:
        raise misalignment(gold.at(token), system.at(token), difference)
    if uneven_at is None:
        warn(
            f"{system.table.source.name} respells {differing.size:,} of the tokens, and gold's "
            f"spelling is used. At {system.at(token)}, {difference}."
        )
