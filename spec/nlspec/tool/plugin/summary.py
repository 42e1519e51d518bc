"""The end of a pytest run: a report for each implementation, and the files of known failures.

It is made from the tests' reports alone, since under xdist the controller has nothing else.
"""

import json
import pickle
from collections import defaultdict
from collections.abc import Generator
from dataclasses import replace

import pytest

from nlspec import WRITE_KNOWN
from nlspec.tool.check.checker import Checker
from nlspec.tool.check.known_writing import write_known
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.reports.text import closing_blocks, finding_blocks, verdict_line
from nlspec.tool.check.results import Result
from nlspec.tool.core.display import plain, plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.failing import CheckFailed
from nlspec.tool.core.parallel import can_fork

from .checks import CheckTest, check_test_of

NAME = "nlspec-summary"


class Summary:
    """The hooks that attach each check's result to its report, and that add the results up."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.tests: dict[str, CheckTest] = {}  # by node id, where tests are collected
        self.introduced: set[Checker] = set()
        self.runs: dict[str, tuple[Options, list[str]]] = {}  # with their tests, by the first one
        self.results: dict[str, Result] = {}  # by node id
        self.remarks: list[str] = []
        self.hidden: Options | None = None  # the proof prints its own summary

    @classmethod
    def of(cls, config: pytest.Config) -> "Summary":
        """Return the summary of a run, and start it if need be."""
        if not config.pluginmanager.has_plugin(NAME):
            config.pluginmanager.register(cls(config), NAME)
        return config.pluginmanager.get_plugin(NAME)  # type: ignore[return-value]

    @property
    def reports(self) -> dict[str, Report]:
        """A report for each implementation, by the node id of its first test."""
        return {
            first: Report(options, [self.results[node] for node in nodes])
            for first, (options, nodes) in sorted(self.runs.items())
        }

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.tests = {item.nodeid: test for item in session.items if (test := check_test_of(item))}
        if "nlspec_" in self.config.option.markexpr:  # Marks select operations, as `only` does.
            selected = {test.operation for test in self.tests.values()}
            for test in self.tests.values():
                test.checker.operations &= selected

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield
        if (test := self.tests.get(item.nodeid)) and not test.was_called:
            raise CheckFailed("This test never ran its check. Add the line `check()` to it.")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Attach what we know to a report, before xdist sends it. Then take in what it carries."""
        if test := self.tests.get(report.nodeid):
            self.attach(test, report)
        self.take_in(report)

    def take_in(self, report: pytest.TestReport) -> None:
        if "nlspec_run" in vars(report):
            options, selected = pickle.loads(bytes.fromhex(vars(report)["nlspec_run"]))
            self.runs[next(iter(selected))] = options, list(selected)
            self.results = selected | self.results
        if "nlspec_result" in vars(report):
            self.results[report.nodeid] = Result(**json.loads(vars(report)["nlspec_result"]))
        result = self.results.get(report.nodeid)
        is_stopped = report.failed and report.when not in ("setup", "teardown")
        if result and is_stopped and result.status == "not-run" and not result.error:
            # It was stopped by pytest-timeout, say, or it took an xdist worker down.
            result.status, result.is_cut_short = "fail", True

    def attach(self, test: CheckTest, report: pytest.TestReport) -> None:
        """Attach a test's result. The first report for an implementation also describes its run."""
        checker = test.checker
        if checker not in self.introduced:
            self.introduced.add(checker)
            options = checker.options
            if options.command is None:
                options = replace(options, implementation=options.name)
            own = {node: x for node, x in self.tests.items() if x.checker is checker}
            selected = {node: Result(x.id, x.operation) for node, x in own.items()}
            vars(report)["nlspec_run"] = pickle.dumps((options, selected)).hex()
            if can_fork() and not hasattr(self.config, "workerinput"):
                checker.sender.prefetch([x.check for x in own.values()])
        if report.when == "call":
            vars(report)["nlspec_result"] = json.dumps(vars(test.result))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Stop the implementations, write known failures, and fail a run that judged nothing."""
        for checker in self.introduced:
            checker.sender.close()
        if hasattr(self.config, "workerinput"):
            return
        reports = list(self.reports.values())
        is_green = all(report.verdict or not report.write_next for report in reports)
        if self.config.getoption(WRITE_KNOWN, False):
            is_green &= self.write_known_files(reports)
        if not is_green and not session.exitstatus:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def write_known_files(self, reports: list[Report]) -> bool:
        """Write each file once, from all the tests that name it. Tell whether all went well."""
        by_file = defaultdict(list)
        for report in reports:
            if path := report.options.write_known:
                by_file[path.resolve()].append(report)
        if not by_file:
            self.remarks.append(f'{WRITE_KNOWN} has no file to write. Name one: known="known.txt".')
        is_done = bool(by_file)
        for path, sharing in by_file.items():
            try:
                write_known(path, sharing)
                self.remarks.append(f"Recorded the failing and missing checks in {path}.")
            except UserError as error:
                self.remarks.append(str(error))
                is_done = False
        return is_done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter
    ) -> Generator[None, None, None]:
        """Print each report after pytest's list of failures, with the verdict on the last line.

        The findings are repeated in full if other failures have pushed them up the screen.
        """
        yield
        for first, report in self.reports.items():
            if report.options == self.hidden:
                continue
            blocks = [plain_lines(report.why_no_verdict)]
            if report.verdict:
                in_full = len(terminalreporter.stats.get("failed", [])) > len(report.findings)
                blocks = [*finding_blocks(report, in_full), *closing_blocks(report, WRITE_KNOWN)]
            where = f", in {first.partition('[')[0]}" if len(self.runs) > 1 else ""
            terminalreporter.section(plain(f"nlspec: {report.options.name}{where}"))
            terminalreporter.write_line("\n\n".join([*blocks, verdict_line(report)]))
        for remark in self.remarks:
            terminalreporter.write_line(plain(remark))
