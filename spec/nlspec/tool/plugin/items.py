"""A note's page as a file of tests, and a check as a test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.check.reports.findings import failure_text, field
from nlspec.tool.check.results import Result
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.shells import quoted

from .checks import conclude, marks_for, result_or_trouble


class PageFile(pytest.File):
    """The checks of one note. `command` repeats any of them, once it is selected."""

    def __init__(
        self, checks: list[Check], runner: Runner, command: list[str], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.checks, self.runner, self.command = checks, runner, command

    def collect(self) -> Iterator[pytest.Item]:
        for check in self.checks:
            yield CheckItem.from_parent(self, name=check.id, check=check, page=self)


class CheckItem(pytest.Item):
    """One check as a test. It reports its status in `user_properties`, which xdist passes on."""

    def __init__(self, check: Check, page: PageFile, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.check, self.page = check, page
        for mark in [pytest.mark.rule(check.rule), *marks_for(check, page.runner)]:
            self.add_marker(mark)
        self.extra_keyword_matches |= {check.operation, check.kind}

    def runtest(self) -> None:
        result = result_or_trouble(self.check, self.page.runner)
        if isinstance(result, str):  # it is told once, at the end of the run
            self.user_properties.append(("trouble", result))
            pytest.skip("the target cannot be judged")
        self.user_properties += [("status", result.status), ("kind", self.check.kind)]
        conclude(result, self.page.runner, self.explain)

    def explain(self, result: Result) -> str:
        """Word a failure by itself. The diagnosis of all failures comes at the end of the run."""
        assert result.wrong
        repeat = quoted([*self.page.command, f"--only={self.check.id}"])
        return f"{failure_text(self.check, result.wrong)}\n{field('repeat', repeat)}"

    def reportinfo(self) -> tuple[Path, int, str]:
        line = self.check.line
        if not line:
            return self.path, 0, self.name
        return self.path, line - 1, f"{self.name} ({self.path.name}:{line})"
