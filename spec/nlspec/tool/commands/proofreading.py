"""`nlspec proofread`."""

import json
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from nlspec.tool.author.proofreading.output import output_spots
from nlspec.tool.author.proofreading.pins import PINS, Pins
from nlspec.tool.author.proofreading.reading import (
    Proofreader,
    Reading,
    read_lesson,
    require_a_figure,
)
from nlspec.tool.author.proofreading.report import Data, finding, report_data, report_text
from nlspec.tool.author.proofreading.writing import Run, corrected_copy
from nlspec.tool.core.display import counted, plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, make_folder, require_outputs, write
from nlspec.tool.core.shells import expanded

from .authoring import chosen_fiction


def kind_of(lesson: Path) -> FileKind:
    """Describe a lesson's corrected copy as a kind of file. None can be known as our own output."""
    return FileKind("a lesson", (lesson.suffix.lower(),), "(?!)")


def proofread(options: Namespace) -> int:
    """Run `nlspec proofread`. Return 1 if there is a finding."""
    if not 0 < options.timeout < 1e6:
        raise UserError(f"--timeout: give a number of seconds above 0, not {options.timeout}.")
    lessons = list(dict.fromkeys(map(Path, expanded(options.lessons))))
    documents = [read_lesson(path, options.encoding) for path in lessons]
    proofreader = Proofreader(chosen_fiction(options))
    pins = proofreader.pins(options.pins, options.encoding) if options.pins else None
    readings = [proofreader.read(document, pins) for document in documents]
    for reading in readings:
        require_a_figure(reading)
    if options.write_pins:
        pins = written_pins(options, readings, proofreader)
        readings = [proofreader.read(document, pins) for document in documents]

    run = partial(output_spots, timeout=options.timeout) if options.run else None
    for reading in readings if run else []:
        reading.output = output_spots(reading.document, options.timeout)
    data = report_data(readings, proofreader.study)
    if options.write:
        data["findings"] += write_copies(options, readings, proofreader, run)
    is_json = options.format == "json"
    if options.write and not is_json:  # what is left for the author comes last
        data["findings"].sort(key=lambda each: not each["certain"])
    print(json.dumps(data, indent=2) if is_json else report_text(data, options.format))
    return 1 if data["findings"] else 0


def written_pins(options: Namespace, readings: list[Reading], proofreader: Proofreader) -> Pins:
    """Add the lessons' new sentences to a file of pins, and keep all that it has."""
    path = options.write_pins
    require_outputs([(path, PINS)], [*(each.document.path for each in readings), options.fiction])
    if options.pins and path.is_file() and not path.samefile(options.pins):
        raise UserError(f"--write-pins reads {path} itself, so leave out --pins.")
    pins = proofreader.pins(path if path.is_file() else options.pins, options.encoding)
    before = len(pins.names)
    pins.record(guess for reading in readings for guess in reading.guesses)
    write(path, pins.text(), PINS)
    added = len(pins.names) - before
    wrote = f"Wrote the pins of {counted(added, 'new sentence')} to {path}. Review them."
    print(plain(wrote if added else f"{path} has every sentence already."), file=sys.stderr)
    return pins


def write_copies(
    options: Namespace, readings: list[Reading], proofreader: Proofreader, run: Run | None
) -> list[Data]:
    """Write the corrected copies. Return the findings of running those that were changed."""
    lessons = [reading.document.path for reading in readings]
    outputs = [(options.write / path.name, kind_of(path)) for path in lessons]
    make_folder(options.write)
    require_outputs(outputs, [*lessons, options.fiction, options.pins, options.write_pins])
    copies = [corrected_copy(reading, proofreader, run) for reading in readings]
    findings = []
    for reading, (path, kind), (copy, differences) in zip(readings, outputs, copies, strict=True):
        write(path, copy.data, kind)
        if copy.data != reading.document.data:
            findings += [finding(path, spot) for spot in differences]
    print(plain(f"Wrote corrected copies to {options.write}."), file=sys.stderr)
    return findings
