"""A lesson as three tests: of its text, of its output, and of its code."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from nlspec.tool.author.proofreading.output import output_spots
from nlspec.tool.author.proofreading.pins import Pins
from nlspec.tool.author.proofreading.reading import Proofreader, read_lesson
from nlspec.tool.author.proofreading.report import finding, finding_line, report_data, to_retract
from nlspec.tool.check.definitions import Source
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.terminal import causes_text
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.code_in_text import parsed
from nlspec.tool.core.display import plain
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.figures import made_claims
from nlspec.tool.core.lines import OUTPUT
from nlspec.tool.core.pool import cores

from .calling_file import CheckFailed

LessonTest = Callable[[], int]  # returns how many figures, lines or checks agreed


def lesson_tests(
    path: Path,
    proofreader: Proofreader,
    options: Options,
    pins: Pins | None,
    retracted: list[str] | None = None,
) -> dict[str, LessonTest]:
    """Return a lesson's tests by name: `text`, and if it has any code, `output` and `code`."""
    document = read_lesson(path, options.encoding)
    text = partial(check_text, document, proofreader, pins, retracted)
    tests: dict[str, LessonTest] = {"text": text}
    has_output = any(line.chunk or line.role == OUTPUT for line in document.lines)
    if has_output or getattr(parsed(document.code), "body", None):
        tests["output"] = partial(check_output, document, options)
    if Source(path, encoding=options.encoding).statements:
        own = replace(options, target=str(path), as_lesson=True, strict=False)
        tests["code"] = partial(check_code, Runner(own))
    return tests


def check_output(document: Document, options: Options) -> int:
    """Fail unless a lesson shows just what its code prints. Return how many lines that is."""
    __tracebackhide__ = True
    try:
        spots = output_spots(document, options.timeout, options.python)
    except UserError as error:
        raise CheckFailed(str(error)) from None
    if differences := [finding(document.path, spot) for spot in spots if not spot.agrees]:
        raise CheckFailed("\n".join(plain(finding_line(each)) for each in differences))
    return len(spots)


def check_text(
    document: Document, proofreader: Proofreader, pins: Pins | None, retracted: list[str] | None
) -> int:
    """Fail unless every figure in a lesson's text is right. Return how many there are.

    A broken claim that it makes is a failure if there is a list of `retracted` ones, or else a
    warning.
    """
    __tracebackhide__ = True
    reading = proofreader.read(document, pins)
    if not reading.spots:
        raise CheckFailed(f"There is no figure in {document.path}. Is it the right file?")
    data = report_data([reading], proofreader.claims, made_claims(retracted))
    failures = [finding_line(each) for each in data["findings"]]
    if failures:
        failures.append("`nlspec proofread --write` makes corrected copies.")
    for claim in to_retract(data):
        name, lines = claim["claim"], ", ".join(str(each["line"]) for each in claim["lines"])
        message = (
            f"{document.path} must not conclude {name}: {claim['says']} {claim['evidence']} "
            f'Reword it (line {lines}), and put "{name}" in retracted=[...].'
        )
        if retracted is None:
            warnings.warn(plain(message), stacklevel=1)
        else:
            failures.append(message)
    if failures:
        raise CheckFailed("\n".join(map(plain, failures)))
    return reading.figures


def check_code(runner: Runner) -> int:
    """Fail unless all that a lesson's code implements is right. Return how many checks passed."""
    __tracebackhide__ = True
    try:
        runner.perform_all(cores())
        report = runner.report()
    except UserError as error:
        raise CheckFailed(str(error)) from None
    if runner.options.fiction:
        report = replace(report, command=[])  # `nlspec check` knows only the published one
    if report.verdict == "fails":
        raise CheckFailed("\n\n".join(causes_text(report)))
    if report.verdict is None:
        raise CheckFailed(f"{report.target} has code, but none by the lessons' names.")
    return sum(result.status == "pass" for result in report.results)
