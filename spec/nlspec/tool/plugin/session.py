"""The pytest front: pages are collected, checks are items, and a run ends with a table by note."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import nlref
from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.basics.display import grid, plain_lines
from nlspec.tool.basics.errors import UserError
from nlspec.tool.checking import suite
from nlspec.tool.checking.running import Run, exit_status, verdict
from nlspec.tool.diagnosis import causes
from nlspec.tool.diagnosis import naming as diagnosis
from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.model.operations import Target
from nlspec.tool.readers.notation import FOLDER
from nlspec.tool.readers.pages import NOTES, note_of, rules
from nlspec.tool.reports import terminal
from nlspec.tool.reports.report import Report
from nlspec.tool.targets.program import Module, Program

PROOF = FOLDER.parent / "proof"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("nlspec").addoption
    add("--impl", metavar="FILE_OR_MODULE", help="judge this Python code; write it as --impl=...")
    add("--impl-cmd", metavar="COMMAND", help="judge this program")
    add("--impl-strict", action="store_true", help="require the target to refuse invalid input")
    add("--impl-timeout", type=float, default=DEFAULT_TIMEOUT, help="seconds for each request")
    add("--allow-partial", action="store_true", help="exit with 0 if the only faults are gaps")
    add("--only", action="append", default=[], help="a note, operation, rule or check; repeatable")
    add("--deep", action="store_true", help="try the laws on many more examples, at random")
    add("--seed", type=int, help="the seed of the laws' examples")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rule(id): the rule that a test in proof/ bears out")
    try:
        config.pluginmanager.register(Spec(config), "nlspec-run")
    except UserError as error:
        pytest.exit(plain_lines(str(error)), returncode=2)


def chosen_target(option: Any) -> tuple[Target, list[str]]:
    """The target, and the options that name it. There are none for the reference."""
    if option.impl is None and option.impl_cmd is None:
        return Module(nlref), []
    if option.impl is not None and option.impl_cmd is not None:
        raise UserError("give --impl or --impl-cmd, not both.")
    if getattr(option, "force_regen", False) or getattr(option, "regen_all", False):
        raise UserError(
            "only the reference can regenerate a snapshot: drop the target or the flag."
        )
    strict = ["--impl-strict"] if option.impl_strict else []
    if option.impl is not None:
        forbid_exit()
        return Module.load(option.impl), [f"--impl={option.impl}", *strict]
    program = Program.from_shell(option.impl_cmd, option.impl_timeout)
    return program, [f"--impl-cmd={option.impl_cmd}", *strict]


def forbid_exit() -> None:
    """A target that called os._exit(0) here would end pytest with the status of a pass."""
    real, own_pid = os._exit, os.getpid()
    patch = pytest.MonkeyPatch()
    patch.setattr(
        os, "_exit", lambda status: (sys.exit if os.getpid() == own_pid else real)(status)
    )


class Spec:
    """One run of the spec: on the reference it is the proof, and on any other target a check."""

    def __init__(self, config: pytest.Config) -> None:
        option = self.option = config.option
        target, self.flags = chosen_target(option)
        self.run = Run(target, Effort.chosen(option.seed, option.deep))
        checks = suite.all_checks() if self.flags else suite.own_checks()
        self.only = suite.resolve(option.only, checks)
        self.checks = suite.select(checks, option.only, option.impl_strict or not self.flags)
        self.statuses: dict[str, tuple[str, str]] = {}  # the rule and status of each test
        self.claims: list[tuple[str, ...]] = []
        self.findings: list[causes.Finding] = []

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return True if self.flags and collection_path == PROOF else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path.parent == FOLDER and file_path.stem in NOTES:
            return PageFile.from_parent(parent, path=file_path, spec=self)
        return None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in [item for item in items if item.path.parent in (FOLDER, PROOF)]:
            marker = item.get_closest_marker("rule")
            if not marker or marker.args[0] not in rules():
                raise pytest.UsageError(f"{item.nodeid} needs a `rule` marker that names a rule")
            rule = marker.args[0]
            if self.only and item.path.parent == PROOF and not self.only & {rule, note_of(rule)}:
                items.remove(item)
            else:
                item.user_properties.append(("rule", rule))
                self.statuses[item.nodeid] = rule, "not-run"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Reports are all that reaches this process when others run the tests."""
        facts: dict[str, Any] = dict(report.user_properties)
        if "rule" in facts and (report.when == "call" or report.failed):
            status = facts.get("status", "pass" if report.passed else "fail")
            self.statuses[report.nodeid] = facts["rule"], "fail" if report.failed else status
            self.claims += [tuple(facts["claim"])] if "claim" in facts else []

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        target = self.run.target
        if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            return
        self.findings = causes.find(self.run.results, target)
        if self.flags and self.run.results:
            diagnosis.diagnose(self.findings, target)
            outcome = verdict(status for _, status in self.statuses.values())
            session.exitstatus = max(exitstatus, exit_status(outcome, self.option.allow_partial))

    def pytest_unconfigure(self) -> None:
        self.run.target.reset()

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.statuses or self.option.collectonly:
            return
        effort, outcomes = self.run.effort, self.statuses.values()
        command = ["pytest", *self.flags, *effort.flags]
        report = Report("", command, effort, self.run.results, self.findings, sorted(self.only))
        by_note = {n: [status for rule, status in outcomes if note_of(rule) == n] for n in NOTES}
        blocks = [grid(["claim", "outcome", "evidence"], self.claims)] * bool(self.claims)
        blocks += [*terminal.causes_text(report), *terminal.advice_text(report)]
        blocks.append(terminal.note_table(by_note))
        outcome = verdict(status for _, status in outcomes) or "none, since nothing is implemented"
        blocks.append(f"Verdict on the selected checks: {outcome} (seed {effort.seed}).")
        terminalreporter.section("nlspec")
        terminalreporter.write_line("\n\n".join(blocks))


class PageFile(pytest.File):
    def __init__(self, spec: Spec, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.spec = spec

    def collect(self) -> Iterator[pytest.Item]:
        for check in self.spec.checks:
            if note_of(check.rule) == self.path.stem:
                yield CheckItem.from_parent(self, name=check.id, check=check, run=self.spec.run)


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
            pytest.exit(plain_lines(str(error)), returncode=2)
        self.user_properties.append(("status", result.status))
        if result.failure:
            if result.failure.exception and self.config.option.usepdb:
                raise result.failure.exception  # so that the debugger opens in the target's code
            pytest.fail(terminal.failure_text(self.check, result.failure), pytrace=False)
        if result.status != "pass":
            pytest.skip(result.reason or f"{self.check.operation} is not implemented")

    def reportinfo(self) -> tuple[Path, int, str]:
        line = self.check.line
        return (
            self.path,
            max(line - 1, 0),
            self.name + (f" ({self.path.name}:{line})" if line else ""),
        )
