"""Proofreading one lesson."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from nlref.fiction import Fiction
from nlspec.lessons.claims import Judgement, judge_all
from nlspec.lessons.study import Study
from nlspec.tool.check.worker.loading import LOCATIONS, describe
from nlspec.tool.check.worker.statements import compiled
from nlspec.tool.core.cells import cells
from nlspec.tool.core.display import warn
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published
from nlspec.tool.core.figures import figures
from nlspec.tool.core.files import guessed_encoding
from nlspec.tool.core.lines import ERROR, RICH, Line

from . import lists, pins, printouts, rankings, rewording, settings, tally, ties
from .facts import Values, values_of, with_margins
from .pins import Pins
from .placing import Placer
from .sentences import FIGURE, Paragraph, Sentence, Span, paragraphs, without_emphasis
from .spots import Spot, number_of
from .tables import read_tables

MOST_TEXT = 2**20  # characters, a notebook's pictures aside
# The formats that we cannot read: the suffixes of each, and how a text shows that it is one.
OTHER_FORMATS = {
    "HTML": (".html .htm .xhtml", r"\A\s*<(!doctype html|html\b|\?xml)"),
    "reStructuredText": (".rst .rest", r"^\.\. (code|code-block|sourcecode|testcode)::"),
    "LaTeX": (".tex", r"^\\documentclass"),
    "AsciiDoc": (".adoc .asciidoc", r"^\[source,\s*python"),
    "Org": (".org", r"^#\+begin_src"),
    "RTF": (".rtf", r"\A\{\\rtf"),
    "PDF": (".pdf", r"\A%PDF"),
    "a word processor's file": (".doc .docx .odt .pages", "(?!)"),
}


@dataclass
class Reading:
    """A lesson, with all that was found in it to compare."""

    document: Document
    spots: list[Spot]  # in the order of the file
    numbers: Counter[str]  # those outside code, by their outcome
    sentences: dict[Sentence, list[Spot]]  # those of its prose, each with its figures
    guesses: list[tuple[Sentence, list[Spot]]]  # what each sentence with figures seems to mean
    output: list[Spot] | None  # against what the code prints, if it was run
    respelt: list[Spot]  # those of `spots` that must round a tie the other way

    @property
    def figures(self) -> int:
        """How many numbers and rankings were read, in code too."""
        return sum(spot.is_figure for spot in self.spots)

    @property
    def findings(self) -> list[Spot]:
        return in_order(spot for spot in [*self.spots, *(self.output or [])] if not spot.agrees)


def in_order(spots: Iterable[Spot]) -> list[Spot]:
    return sorted(spots, key=lambda spot: (spot.line.start, spot.start))


def read_lesson(path: Path, encoding: str | None = None) -> Document:
    """Read a lesson. Refuse another format, too long a text, or code that does not parse."""
    require_our_format(path, "")
    document = Document(path, encoding, most_text=MOST_TEXT)
    require_our_format(path, "" if document.is_notebook else document.text)
    if document.decoded.is_guessed:
        warn(guessed_encoding(path))
    try:
        LOCATIONS[str(path)] = [line.location for line in document.lines]
        compiled(document.code, str(path), document.contexts)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise UserError(f"cannot read the code in {path}: {describe(error)}. Mend it.") from None
    return document


def require_our_format(path: Path, text: str) -> None:
    """Refuse a file whose suffix or text shows a format that we cannot read."""
    for name, (suffixes, sign) in OTHER_FORMATS.items():
        if path.suffix.lower() in suffixes.split() or re.search(sign, text, re.I | re.M):
            raise UserError(
                f"{path} is {name}, which cannot be proofread. Give it as Markdown, plain text or "
                "a notebook: `pandoc --to gfm` converts most formats."
            )


def require_a_figure(reading: Reading) -> None:
    """Refuse a lesson in which there is nothing to prove."""
    if not reading.spots:
        raise UserError(f"there is no figure in {reading.document.path}. Is it the right file?")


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

    @cached_property
    def claims(self) -> dict[str, Judgement]:
        return judge_all(self.study)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(path[1] for path in self.right | self.was if path[0] == "training_labels")

    def pins(self, path: Path | None, encoding: str | None = None) -> Pins:
        """Read a file of pins, or with no path start one."""
        return Pins(path, self.was | self.right, encoding)

    def read(
        self, document: Document, pinned: Pins | None = None, output: list[Spot] | None = None
    ) -> Reading:
        """Compare every figure of a lesson: in its code, its tables, its prose and its comments.

        `output` is the result of running it.
        """
        code = settings.Code(document)
        lines = list(map(as_prose, document.lines))
        copies = [line for line in document.lines if line.role == RICH]
        numbers = tally.Tally([*lines, *copies])

        tables = read_tables(lines, self.right)
        spots = [*tables.spots, *self.printout_spots(lines, code)]
        taken = [x for spot in spots for x in tally.spans_of(spot, numbers.following)]
        prose = self.sentences_in(lines, [*taken, *tables.foreign, *tables.names], numbers)
        remarks = self.sentences_in(lists.comments(document.lines), [], tally.Tally([]))

        spots += self.code_spots(code)
        slots = [slot for each in prose for slot in each.slots if not slot.is_ranking]
        placer = Placer(slots, [self.was, self.right, self.as_printed(spots)], self.right)
        guesses = [(each, placer.spots(each)) for each in [*prose, *remarks] if each.slots]
        own: dict[Sentence, list[Spot]] = {each: [] for each in [*prose, *remarks]}
        own |= {each: self.judged(each, guessed, pinned, numbers) for each, guessed in guesses}
        spots += [spot for judged in own.values() for spot in judged]
        respelt = ties.respelt(in_order(spots), self.right, output or [])
        spots = [respelt.get(spot, spot) for spot in spots]
        spots += copies_of_output(copies, spots, lines)

        numbers.add(spots)
        numbers.mark(tables.foreign, tally.NOT_COMPUTED)
        numbers.mark(tables.names, tally.NO_FIGURE)
        spots += numbers.unread()
        spots += pinned.unreadable(list(own)) if pinned else []
        spots += self.stale_words(own, prose, placer.editions[0])
        sentences = {each: own[each] for each in prose}
        return Reading(
            document,
            in_order(spots),
            numbers.counts(),
            sentences,
            guesses,
            output,
            [*respelt.values()],
        )

    def stale_words(
        self, sentences: dict[Sentence, list[Spot]], prose: list[Sentence], own: Values
    ) -> list[Spot]:
        """List the words that a new fiction may make false. `own` is the lesson's edition."""
        holding = [name for name, judged in self.claims.items() if judged.holds]
        fictions = self.published.fiction, self.study.fiction
        outdated = rewording.outdated_words(self.was, self.right, *fictions)
        return [
            *rewording.figures_in_words(sentences, own, self.right, holding),
            *rewording.commonest_spots(prose, own, self.right),
            *rewording.outdated_spots(prose, outdated),
        ]

    def code_spots(self, code: settings.Code) -> list[Spot]:
        """Compare the settings and the lists in the code. A list that is written afresh is one."""
        spots = settings.number_spots(code, self.right)
        spots += settings.other_numbers(code, spots, self.was, self.right)
        spots += settings.unequal_lists(code, self.study.fiction)
        spots += lists.list_spots(code, self.study.fiction)
        spots += lists.filler_spots(code, self.study)
        rewritten = [(x.line.start, x.last[0].start) for x in spots if x.until]
        return [
            spot
            for spot in dict.fromkeys(spots)
            if spot.until or not any(a <= spot.line.start <= b for a, b in rewritten)
        ]

    def printout_spots(self, lines: list[Line], code: settings.Code) -> list[Spot]:
        """Compare the sample notes, the lines of rankings, the shares and the dumbest labels."""
        kinds = len(lists.kinds_in(code)) or len(self.published.fiction.kinds)
        return [
            *printouts.sample_spots(lines, code.sample_numbers(), self.study, self.published),
            *rankings.line_spots(lines, self.right),
            *printouts.share_spots(lines, self.right, kinds),
            *printouts.dumbest_spots(lines, self.right),
        ]

    def sentences_in(
        self, lines: list[Line], taken: list[Span], numbers: tally.Tally
    ) -> list[Sentence]:
        """Split into sentences what is not `taken`, and mark the numbers that are no figures."""
        taken_in: dict[Line, list[Span]] = {}
        for span in taken:
            taken_in.setdefault(span[0], []).append(span)
        sentences = []
        for own in paragraphs(lines, apart={*taken_in, *(x for x in lines if x.is_code)}):
            paragraph = Paragraph(own, taken_in, self.labels)
            numbers.mark(paragraph.no_figure_spans(), tally.NO_FIGURE)
            sentences += paragraph.sentences()
        return sentences

    def judged(
        self, sentence: Sentence, guessed: list[Spot], pinned: Pins | None, numbers: tally.Tally
    ) -> list[Spot]:
        """Return a sentence's spots: by its pins if pins are given, or else as they were guessed.

        In a comment, a number counts only if it is pinned or was matched with a figure.
        """
        names = pinned.names_for(sentence) if pinned else None
        spots = []
        for slot, guess, name in zip(
            sentence.slots, guessed, names or [""] * len(guessed), strict=True
        ):
            if name == pins.NO_FIGURE:
                numbers.mark(tally.spans_of(guess, numbers.following), tally.NO_FIGURE)
            elif sentence.line.is_code and name in ("", pins.OPEN):
                spots += [guess] if guess.path else []
            elif pinned:
                spots.append(pinned.spot(slot, name, self.right) if name else unpinned(guess))
            else:
                spots.append(guess)
        return spots

    def as_printed(self, spots: list[Spot]) -> Values:
        """Return the values in figures.toml and in the lesson's own tables.

        Their fiction may be gone.
        """
        printed = dict(cells(figures()["tables"]))
        printed |= {spot.path: number_of(spot.printed) for spot in spots}
        values = dict(self.right)
        for path, number in printed.items():
            if isinstance(values.get(path), int | float) and number is not None:
                values[path] = type(values[path])(number)
        values |= {x.path: x.printed for x in spots if x.path[:1] == ("dumbest",)}
        return with_margins(values)


