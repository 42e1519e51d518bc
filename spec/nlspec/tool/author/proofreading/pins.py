"""Pins: which figure each number of a sentence stands for, in a file that the author reviews."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from nlspec.tool.core.cells import CellPath
from nlspec.tool.core.display import shorten
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import FileKind, read_text

from .facts import Values, name_of
from .rankings import ranking_spot
from .sentences import SLOT, Sentence, Slot, to_reword
from .spots import Spot, number_spot, one_of

FORMAT = 1
PINS = FileKind("a file of pins", is_users_own=True)
NO_FIGURE, OPEN = "no figure", "?"
OR = " or "
LONGEST_NUMBER, LONGEST_RANKING = 16, 80  # characters that may stand in the place of one
OF_ONE_FICTION = ("training_labels / ", "fiction / shares / ", "fiction / phrases of a kind")
NEW_FILE = f"""\
# Which figure each {SLOT} of a sentence stands for. Review it, and keep it with the lessons.
# Correct a name, choose among those around "or", or put "{NO_FIGURE}" or a name for a "{OPEN}".
format = {FORMAT}

[pins]
"""
UNPINNED = "it has no pin. If its sentence is new or reworded, pin it with --write-pins"


def words_of(text: str) -> str:
    """Return what keys a sentence: its words and slots, without case or punctuation."""
    return " ".join(re.findall(rf"\w+|{SLOT}", unicodedata.normalize("NFC", text).casefold()))


class Pins:
    """A file of pins. `values` has everything that a pin may name."""

    def __init__(self, path: Path | None, values: Values, encoding: str | None = None) -> None:
        """Read the file, or with no path start a new one. Refuse one that is amiss."""
        self.path = path
        self.paths = {name_of(each): each for each in values if each[0] != "dumbest"}
        try:
            self.document = tomlkit.parse((read_text(path, encoding) if path else "") or NEW_FILE)
        except (TOMLKitError, RecursionError) as error:
            raise UserError(f"cannot read the pins in {path}: {error}. Mend that line.") from None
        self.table: Any = self.document.get("pins")
        if not isinstance(self.table, dict) or self.document.get("format") is None:
            raise UserError(f"{path} is no file of pins: it lacks `format` or `[pins]`.")
        contents = self.document.unwrap()
        version = contents["format"]
        if version != FORMAT:
            is_newer = isinstance(version, int) and version > FORMAT
            cure = "Upgrade nlspec." if is_newer else f"Write `format = {FORMAT}`, with no quotes."
            raise UserError(
                f"{path} has format {version!r}, and this nlspec reads {FORMAT}. {cure}"
            )
        self.added = self.filled = 0  # the sentences, and the open names, that `record` has pinned
        self.keys: dict[str, str] = {}  # as the file spells them, by their words
        self.names: dict[str, list[str]] = {}  # likewise
        for key, names in contents["pins"].items():
            self.require_valid(key, names)
            self.keys[words_of(key)], self.names[words_of(key)] = key, names

    def require_valid(self, key: str, names: Any) -> None:
        """Refuse an entry that has not one known name for each slot, or that stands twice."""
        where = f"{self.path}, under {shorten(key, 70)!r}"
        are_texts = isinstance(names, list) and all(isinstance(name, str) for name in names)
        if not are_texts or len(names) != key.count(SLOT):
            raise UserError(f"{where}: give a list with one name in quotes for each {SLOT}.")
        if self.names.get(words_of(key), names) != names:
            raise UserError(f"{where}: these words are pinned twice, and differently. Keep one.")
        for name in (each for joined in names for each in self.choices(joined)):
            if name not in (*self.paths, NO_FIGURE, OPEN) and not name.startswith(OF_ONE_FICTION):
                known = [*self.paths, NO_FIGURE]
                raise UserError(
                    f"{where}: there is no figure {name!r}.{suggestion(name, known)} "
                    "docs/fiction.md lists the names."
                )

    def choices(self, name: str) -> list[str]:
        return [name] if name in self.paths else name.split(OR)

    def names_for(self, sentence: Sentence) -> list[str] | None:
        """Return the name of each of a sentence's slots, or None if it has no pin."""
        return self.names.get(words_of(sentence.beside)) or self.names.get(words_of(sentence.text))

    def unreadable(self, sentences: list[Sentence]) -> Iterator[Spot]:
        """List each pin whose sentence is there, with nothing to read where its figures were."""
        used = {words_of(text) for each in sentences for text in (each.text, each.beside)}
        bare = {
            words_of(x): each
            for each in sentences
            if not each.slots
            for x in (each.beside, each.text)
        }
        text = "\n".join(bare)
        for words, names in self.names.items():
            figures = [name for name in names if name != NO_FIGURE]
            pieces = [piece.strip() for piece in re.split(f"(?:{SLOT} ?)+", words)]
            if words in used or not figures or len(" ".join(pieces).split()) < 2:
                continue
            room = LONGEST_RANKING if "printed_rankings" in "".join(names) else LONGEST_NUMBER
            pattern = rf"\b.{{0,{room}}}\b".join(map(re.escape, pieces))
            if found := re.search(f"^{pattern}$", text, re.MULTILINE):
                sentence = bare[found[0]]
                why = (
                    f"it is pinned to {', '.join(figures)}, but no number, or ranking with >, can "
                    "be read there. Write one, or delete the pin"
                )
                yield to_reword(sentence, sentence.text, why)

    def spot(self, slot: Slot, name: str, right: Values) -> Spot:
        """Compare a number or a ranking with the figure to which it is pinned."""
        if name == OPEN:
            return slot.listed(
                f'its pin is open: put a figure\'s name or "{NO_FIGURE}" for the "?"'
            )
        spots = []
        for choice in self.choices(name):
            path = self.paths.get(choice) or tuple(choice.split(" / "))
            if (path[0] == "printed_rankings") != slot.is_ranking:
                spots.append(slot.listed(f"it is pinned to {choice}, which is of another sort"))
            elif slot.is_ranking:
                spots.append(ranking_spot(slot.listed(""), path[1], right))
            else:
                spots.append(number_spot(slot.line, slot.start, slot.printed, path, right))
        spot = one_of(spots)
        if len(spots) > 1 and spot.expected is None:
            spot = spot.listed(f"{spot.about}. Choose one in its pin")
        return replace(spot, is_pinned=True)

    def record(self, guesses: Iterable[tuple[Sentence, list[Spot]]]) -> None:
        """Pin each number that is right to the facts that it was matched with. No pin is changed.

        Equal sentences that differ in their figures are told apart by a neighbour's words.
        """
        by_words: dict[str, list[tuple[Sentence, list[str]]]] = {}
        for sentence, spots in guesses:
            if words_of(sentence.beside) in self.names:
                self.add(sentence.beside, list(map(name_for, spots)))
            else:
                group = by_words.setdefault(words_of(sentence.text), [])
                group.append((sentence, list(map(name_for, spots))))
        for group in by_words.values():
            are_alike = all(names == group[0][1] for _, names in group)
            if are_alike or words_of(group[0][0].text) in self.names:
                self.add(group[0][0].text, agreed([names for _, names in group]))
                continue
            by_key: dict[str, list[list[str]]] = {}
            for sentence, names in group:
                by_key.setdefault(sentence.beside or sentence.text, []).append(names)
            for key, several in by_key.items():
                self.add(key, agreed(several))

    def add(self, key: str, names: list[str]) -> None:
        """Add an entry, or fill the open names of one that exists."""
        words = words_of(key)
        if words not in self.names:
            self.keys[words], self.names[words] = key, names
            self.table[key] = tomlkit.item(names).multiline(True)
            self.added += 1
        for index, name in enumerate(names):
            if self.names[words][index] == OPEN != name:
                self.names[words][index] = self.table[self.keys[words]][index] = name
                self.filled += 1

    def text(self) -> str:
        return tomlkit.dumps(self.document)


def name_for(spot: Spot) -> str:
    """Name all facts that a right number was matched with. Any other number stays open."""
    paths: list[CellPath] = [spot.path, *spot.alike]
    return OR.join(map(name_of, paths)) if spot.agrees else OPEN


def agreed(several: list[list[str]]) -> list[str]:
    """Return the names on which some sentences agree, with the others open."""
    return [names[0] if len(set(names)) == 1 else OPEN for names in zip(*several, strict=True)]
