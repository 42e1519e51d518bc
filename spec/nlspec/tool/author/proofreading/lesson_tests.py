"""A lesson as three tests: of its text, of its output, and of its code."""

import ast
import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.author.proofreading.output import output_spots
from nlspec.tool.author.proofreading.pins import Pins
from nlspec.tool.author.proofreading.reading import Proofreader, read_lesson
from nlspec.tool.author.proofreading.report import finding, finding_line, report_data, to_retract
from nlspec.tool.author.proofreading.settings import statements_by_name
from nlspec.tool.check.checker import Checker
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.text import finding_blocks
from nlspec.tool.core.code_in_text import parsed
from nlspec.tool.core.display import plain
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.failing import CheckFailed
from nlspec.tool.core.fictions import published
from nlspec.tool.core.figures import made_claims
from nlspec.tool.core.lines import OUTPUT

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
    if statements_by_name(parsed(document.code) or ast.Module([], [])):
        own = replace(options, implementation=str(path), as_lesson=True, strict=False)
        tests["code"] = partial(check_code, own)
    return tests


class LessonItem(pytest.Item):
    """One of the tests that `--lesson=FILE` adds to the proof."""

    def __init__(self, file: str, part: str, test: LessonTest, **kwargs: Any) -> None:
        super().__init__(name=f"{file}::{part}", **kwargs)
        self.file, self.test = file, test
        self.counted = {"text": "figures", "output": "lines", "code": "checks"}[part]
        self.user_properties.append(("lesson", file))

    @classmethod
    def of(cls, session: pytest.Session, settings: dict[str, Any]) -> "LessonItem":
        return cls.from_parent(session, **settings)

    def runtest(self) -> None:
        self.user_properties.append((self.counted, self.test()))

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self.file), 0, self.name


def tests_of_lessons(files: list[str], pins: str | None, options: Options) -> list[dict[str, Any]]:
    """Return what is needed to make a `LessonItem` for each test of some lessons."""
    if not files:
        return []
    proofreader = Proofreader(published())
    pinned = proofreader.pins(Path(pins), options.encoding) if pins else None
    return [
        {"file": str(path), "part": part, "test": test}
        for path in dict.fromkeys(map(Path, files))
        for part, test in lesson_tests(path, proofreader, options, pinned).items()
    ]


def repeatable(test: LessonTest, repeat_command: Callable[[], str]) -> Callable[[], None]:
    """Wrap a test, so that its failure ends with the command that repeats it."""

    def check() -> None:
        __tracebackhide__ = True
        try:
            test()
        except CheckFailed as failure:
            raise CheckFailed(f"{failure}\n\nTo repeat: {repeat_command()}") from None

    return check


def check_output(document: Document, options: Options) -> int:
    """Fail unless a lesson shows just what its code prints. Return how many lines that is."""
    __tracebackhide__ = True
    try:
        spots = output_spots(document, options.seconds, options.python)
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


def check_code(options: Options) -> int:
    """Fail unless all that a lesson's code implements is right. Return how many checks passed."""
    __tracebackhide__ = True
    try:  # `nlspec check` knows only the published fiction, so it cannot repeat another's checks.
        checker = Checker(options, (lambda *_: "") if options.fiction else None)
    except UserError as error:
        raise CheckFailed(str(error)) from None
    with closing(checker.implementation):
        report = Report(options, [checker.run(check) for check in checker.checks])
    if report.verdict == "fails":
        raise CheckFailed("\n\n".join(finding_blocks(report, in_full=True)))
    if report.verdict is None:
        raise CheckFailed(
            report.error or f"{options.name} has code, but none by the lessons' names."
        )
    return sum(result.status == "pass" for result in report.results)
