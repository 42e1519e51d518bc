"""pytest with a target: the checks run beside the user's own tests, and end in a verdict."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import cast

import pytest

from nlspec.tool.check.options import Options
from nlspec.tool.check.reports import terminal
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.results import Result, Status
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.targets.python_files import AS_LESSON
from nlspec.tool.core.folders import LAWS, NOTES, PROOF
from nlspec.tool.core.pages import RULE_ID, pages
from nlspec.tool.core.shells import runnable

from .items import CheckItem
from .session import Session, is_in, status_of


def check_id(node_id: str) -> str:
    """Return the id of the check in a node id, or "" if it is some other test's."""
    found = re.search(rf"\.md::({RULE_ID}/[^@]+)", node_id)
    return found[1] if found else ""


def is_of_the_proof(path: Path) -> bool:
    """Tell whether a file holds our tests of the reference, which say nothing of a target."""
    return is_in(path, PROOF) or is_in(path, LAWS)


class TargetSession(Session):
    """The hooks of a run with a target.

    Under xdist, the workers' reports are all that reaches the process that gives the verdict.
    """

    def __init__(self, config: pytest.Config, options: Options) -> None:
        runner = Runner(options)
        super().__init__(config, runner, runner.checks, runnable(options.command_line()))
        self.statuses: dict[str, str] = {}  # by the id of each check that was collected
        self.trouble = ""  # why there can be no verdict
        self.report: Report | None = None

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Leave out the tests of the reference alone."""
        return is_of_the_proof(collection_path) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Run the user's own tests first, and then the checks, in the order of `nlspec check`."""
        has_checks = any(isinstance(item, CheckItem) for item in items)
        if not has_checks and self.config.args_source != self.config.ArgsSource.ARGS:
            for page in pages().values():  # outside a clone, no default path leads to them
                items += self.page_file(page.path, session).collect()
        position = {check.id: number for number, check in enumerate(self.checks)}
        checks = {item.check.id: item for item in items if isinstance(item, CheckItem)}
        theirs = [i for i in items if not isinstance(i, CheckItem) and not is_of_the_proof(i.path)]
        items[:] = theirs + [checks[name] for name in sorted(checks, key=position.__getitem__)]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.expect(item.nodeid for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self.expect(ids)

    def expect(self, node_ids: Iterable[str]) -> None:
        """Count these tests as not run, until each reports."""
        for node_id in node_ids:
            self.statuses.setdefault(check_id(node_id), "not-run")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Record a test's status, and any trouble with the target."""
        self.trouble = self.trouble or str(dict(report.user_properties).get("trouble", ""))
        if status := status_of(report):
            self.statuses[check_id(report.nodeid)] = status

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """Build the report. The exit status stays pytest's own, unless it would hide trouble."""
        codes = pytest.ExitCode
        finished = exitstatus in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED)
        stopped_early = bool(session.testsfailed) and exitstatus == codes.INTERRUPTED
        if self.is_worker or self.config.option.collectonly:
            return
        if self.trouble:
            session.exitstatus = 2
        elif finished or stopped_early:
            self.report = self.final_report()
            if self.report.verdict is None and not (self.report.results and session.testsfailed):
                session.exitstatus = 2
            elif self.runner.unknown_entries() or stopped_early:
                session.exitstatus = 1

    def final_report(self) -> Report:
        """Diagnose the results. This asks the target in a process of its own, which may crash."""
        options, runner = self.runner.options, self.runner
        if options.in_process:
            runner = Runner(replace(options, in_process=False))
        results = []
        for check in (each for each in self.checks if each.id in self.statuses):
            status = cast(Status, self.statuses[check.id])
            result = self.runner.results.get(check.id)
            if result is None and status == "fail":  # on a worker, so rerun it for its details
                result = runner.perform(check)
            results.append(result if result and result.status == status else Result(check, status))
        return replace(runner.report(results), command=self.command)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the causes, the advice, the table by note and the verdict."""
        report = self.report
        if self.trouble:
            blocks = [self.trouble]
        elif report is None:
            return
        elif not report.results:
            blocks = [
                f"No check was run, so there is no verdict. Name the folder of the pages, {NOTES}, "
                "or no path at all."
            ]
        else:
            blocks = [*terminal.causes_text(report), *terminal.advice_text(report)]
            if report.needs_as_lesson:
                blocks.append(AS_LESSON)
            blocks.append(terminal.note_table(report.by_note))
            blocks.append(terminal.closing_verdict(report.verdict, report))
        terminalreporter.section("nlspec")
        terminalreporter.write_line("\n\n".join(blocks))
