"""A page as a file of tests, and a check as a test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.basics.display import plain_lines
from nlspec.tool.basics.errors import UserError
from nlspec.tool.checking.running import Run
from nlspec.tool.model.checks import Check
from nlspec.tool.readers.pages import note_of
from nlspec.tool.reports.findings import failure_text


class PageFile(pytest.File):
    def __init__(self, checks: list[Check], run: Run, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.checks, self.run = checks, run

    def collect(self) -> Iterator[pytest.Item]:
        for check in self.checks:
            if note_of(check.rule) == self.path.stem:
                yield CheckItem.from_parent(self, name=check.id, check=check, run=self.run)


class CheckItem(pytest.Item):
    def __init__(self, check: Check, run: Run, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.check, self.run = check, run
        self.add_marker(pytest.mark.rule(check.rule))
        self.extra_keyword_matches |= {check.operation, check.kind}

    def runtest(self) -> None:
        try:
            result = self.run.perform(self.check)
        except UserError as error:
            # pytest.exit would be an internal error in a worker of xdist.
            self.user_properties.append(("trouble", plain_lines(str(error))))
            self.session.shouldstop = "the target cannot be judged"
            pytest.skip("the target cannot be judged")
        self.user_properties.append(("status", result.status))
        self.user_properties.append(("kind", self.check.kind))
        if result.wrong:
            if result.wrong.exception and self.config.getoption("usepdb", False):
                raise result.wrong.exception  # so that the debugger opens in the target's code
            pytest.fail(failure_text(self.check, result.wrong), pytrace=False)
        if result.status != "pass":
            pytest.skip(result.reason or f"{self.check.operation} is not implemented")

    def reportinfo(self) -> tuple[Path, int, str]:
        line = self.check.line
        if not line:
            return self.path, 0, self.name
        return self.path, line - 1, f"{self.name} ({self.path.name}:{line})"
