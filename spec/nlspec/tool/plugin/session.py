"""One run of the spec: on the reference it is the proof, and on any other target a check."""

from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.basics.folders import NOTES, PROOF
from nlspec.tool.checking import suite
from nlspec.tool.checking.running import Run, exit_status, verdict
from nlspec.tool.diagnosis.examination import diagnose
from nlspec.tool.diagnosis.findings import Finding
from nlspec.tool.model.checks import Effort
from nlspec.tool.readers.pages import note_of, pages, rules
from nlspec.tool.reports import terminal
from nlspec.tool.reports.proof import NEXT, Shown, proof_blocks
from nlspec.tool.reports.report import Report

from .items import PageFile
from .options import chosen_target


class SpecRun:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        option = config.option
        target, self.flags = chosen_target(config)
        self.is_proof = not self.flags
        self.run = Run(target, Effort.chosen(option.seed, option.deep))
        checks = suite.own_checks() if self.is_proof else suite.all_checks()
        self.only = suite.resolve(option.only, checks)
        self.checks = suite.select(checks, option.only, option.impl_strict or self.is_proof)
        self.statuses: dict[str, tuple[str, str]] = {}  # the rule and status of each test
        self.shown = Shown()
        self.findings: list[Finding] = []

    def pytest_sessionstart(self) -> None:
        """The table by note stands in for a line of dots for each file."""
        reporter = self.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and self.config.option.verbose == 0:
            reporter.showfspath = False

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return True if collection_path == PROOF and not self.is_proof else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path.parent == NOTES and file_path.suffix == ".md" and file_path.stem in pages():
            return PageFile.from_parent(parent, path=file_path, checks=self.checks, run=self.run)
        return None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in [item for item in items if item.path.parent in (NOTES, PROOF)]:
            marker = item.get_closest_marker("rule")
            if not marker or marker.args[0] not in rules():
                raise pytest.UsageError(f"{item.nodeid} needs a `rule` marker that names a rule")
            rule = marker.args[0]
            if self.only and item.path.parent == PROOF and not self.only & {rule, note_of(rule)}:
                items.remove(item)
            else:
                item.user_properties.append(("rule", rule))
                self.statuses[item.nodeid] = rule, "not-run"

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """A worked case that passes gets no dot: hundreds would push the tables off the screen."""
        if report.when == "call" and report.passed and ("kind", "case") in report.user_properties:
            return "passed", "", "PASSED"
        return None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Reports are all that reaches this process when others run the tests."""
        facts: dict[str, Any] = dict(report.user_properties)
        if "rule" in facts and (report.when == "call" or report.failed):
            status = facts.get("status", "pass" if report.passed else "fail")
            self.statuses[report.nodeid] = facts["rule"], "fail" if report.failed else status
        if report.when == "call":
            properties: list[tuple[str, Any]] = report.user_properties
            self.shown.figures += [value for name, value in properties if name == "figure"]
            self.shown.claims += [value for name, value in properties if name == "claim"]

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            return
        self.findings = diagnose(self.run.results, self.run.target, naming=not self.is_proof)
        if not self.is_proof and self.run.results:
            outcome = verdict(status for _, status in self.statuses.values())
            status = exit_status(outcome, self.config.option.allow_partial)
            session.exitstatus = max(exitstatus, status)

    def pytest_unconfigure(self) -> None:
        self.run.target.reset()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.statuses or self.config.option.collectonly:
            return
        effort, outcomes = self.run.effort, self.statuses.values()
        command = ["pytest", *self.flags, *effort.flags]
        report = Report("", command, effort, self.run.results, self.findings, sorted(self.only))
        by_note = {n: [status for rule, status in outcomes if note_of(rule) == n] for n in pages()}
        outcome = verdict(status for _, status in outcomes) or "none, since nothing is implemented"
        blocks = proof_blocks(self.shown, verbose=self.config.option.verbose > 0)
        blocks += [*terminal.causes_text(report), *terminal.advice_text(report)]
        blocks.append(terminal.note_table(by_note))
        ending = f"Verdict on the selected checks: {outcome} (seed {effort.seed})."
        blocks.append(f"{ending}\n{NEXT}" if self.is_proof else ending)
        terminalreporter.section("nlspec")
        terminalreporter.write_line("\n\n".join(blocks))
