"""`nlspec proofread`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from nlspec.tool.author.proofreading.reading import Proofreader, read_lesson
from nlspec.tool.author.proofreading.writing import corrected, report_data, report_text
from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, make_folder, require_outputs, write
from nlspec.tool.core.shells import expanded

from .authoring import chosen_fiction


def kind_of(lesson: Path) -> FileKind:
    """Describe a lesson's corrected copy as a kind of file. None can be known as our own output."""
    return FileKind("a lesson", (lesson.suffix.lower(),), "(?!)")


def proofread(options: Namespace) -> int:
    """Run `nlspec proofread`. Return 1 if there is a finding."""
    lessons = list(dict.fromkeys(map(Path, expanded(options.lessons))))
    documents = [read_lesson(path, options.encoding) for path in lessons]
    proofreader = Proofreader(chosen_fiction(options))
    readings = [proofreader.read(document) for document in documents]
    if not any(reading.spots for reading in readings):
        raise UserError(f"there is no figure in {lessons[0]}. Is it the right file?")
    if options.write:
        copies = [corrected(reading) for reading in readings]
        outputs = [(options.write / path.name, kind_of(path)) for path in lessons]
        make_folder(options.write)
        require_outputs(outputs, [*lessons, options.fiction])
        for (path, kind), copy in zip(outputs, copies, strict=True):
            write(path, copy, kind)
        print(plain(f"Wrote corrected copies to {options.write}."), file=sys.stderr)
    data = report_data(readings, proofreader.study)
    is_json = options.format == "json"
    print(json.dumps(data, indent=2) if is_json else report_text(data, options.format))
    return 1 if data["findings"] else 0
