"""Checking that a system's file has gold's sentences and tokens, in gold's order."""

import numpy as np

from nlspec.tool.core.display import counted, warn
from nlspec.tool.scoring.errors import BadData
from nlspec.tool.scoring.rows import Flags, Integers, Numbering

from .sheets import NamedRows, Tagged


def require_alignment(gold: Tagged, system: Tagged) -> None:
    """Refuse a system that does not line up with gold.

    A token that is spelt otherwise gets a warning. One that has moved is refused.
    """
    sentence = first_uneven_sentence(gold, system)
    if gold.words and system.words:
        compare_words(gold, system, WordPairs(gold.words, system.words), sentence)
    if sentence is not None:
        raise uneven(gold, system, sentence)


def first_uneven_sentence(gold: Tagged, system: Tagged) -> int | None:
    """Return the first sentence whose length differs or that one file lacks, or None."""
    wanted, found = gold.tags.rows.lengths, system.tags.rows.lengths
    shared = min(len(wanted), len(found))
    differing = np.flatnonzero(wanted[:shared] != found[:shared])
    if differing.size:
        return int(differing[0])
    return None if len(wanted) == len(found) else shared


def uneven(gold: Tagged, system: Tagged, sentence: int) -> BadData:
    """Make the error for such a sentence."""
    wanted, found = gold.tags.rows.lengths, system.tags.rows.lengths
    if sentence < min(len(wanted), len(found)):
        token = int(gold.tags.rows.starts[sentence] + min(wanted[sentence], found[sentence]))
        tokens = counted(found[sentence], "token")
        why = f"sentence {sentence + 1} has {tokens}, and gold's {wanted[sentence]}"
    else:
        token = int(wanted[:sentence].sum())
        why = f"it has {counted(len(found), 'sentence')}, and gold {len(wanted)}"
    return misalignment(location(gold, sentence, token), location(system, sentence, token), why)


def location(tagged: Tagged, sentence: int, token: int) -> str:
    """Return the file and line of a token, or of the end of its sentence or file if that comes
    first.
    """
    rows = tagged.tags.rows
    if sentence >= len(rows.lengths):
        return tagged.source.at(max(int(tagged.lines[-1]) + 1, int(tagged.sentence_ends[-1])))
    if token >= rows.starts[sentence] + rows.lengths[sentence]:
        return tagged.source.at(int(tagged.sentence_ends[sentence]))
    return tagged.at(token)


def misalignment(in_gold: str, in_system: str, why: str) -> BadData:
    """Make the error for two places that do not line up."""
    return BadData(
        f"{in_system} does not line up with {in_gold}: {why}. A system must tag gold's tokens, "
        "in the same sentences and the same order."
    )


class WordPairs:
    """Gold's tokens beside a system's, as far as both files go."""

    def __init__(self, gold: NamedRows, system: NamedRows) -> None:
        self.gold, self.system = gold, system
        self.size = min(len(gold.rows.items), len(system.rows.items))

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


def compare_words(gold: Tagged, system: Tagged, pairs: WordPairs, uneven_at: int | None) -> None:
    """Refuse tokens that have moved, and warn of those that are only spelt otherwise."""
    wanted, found = pairs.numbered(ignoring_case=False)
    differing = np.flatnonzero(wanted != found)
    if not differing.size:
        return
    if uneven_at is None:
        parted = np.flatnonzero(pairs.moved())
    else:
        parted = differing[pairs.gold.rows.owners[differing] == uneven_at]
        parted = parted[pairs.system.rows.owners[parted] == uneven_at]
    token = int(parted[0] if parted.size else differing[0])
    difference = f"{pairs.system[token][:60]!r} stands for gold's {pairs.gold[token][:60]!r}"
    if parted.size:
        raise misalignment(gold.at(token), system.at(token), difference)
    if uneven_at is None:
        warn(
            f"{system.source.name} respells {differing.size:,} of the tokens, and gold's spelling "
            f"is used. At {system.at(token)}, {difference}."
        )
