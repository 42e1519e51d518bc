"""pytest with a target. Its verdict and exit status come from the same report as the command's."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import cast

import pytest

from nlspec.tool.checking import suite
from nlspec.tool.checking.running import Result, Run, Status
from nlspec.tool.diagnosis.examination import diagnose
from nlspec.tool.model.checks import Check
from nlspec.tool.readers.definitions import Source
from nlspec.tool.readers.pages import RULE_ID
from nlspec.tool.reports import terminal
from nlspec.tool.reports.report import Report
from nlspec.tool.targets.program import AS_LESSON

from .items import CheckItem
from .options import chosen_target, separate_target
from .session import Session, effort_of, status_of


def check_id(node_id: str) -> str:
    found = re.search(rf"\.md::({RULE_ID}/[^@]+)", node_id)
    return found[1] if found else ""


class Judging(Session):
    def __init__(self, config: pytest.Config, flags: list[str]) -> None:
        option = config.option
        checks = suite.select(suite.all_checks(), option.only, option.impl_strict, option.quick)
        self.target = chosen_target(config)
        super().__init__(config, checks, Run(self.target, effort_of(config), checks))
        self.flags = flags
        self.statuses: dict[str, str] = {}  # by the id of each check that was collected
        self.trouble = ""  # why there can be no verdict
        self.report: Report | None = None

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """The checks are all on the pages, so no Python file need be imported."""
        return collection_path.suffix == ".py" or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Only checks call the target. They run in the same order as under `nlspec check`."""
        position = {check.id: number for number, check in enumerate(self.checks)}
        checks = [item for item in items if isinstance(item, CheckItem)]
        items[:] = sorted(checks, key=lambda item: position[item.check.id])

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.expect(item.nodeid for item in session.items)
        self.run.planned = [check for check in self.checks if check.id in self.statuses]

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self.expect(ids)

    def expect(self, node_ids: Iterable[str]) -> None:
        for node_id in node_ids:
            self.statuses.setdefault(check_id(node_id), "not-run")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.trouble = self.trouble or str(dict(report.user_properties).get("trouble", ""))
        if status := status_of(report):
            self.statuses[check_id(report.nodeid)] = status

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        finished = (
            pytest.ExitCode.OK,
            pytest.ExitCode.TESTS_FAILED,
            pytest.ExitCode.NO_TESTS_COLLECTED,
        )
        stopped_early = bool(session.testsfailed) and exitstatus == pytest.ExitCode.INTERRUPTED
        if self.is_worker or self.config.option.collectonly:
            return
        if self.trouble:
            session.exitstatus = 2
        elif exitstatus in finished or stopped_early:
            self.report = self.reported()
            session.exitstatus = self.report.exit_status(self.config.option.allow_partial)

    def reported(self) -> Report:
        """What failed in a worker is run again here, since its report lacks the wrong reply."""
        own = {result.check.id: result for result in self.run.results}
        self.run.target.reset()
        target = separate_target(self.config)
        run = Run(target, self.run.effort)
        results = []
        try:
            for check in self.checks:
                status = cast(Status | None, self.statuses.get(check.id))
                if status:
                    results.append(own.get(check.id) or result_from(check, status, run))
            findings = diagnose(results, target)
        finally:
            target.reset()
        option = self.config.option
        command = ["pytest", *self.flags, *run.effort.flags]
        only = sorted(suite.resolve(option.only, suite.all_checks()))
        report = Report("", command, run.effort, results, findings, only, quick=option.quick)
        uses_reference = target.uses_reference or getattr(self.target, "uses_reference", False)
        source = Source(target.file, target.is_lesson)
        return replace(
            report, source=source, uses_reference=uses_reference, tolerance=target.tolerance
        )

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        report = self.report
        if self.trouble:
            blocks = [self.trouble]
        elif report is None:
            return
        elif not report.results:
            blocks = [
                "No check was run, so there is no verdict. The checks are on the pages in "
                "spec/nlspec/notes: name that folder, or no path at all."
            ]
        else:
            blocks = [*terminal.causes_text(report), *terminal.advice_text(report)]
            if report.needs_as_lesson:
                blocks.append(AS_LESSON)
            blocks.append(terminal.note_table(report.by_note))
            blocks.append(terminal.closing_verdict(report.verdict, report))
        terminalreporter.section("nlspec")
        terminalreporter.write_line("\n\n".join(blocks))


def result_from(check: Check, status: Status, run: Run) -> Result:
    """The worker's word stands, even if the check passes the second time."""
    if status == "fail":
        again = run.perform(check)
        if again.wrong:
            return again
    return Result(check, status)
