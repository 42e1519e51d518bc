"""`pytest --lesson=FILE`: a lesson's code and its text, as two more tests of the proof."""

from functools import cache
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.basics.display import plain, plain_lines
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.machine import cores
from nlspec.tool.checking import suite
from nlspec.tool.checking.whole import run_checks
from nlspec.tool.diagnosis.examination import diagnose
from nlspec.tool.host.documents import Document
from nlspec.tool.model.checks import Effort
from nlspec.tool.proofreading.reading import Proofreader
from nlspec.tool.proofreading.writing import report_data, report_text
from nlspec.tool.readers.definitions import Source
from nlspec.tool.readers.fictions import published
from nlspec.tool.reports.report import Report
from nlspec.tool.reports.terminal import causes_text
from nlspec.tool.targets.program import Program


@cache
def proofreader() -> Proofreader:
    return Proofreader(published())


class LessonItem(pytest.Item):
    def __init__(self, document: Document, effort: Effort, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.document, self.effort = document, effort
        self.file = str(document.path)
        self.user_properties.append(("lesson", self.file))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.document.path, 0, self.name


class LessonText(LessonItem):
    def runtest(self) -> None:
        reading = proofreader().read(self.document)
        if reading.findings:
            data = report_data([reading], proofreader().study)
            pytest.fail(report_text(data), pytrace=False)
        self.user_properties.append(("figures", reading.figures))


class LessonCode(LessonItem):
    def runtest(self) -> None:
        try:
            report = self.checked()
        except UserError as error:
            raise pytest.fail.Exception(plain_lines(str(error)), pytrace=False) from None
        if report.verdict == "fails":
            pytest.fail("\n\n".join(causes_text(report)), pytrace=False)
        if report.verdict is None:
            pytest.fail(f"{plain(self.file)} has code, but none by the lessons' names.", False)
        passed = sum(result.status == "pass" for result in report.results)
        self.user_properties.append(("checks", passed))

    def checked(self) -> Report:
        option = self.config.option
        target = Program.from_python(self.file, None, option.impl_timeout, as_lesson=True)
        checks = suite.select(suite.all_checks(), option.only, strict=False, quick=option.quick)
        results = run_checks(target, checks, self.effort, None, cores(), progress=False)
        findings = diagnose(results, target)
        command = ["nlspec", "check", self.file, "--as-lesson", *self.effort.flags]
        source = Source(self.document.path, is_lesson=True)
        return Report(self.file, command, self.effort, results, findings, source=source)


def lesson_items(session: pytest.Session, document: Document, effort: Effort) -> list[LessonItem]:
    sorts: dict[str, type[LessonItem]] = {"text": LessonText}
    if Source(document.path).statements:
        sorts["code"] = LessonCode
    return [
        sort.from_parent(session, name=f"{document.path}::{name}", document=document, effort=effort)
        for name, sort in sorts.items()
    ]
