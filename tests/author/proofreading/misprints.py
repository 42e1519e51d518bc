"""Misprinting the numbers of a lesson, and what proofreading makes of that."""

import random
from dataclasses import dataclass

from nlspec.tool.author.proofreading.reading import read_lesson
from nlspec.tool.author.proofreading.spots import number_of, rounds_to
from nlspec.tool.author.proofreading.writing import corrected
from nlspec.tool.core.documents import Document


def with_a_digit(printed, others, generator):
    at = generator.choice([n for n, character in enumerate(printed) if character.isdigit()])
    digit = generator.choice([d for d in "123456789" if d != printed[at]])
    return printed[:at] + digit + printed[at + 1 :]


def transposed(printed, others, generator):
    """Two neighbouring digits, which do not put a 0 first."""
    pairs = [(n, printed[n : n + 2]) for n in range(len(printed) - 1)]
    places = [n for n, x in pairs if x.isdigit() and x[0] != x[1] and (n or x[1] != "0")]
    at = generator.choice(places) if places else None
    return None if at is None else printed[:at] + printed[at + 1] + printed[at] + printed[at + 2 :]


def with_a_sign(printed, others, generator):
    return "-" + printed.lstrip("+")


def another_figure(printed, others, generator):
    """One with as many decimals, if there is one."""
    different = sorted(x for x in others if number_of(x) != number_of(printed))
    alike = [x for x in different if len(x.partition(".")[2]) == len(printed.partition(".")[2])]
    return generator.choice(alike or different)


WAYS = {
    "a digit": with_a_digit,
    "a transposition": transposed,
    "a sign": with_a_sign,
    "another true figure": another_figure,
}


@dataclass
class Outcome:
    is_found: bool  # at its line
    is_told_wrongly: bool  # some finding expects a value that is not right
    is_mended: bool
    is_miswritten: bool  # the copy gets a value that is not right


class Lesson:
    """A lesson that is right, with its pins."""

    def __init__(self, path, proofreader):
        self.path, self.proofreader = path, proofreader
        self.reading = proofreader.read(read_lesson(path))
        assert self.reading.findings == []
        self.pins = proofreader.pins(None)
        self.pins.record(self.reading.guesses)
        self.figures = [
            x for x in self.reading.spots if x.is_figure and number_of(x.printed) is not None
        ]

    def misprints(self, way, step=1):
        """Each figure, or every so many, with the lesson in which it is misprinted."""
        generator, text = random.Random(0), self.reading.document.text
        others = {spot.printed for spot in self.figures if not spot.line.is_code}
        for spot in self.figures[::step]:
            own = {x for x in others if "," not in x} if spot.line.is_code else others
            if wrong := WAYS[way](spot.printed, own, generator):
                at = spot.line.start + spot.start
                misprinted = text[:at] + wrong + text[at + len(spot.printed) :]
                yield spot, Document(self.path, data=misprinted.encode())

    def outcome(self, spot, document, pinned):
        reading = self.proofreader.read(document, self.pins if pinned else None)
        here = [
            x
            for x in reading.findings
            if (x.line.number, x.start) == (spot.line.number, spot.start)
        ]
        told = [x for x in reading.findings if x.expected is not None]
        wrong = [x for x in told if x not in here or not is_the_value(x, spot, self.proofreader)]
        is_found = any(x.line.number == spot.line.number for x in reading.findings)
        is_written = corrected(document, reading.spots).data != document.data
        is_miswritten = any(x.is_correction for x in wrong)
        return Outcome(is_found, bool(wrong), is_written and not is_miswritten, is_miswritten)


def is_the_value(finding, spot, proofreader):
    """Whether a finding expects the figure that stood there, with however many digits."""
    expected = number_of(finding.expected)
    return expected is not None and rounds_to(proofreader.right[spot.path], expected)
