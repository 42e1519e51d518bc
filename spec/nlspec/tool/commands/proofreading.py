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
from nlspec.tool.author.proofreading.report import (
    Data,
    finding,
    report_data,
    report_text,
    to_retract,
)
from nlspec.tool.author.proofreading.writing import Run, corrected_copy, findings_beside
from nlspec.tool.core.display import counted, plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.figures import made_claims
from nlspec.tool.core.files import FileKind, make_folder, require_outputs, write
from nlspec.tool.core.shells import expanded

from .authoring import chosen_fiction


def kind_of(lesson: Path) -> FileKind:
    """Describe a lesson's corrected copy as a kind of file."""
    return FileKind("a lesson", (lesson.suffix.lower(),))


def proofread(options: Namespace) -> int:
    """Run `nlspec proofread`. Return 1 on a finding, or a broken claim that --retracted lacks."""
    if not 0 < options.timeout < 1e6:
        raise UserError(f"--timeout: give a number of seconds above 0, not {options.timeout}.")
    made = made_claims(options.retracted)
    lessons = list(dict.fromkeys(map(Path, expanded(options.lessons))))
    documents = [read_lesson(path, options.encoding) for path in lessons]
    proofreader = Proofreader(chosen_fiction(options))
    pins = proofreader.pins(options.pins, options.encoding) if options.pins else None
    readings = [proofreader.read(document, pins) for document in documents]
    for reading in readings:
        require_a_figure(reading)
    if options.write_pins:
        pins = written_pins(options, readings, proofreader)
    run = partial(output_spots, timeout=options.timeout) if options.run else None
    if options.write_pins or run:
        readings = [proofreader.read(each, pins, run(each) if run else None) for each in documents]

    data = report_data(readings, proofreader.claims, made)
    if options.write:
        data["findings"] = write_copies(options, readings, proofreader, pins, run)
    if options.format == "json":
        print(json.dumps(data, indent=2))
    else:
        print(report_text(data, options.format, is_written=bool(options.write)))
    return 1 if data["findings"] or (options.retracted is not None and to_retract(data)) else 0


def written_pins(options: Namespace, readings: list[Reading], proofreader: Proofreader) -> Pins:
    """Add the lessons' new sentences to a file of pins, and keep all that it has."""
    path = options.write_pins
    require_outputs([(path, PINS)], [*(each.document.path for each in readings), options.fiction])
    if options.pins and path.is_file() and not path.samefile(options.pins):
        raise UserError(f"--write-pins reads {path} itself, so leave out --pins.")
    pins = proofreader.pins(path if path.is_file() else options.pins, options.encoding)
    pins.record(guess for reading in readings for guess in reading.guesses)
    said = f"{path} has every sentence already."
    if pins.added or pins.filled or not path.is_file():
        write(path, pins.text(), PINS, keeps_edits=True)
        filled = f", and filled {counted(pins.filled, 'open pin')}" if pins.filled else ""
        added = counted(pins.added, "new sentence")
        said = f"Wrote the pins of {added} to {path}{filled}. Review them."
    print(plain(said), file=sys.stderr)
    return pins


def write_copies(
    options: Namespace,
    readings: list[Reading],
    proofreader: Proofreader,
    pins: Pins | None,
    run: Run | None,
) -> list[Data]:
    """Write the corrected copies. Return the lessons' findings, and those of running the copies."""
    lessons = [reading.document.path for reading in readings]
    outputs = [(options.write / path.name, kind_of(path)) for path in lessons]
    make_folder(options.write)
    require_outputs(outputs, [*lessons, options.fiction, options.pins, options.write_pins])
    copies = [corrected_copy(reading, proofreader, pins, run) for reading in readings]
    findings = []
    for reading, (path, kind), (copy, differences) in zip(readings, outputs, copies, strict=True):
        write(path, copy.data, kind)
        own, of_the_copy = reading.findings, []
        if differences is not None and copy.data != reading.document.data:
            copy_reading = proofreader.read(copy, pins, differences)
            own = findings_beside(reading, copy_reading, proofreader.right)
            of_the_copy = differences
        findings += [finding(reading.document.path, spot) for spot in own]
        findings += [finding(path, spot) for spot in of_the_copy]
    print(plain(f"Wrote corrected copies to {options.write}."), file=sys.stderr)
    return findings
