"""A reader's own procedures and systems, as more rows of the lessons' tables."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from pathlib import Path
from typing import Any

import nlref
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlref.values import NONE
from nlspec.lessons.ranking import comparable, place
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data
from nlspec.tool.check.implementations.sources import notebook_code
from nlspec.tool.check.worker.answers import USUAL_LONGEST, items_of
from nlspec.tool.check.worker.loading import describe, load, location
from nlspec.tool.core.display import Section, abridge, counted, shorten
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import LARGEST_FILE, require_readable

from .lesson_tables import HEADINGS

Function = Callable[..., Any]
EXAMPLE = 'PROCEDURES = {"mine": my_function}, where my_function takes (fiction, train, notes)'


def add_to(study: Study, path: Path, encoding: str | None = None) -> None:
    """Run the procedures and systems of a file, in this process, and add their answers."""
    require_readable(path, 32 * LARGEST_FILE)
    with own_code(f"cannot load {path}"):
        module = load(str(path.absolute()), notebook_code(str(path), encoding))
    procedures = functions_in(module, "PROCEDURES", PROCEDURES, path)
    systems = functions_in(module, "SYSTEMS", SYSTEMS, path)
    if not procedures and not systems:
        raise UserError(f"{path} has no PROCEDURES or SYSTEMS of its own. Add {EXAMPLE}.")
    for name, function in procedures.items():
        study.summaries[name] = answers_of(name, function, study, problem_with_summary)
    for name, function in systems.items():
        study.rows[name] = answers_of(name, function, study, problem_with_row)


@contextmanager
def own_code(doing: str, where: str = "") -> Iterator[None]:
    """Run a reader's code. What it prints goes to standard error, and an error names its line.

    One that arises in none of their lines, as from a wrong signature, is put down to `where`.
    """
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        if isinstance(error, UserError):
            raise
        said = describe(without_our_frames(error))
        if where and not error.__traceback__:
            said += f"{where}. It must take (fiction, train, notes), and answer each note once."
        raise UserError(f"{doing}: {said}") from None


def without_our_frames(error: BaseException) -> BaseException:
    """Cut a traceback off at the last line of the reader's own file. Drop one that has none."""
    ours = (
        str(Path(__file__).parents[2]),
        str(Path(nlref.__file__).parent),
        sys.prefix,
        sys.base_prefix,
    )
    step, last = error.__traceback__, None
    while step:
        file = step.tb_frame.f_code.co_filename
        if not file.startswith((*(each + os.sep for each in ours), "<")):
            last = step
        step = step.tb_next
    if last:
        last.tb_next = None
    return error if last else error.with_traceback(None)


def functions_in(
    module: Any, table: str, ours: Mapping[str, Any], path: Path
) -> dict[str, Function]:
    """Return the functions in one of a file's two dictionaries, but for the reference's own."""
    found = getattr(module, table, {})
    if not isinstance(found, Mapping):
        raise UserError(f"{table} in {path} must be a dict, as in {EXAMPLE}.")
    functions = {}
    for name, entry in found.items():
        function = getattr(entry, "predict", entry)  # as in the reference, it may have a title
        if not isinstance(name, str) or not name.strip() or not callable(function):
            raise UserError(
                f"{table}[{name!r}] in {path} must be a function under a name, as in {EXAMPLE}."
            )
        if name not in ours:
            functions[name] = function
        elif entry is not ours[name]:
            raise UserError(
                f"{table}[{name!r}] in {path} has the name of one of the lessons'. Rename it."
            )
    return functions


def as_lists(value: Any, longest: int) -> Any:
    """Turn arrays, tuples and generators into lists. An endless one is an error."""
    if hasattr(value, "tolist"):
        return value.tolist()
    items = items_of(value, longest) if isinstance(value, list | tuple | Iterator) else None
    return value if items is None else [as_lists(item, longest) for item in items]


def answers_of(name: str, function: Function, study: Study, problem_with: Function) -> list[Any]:
    """Call a function on copies of the study's notes, and refuse an answer of the wrong shape."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    where = location(code.co_filename, code.co_firstlineno) if code else ""
    arguments = deepcopy((study.fiction, study.train, study.blind))
    with own_code(f"{name} failed", where):
        answers = as_lists(function(*arguments), USUAL_LONGEST + sum(map(len, study.tokens)))
    if not isinstance(answers, list) or len(answers) != len(study.blind):
        got = counted(len(answers), "answer") if isinstance(answers, list) else sample(answers)
        problem = f"{got}. Return a list with an answer for each of the {len(study.blind)} notes"
    else:
        problems = (problem_with(answer, number, study) for number, answer in enumerate(answers))
        problem = next(filter(None, problems), "")
    if problem:
        raise UserError(f"{name}{where} gave {problem}.")
    return list(answers)


def sample(value: Any) -> str:
    return shorten(repr(abridge(value, 6)), 80)


def problem_with_summary(answer: Any, number: int, study: Study) -> str:
    """Say what is wrong with the shape of one summary, or return "" if nothing is."""
    if isinstance(answer, str):
        return ""
    return f"{sample(answer)} for notes[{number}]. A summary is one string"


def problem_with_row(answer: Any, number: int, study: Study) -> str:
    """Say what is wrong with the shape of one row, or return "" if nothing is."""
    tokens, labels = len(study.tokens[number]), [NONE, *study.fiction.kind_named]
    if not isinstance(answer, list) or len(answer) != tokens:
        return (
            f"{sample(answer)} for notes[{number}], which has {counted(tokens, 'token')}. A row is "
            "a list with a label for each token, and nlref.learning.spread makes one from a label "
            "for each phrase"
        )
    if odd := [label for label in answer if not isinstance(label, str) or label not in labels]:
        return f"the label {sample(odd[0])} in notes[{number}]. The labels are {sample(labels)}"
    return ""


def standings(study: Study) -> Data:
    """Return, for each of the reader's rows, each score beside its baseline, and its place."""
    copy = {key: score for key, score in study.procedures["copy"].items() if key != "length"}
    return {
        table: {
            name: {
                metric: {
                    "score": row[metric],
                    "baseline": baseline,
                    "place": place(scores, metric, name),
                }
                for metric, baseline in baselines.items()
            }
            for name, row in scores.items()
            if name not in ours
        }
        for table, scores, ours, baselines in (
            ("procedures", study.procedures, PROCEDURES, copy),
            ("systems", study.systems, SYSTEMS, study.baselines),
        )
    }


def standing_sections(data: Data) -> list[Section]:
    """Lay out where each of the reader's rows stands."""
    sections = []
    for table, against in (
        ("procedures", "lesson 1's baseline, the copy"),
        ("systems", "each metric's baseline"),
    ):
        for name, by_metric in data[table].items():
            rows = []
            for metric, each in by_metric.items():
                lead = comparable(each["score"] - each["baseline"]) + 0.0
                stands = "above" if lead > 0 else "below" if lead < 0 else "level with"
                figures = f"{each['score']:.4f}", f"{each['baseline']:.4f}", f"{lead:+.4f}"
                rows.append(
                    [
                        HEADINGS.get(metric, metric),
                        *figures,
                        f"{stands} the baseline",
                        each["place"],
                    ]
                )
            headers = ["metric", "score", "baseline", "difference", "it stands", "place"]
            sections.append(Section(f"{name}, against {against}", headers, rows))
    return sections