def as_prose(line: Line) -> Line:
    """Return the part of a line in which figures are looked for."""
    is_read = not line.is_code and line.role not in (RICH, ERROR)
    return without_emphasis(line) if is_read else line._replace(text="")


def unpinned(guess: Spot) -> Spot:
    """List a number that has no pin, with what it seems to be if that is not what it says."""
    seems = f". It may be {guess.expected} ({guess.about})" if guess.expected else ""
    return guess.listed(pins.UNPINNED + ("" if guess.agrees else seems))


def copies_of_output(copies: list[Line], spots: list[Spot], lines: list[Line]) -> list[Spot]:
    """Hold the numbers of a notebook's HTML output to those of the same cell's plain output."""
    plain: dict[tuple[int, str], list[Spot]] = {}
    for spot in spots:
        if spot.line.role:
            plain.setdefault((spot.line.cell, spot.printed), []).append(spot)
    for line in lines if copies else []:
        for found in FIGURE.finditer(line.text) if line.role else []:
            same = Spot(line, 0, found[0], found[0], "the cell's plain output", is_figure=False)
            plain.setdefault((line.cell, found[0]), [same])
    held = []
    for line in copies:
        for found in FIGURE.finditer(line.text):
            spot = Spot(line, found.start(), found[0], None, "", is_figure=False)
            same_text = plain.get((line.cell, found[0]), [])
            if len({each.expected for each in same_text}) == 1 and same_text[0].expected:
                is_certain = all(each.is_certain for each in same_text)
                expected, about = same_text[0].expected, same_text[0].about
                held.append(replace(spot, expected=expected, about=about, is_certain=is_certain))
            else:
                held.append(spot.listed("it is in a cell's HTML output: run the notebook again"))
    return held
