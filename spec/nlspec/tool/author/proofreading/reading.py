"""Proofreading one lesson."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from nlref.fiction import Fiction
from nlspec.lessons.study import Study
from nlspec.tool.check.host.loading import LOCATIONS, describe
from nlspec.tool.check.host.statements import compiled
from nlspec.tool.core.cells import cells
from nlspec.tool.core.documents import Document, Line
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fiction_warnings import wordings
from nlspec.tool.core.fictions import published
from nlspec.tool.core.figures import figures

from . import printouts, settings
from .facts import Values, values_of, with_margins
from .placing import Placer, figures_in
from .spots import Spot, number_of

MOST_TEXT = 2**20  # characters, a notebook's pictures aside
ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
IN_WORDS = {0.25: "one quarter", 0.5: "one half", 0.75: "three quarters", 1000: "one thousand"}
IN_WORDS |= {100 * count: f"{word} hundred" for count, word in enumerate(ONES, 1)}


@dataclass(frozen=True)
class Reading:
    """A lesson, with all that was found in it to compare."""

    document: Document
    spots: list[Spot]  # in the order of the file

    @property
    def figures(self) -> int:
        """How many numbers were read."""
        return sum(spot.is_figure for spot in self.spots)

    @property
    def findings(self) -> list[Spot]:
        return [spot for spot in self.spots if not spot.agrees]


def read_lesson(path: Path, encoding: str | None = None) -> Document:
    """Read a lesson, and refuse one that is too long or whose code does not parse."""
    document = Document(path, encoding)
    document.decoded.warn_of_guess(path)
    if sum(len(line.text) for line in document.lines) > MOST_TEXT:
        raise UserError(f"{path} has more than 1 MiB of text. Is it the right file?")
    try:
        LOCATIONS[str(path)] = [line.location for line in document.lines]
        compiled(document.code, str(path))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise UserError(f"cannot read the code in {path}: {describe(error)}. Mend it.") from None
    return document


@cache
def published_study() -> Study:
    return Study(published())


class Proofreader:
    """Compares lessons with one fiction. They may have been written for the published one."""

    def __init__(self, fiction: Fiction) -> None:
        self.published = published_study()
        self.study = self.published if fiction == published() else Study(fiction)

    @cached_property
    def right(self) -> Values:
        """The values under the fiction that is wanted."""
        return values_of(self.study)

    @cached_property
    def was(self) -> Values:
        """The values under the published fiction."""
        return self.right if self.published is self.study else values_of(self.published)

    def read(self, document: Document) -> Reading:
        """Find and compare every figure of a lesson: in its code, its output, its prose and its
        comments.
        """
        code = settings.Code(document)
        spots = settings.number_spots(code, self.right)
        spots += settings.other_numbers(code, spots, self.was, self.right)
        spots += settings.wording_spots(code, self.study.fiction)
        prose = [line._replace(text="") if line.is_code else line for line in document.lines]
        spots += printouts.sample_spots(prose, code.sample_numbers(), self.study, self.published)
        spots += printouts.table_spots(prose, self.right)
        spots += printouts.ranking_spots(prose, self.right)
        spots += printouts.share_spots(prose, self.right)
        spots += printouts.dumbest_spots(prose, self.right)
        spots += self.outdated_words(prose, spots)

        labels = tuple(path[1] for path in self.right | self.was if path[0] == "training_labels")
        in_prose = list(figures_in(prose, spots, labels))
        placer = Placer(in_prose, [self.was, self.right, self.as_printed(spots)], self.right)
        spots += [placer.spot(figure) for figure in in_prose]
        in_comments = map(placer.spot, figures_in(comments(document), [], labels))
        spots += [spot for spot in in_comments if spot.path]
        spots.sort(key=lambda spot: (spot.line.start, spot.start))
        return Reading(document, spots)

    def as_printed(self, spots: list[Spot]) -> Values:
        """Return the values in figures.toml and in the lesson's own tables, whose fiction may be
        gone.
        """
        printed = dict(cells(figures()["tables"]))
        printed |= {spot.path: number_of(spot.printed) for spot in spots}
        values = dict(self.right)
        for path, number in printed.items():
            if isinstance(values.get(path), int | float) and number is not None:
                values[path] = type(values[path])(number)
        return with_margins(values)

    def outdated_words(self, prose: list[Line], taken: list[Spot]) -> Iterator[Spot]:
        """Yield each setting in words, and each quoted phrase, that the fiction changes."""
        doubts = {}
        for path, value in self.was.items():
            if path[0] == "fiction" and value in IN_WORDS and self.right.get(path) != value:
                now = self.right.get(path)
                doubts[IN_WORDS[value]] = f"it may be {'.'.join(path[1:])}, which is now {now}"
        kept = {wording.text for wording in wordings(self.study.fiction)}
        for wording in wordings(self.published.fiction):
            if wording.text not in kept and " " in wording.text:
                doubts[wording.text] = "the fiction no longer has this phrase"
        lines_taken = {spot.line for spot in taken}
        for line in prose:
            for words, doubt in doubts.items():
                found = re.search(rf"\b{re.escape(words)}\b", line.text)
                if found and line not in lines_taken:
                    yield Spot(line, found.start(), words, None, doubt, is_figure=False)


def comments(document: Document) -> list[Line]:
    """Return the lines of code that have a comment, with all else blanked out."""
    lines = []
    for line in document.lines:
        found = [m for m in settings.STRING.finditer(line.text) if m[0].startswith("#")]
        if line.is_code and found:
            lines.append(line._replace(text=" " * found[0].start() + found[0][0]))
    return lines
