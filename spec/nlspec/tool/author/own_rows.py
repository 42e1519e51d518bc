"""`nlspec tables --with`: a user's own procedures and systems, as more rows of the tables."""

import inspect
import reprlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from pathlib import Path
from typing import Any

from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlref.values import NONE
from nlspec.lessons.ranking import comparable, place
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data
from nlspec.tool.check.implementations.sources import notebook_code
from nlspec.tool.check.worker.answers import USUAL_LONGEST, shaped
from nlspec.tool.check.worker.loading import describe, load, location
from nlspec.tool.core.display import Section
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import LARGEST_FILE, require_readable

from .sections import HEADINGS, keyed_section

USAGE = (
    'PROCEDURES and SYSTEMS are dicts of functions, as in PROCEDURES = {"mine": mine}. A function '
    "takes (fiction, train, notes), and returns a list with one answer for each note. A "
    "procedure's answer is a string, and a system's is a list with a label for each token."
)


def add_to(study: Study, path: Path, encoding: str | None = None) -> None:
    """Run a file's procedures and systems in this process, and add their answers to the study."""
    require_readable(path, 32 * LARGEST_FILE)
    code = notebook_code(str(path), encoding)
    with users_code(f"cannot load {path}"):
        module = load(str(path.absolute()), code)
    procedures = functions_in(getattr(module, "PROCEDURES", {}), PROCEDURES, path)
    systems = functions_in(getattr(module, "SYSTEMS", {}), SYSTEMS, path)
    if not procedures and not systems:
        raise UserError(f"{path} has no PROCEDURES or SYSTEMS of its own.\n{USAGE}")
    for name, function in procedures.items():
        study.summaries[name] = answers_of(name, function, study, is_system=False)
    for name, function in systems.items():
        study.rows[name] = answers_of(name, function, study, is_system=True)


@contextmanager
def users_code(failure: str) -> Iterator[None]:
    """Send what the code prints to standard error, and turn its exceptions into one message."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise UserError(f"{failure}: {describe(error)}\n{USAGE}") from None


def functions_in(entries: Any, ours: Data, path: Path) -> dict[str, Callable[..., Any]]:
    """Return the functions in a file's PROCEDURES or SYSTEMS, apart from the reference's own."""
    if not isinstance(entries, Mapping):
        raise UserError(f"{path} has {reprlib.repr(entries)} in place of a dict.\n{USAGE}")
    functions = {}
    for name, entry in entries.items():
        function = getattr(entry, "predict", entry)  # the reference's entries have a title too
        if not isinstance(name, str) or not name.strip() or not callable(function):
            raise UserError(f"the entry {name!r} in {path} is not a named function.\n{USAGE}")
        if name not in ours:
            functions[name] = function
        elif entry is not ours[name]:
            raise UserError(f"the lessons already use the name {name!r}. Rename it in {path}.")
    return functions


def answers_of(name: str, function: Callable[..., Any], study: Study, is_system: bool) -> Any:
    """Call a function on a copy of the study's notes, and reject answers of the wrong shape."""
    if code := getattr(inspect.unwrap(function), "__code__", None):
        name += location(code.co_filename, code.co_firstlineno)
    with users_code(f"{name} failed"):
        answers = function(*deepcopy((study.fiction, study.train, study.blind)))
        longest = USUAL_LONGEST + sum(map(len, study.tokens))
        answers = shaped(answers, [[None]] if is_system else [None], longest)
    count, labels = len(study.blind), [NONE, *study.fiction.kind_named]
    if not isinstance(answers, list | tuple) or len(answers) != count:
        raise UserError(f"{name} gave {reprlib.repr(answers)} for {count} notes.\n{USAGE}")
    for number, answer in enumerate(answers):
        is_valid, wanted = isinstance(answer, str), "a string"
        if is_system:
            length = len(study.tokens[number])
            is_valid, wanted = is_row(answer, length, labels), f"{length} labels from {labels}"
        if not is_valid:
            shown = reprlib.repr(answer)
            raise UserError(f"{name} gave {shown} for notes[{number}], but should give {wanted}.")
    return [list(map(str, answer)) if is_system else answer for answer in answers]


def is_row(answer: Any, length: int, labels: list[str]) -> bool:
    is_list = isinstance(answer, list | tuple) and len(answer) == length
    return is_list and all(isinstance(label, str) and label in labels for label in answer)


def standings(study: Study) -> Data:
    """Return each score of the user's rows, with its baseline and its place in the ranking."""
    copy = {key: score for key, score in study.procedures["copy"].items() if key != "length"}
    return {
        "procedures": standings_in(study.procedures, PROCEDURES, copy),
        "systems": standings_in(study.systems, SYSTEMS, study.baselines),
    }


def standings_in(scores: Data, ours: Data, baselines: Data) -> Data:
    return {
        name: {
            key: {"score": row[key], "baseline": baseline, "place": place(scores, key, name)}
            for key, baseline in baselines.items()
        }
        for name, row in scores.items()
        if name not in ours
    }


def standing_sections(data: Data) -> list[Section]:
    """Lay out the result of `standings`."""
    sections = []
    for table, baseline in {"procedures": "the copy", "systems": "each metric's baseline"}.items():
        for name, by_metric in data[table].items():
            rows = {
                metric: row | {"difference": comparable(row["score"] - row["baseline"]) + 0.0}
                for metric, row in by_metric.items()
            }
            sections.append(keyed_section(f"{name}, against {baseline}", "metric", rows, HEADINGS))
    return sections
