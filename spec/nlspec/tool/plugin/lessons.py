"""A lesson as two tests: one of its text, and one of its code."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from nlspec.tool.author.proofreading.reading import Proofreader, read_lesson
from nlspec.tool.author.proofreading.writing import report_data, report_text
from nlspec.tool.check.definitions import Source
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.terminal import causes_text
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.display import plain
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pool import cores

from .outcomes import CheckFailed

LessonTest = Callable[[], int]  # returns how many figures, or checks, agreed


def lesson_tests(path: Path, proofreader: Proofreader, options: Options) -> dict[str, LessonTest]:
    """Return a lesson's tests by name: `text`, and `code` if it has any."""
    tests: dict[str, LessonTest] = {
        "text": partial(check_text, read_lesson(path, options.encoding), proofreader)
    }
    if Source(path, encoding=options.encoding).statements:
        own = replace(options, target=str(path), as_lesson=True, strict=False)
        tests["code"] = partial(check_code, Runner(own))
    return tests


def check_text(document: Document, proofreader: Proofreader) -> int:
    """Fail unless every figure in a lesson's text is right. Return how many there are."""
    __tracebackhide__ = True
    reading = proofreader.read(document)
    if not reading.spots:
        raise CheckFailed(f"There is no figure in {document.path}. Is it the right file?")
    data = report_data([reading], proofreader.study)
    if reading.findings:
        raise CheckFailed(
            f"{report_text(data)}\n`nlspec proofread --write` makes corrected copies."
        )
    if broken := [each["claim"] for each in data["broken_claims"]]:
        warnings.warn(
            plain(
                f"{document.path} must not conclude {', '.join(broken)}: its fiction breaks that."
            ),
            stacklevel=1,
        )
    return reading.figures


def check_code(runner: Runner) -> int:
    """Fail unless all that a lesson's code implements is right. Return how many checks passed."""
    __tracebackhide__ = True
    try:
        report = runner.report(runner.perform_all(cores()))
    except UserError as error:
        raise CheckFailed(str(error)) from None
    if runner.options.fiction:
        report = replace(report, command=[])  # `nlspec check` knows only the published one
    if report.verdict == "fails":
        raise CheckFailed("\n\n".join(causes_text(report)))
    if report.verdict is None:
        raise CheckFailed(f"{report.target} has code, but none by the lessons' names.")
    return sum(result.status == "pass" for result in report.results)
