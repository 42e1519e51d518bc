"""The end of a pytest run: for each target, the table by note, what to do next, and the verdict.

It is made from the tests' reports alone, since under xdist the controller has nothing else.
"""

from collections.abc import Generator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pytest

from nlspec import WRITE_KNOWN
from nlspec.inputs import Profile
from nlspec.tool.check import suite
from nlspec.tool.check.definitions import Source
from nlspec.tool.check.known_writing import write_known
from nlspec.tool.check.outcomes import Outcomes
from nlspec.tool.check.reports import terminal
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.results import Result
from nlspec.tool.check.runner import Runner
from nlspec.tool.check.targets.python_files import AS_LESSON
from nlspec.tool.core.display import plain, plain_lines
from nlspec.tool.core.errors import UserError

from .checks import CheckTests, check_test_of
from .failures import FirstFailures, Record

NAME = "nlspec-summary"


@dataclass(frozen=True)
class Settings:
    """What the summary needs to know of a runner, as plain data."""

    target: str
    seed: int
    quick: bool
    tolerance: float
    own_tokens: bool
    file: str  # of a Python target
    is_lesson: bool
    encoding: str | None
    unknown_entries: list[str] | None  # None if there is no file of known failures
    write_known: str
    selected: dict[str, str]  # the id of the check that each test runs, by its node id

    @classmethod
    def of(cls, runner: Runner, selected: dict[str, str]) -> "Settings":
        options, source = runner.options, runner.source
        return cls(
            options.name,
            options.seed,
            options.quick,
            options.tolerance,
            options.own_tokens,
            str(source.path or ""),
            source.is_lesson,
            options.encoding,
            runner.unknown_entries() if runner.known else None,
            str(options.write_known or ""),
            selected,
        )


class Tally:
    """The records of one runner's tests, by node id."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.records: dict[str, Record] = {}
        self.shown = FirstFailures()

    @property
    def trouble(self) -> str:
        """Why the target cannot be judged at all, if that is so."""
        return next((record.trouble for record in self.records.values() if record.trouble), "")

    @property
    def look_first(self) -> list[str]:
        ranked = sorted(each for record in self.records.values() for each in record.look_first)
        return list(dict.fromkeys(note for _, note in ranked))

    def results(self, records: list[Record]) -> list[Result]:
        checks = suite.select(suite.all_checks(), (), strict=True, quick=self.settings.quick)
        by_id = {check.id: check for check in checks}
        return [
            Result(
                by_id[record.id],
                record.status,
                reason=record.reason,
                caveat=record.caveat,
                outcomes=Outcomes.unpacked(record.outcomes) if record.outcomes else None,
                varies=record.varies,
            )
            for record in records
        ]

    def report(self) -> Report:
        """Make the report of the selected tests. One that left no record was not run."""
        settings = self.settings
        records = [self.records.get(node) or Record(x) for node, x in settings.selected.items()]
        unexpected = settings.unknown_entries
        if unexpected is not None:
            unexpected = [
                *dict.fromkeys(unexpected + [x.unexpected for x in records if x.unexpected])
            ]
        return Report(
            settings.target,
            [],
            Profile(settings.seed),
            self.results(records),
            blamed={record.id: record.blamed for record in records if record.blamed},
            slight=sum(record.is_slight for record in records),
            unexpected_outcomes=unexpected,
            quick=settings.quick,
            source=Source(Path(settings.file), settings.is_lesson, settings.encoding),
            uses_reference=any(record.uses_reference for record in records),
            tolerance=settings.tolerance,
            own_tokens=settings.own_tokens,
        )

    def blocks(self) -> list[str]:
        """Write the summary of this target."""
        if self.trouble:
            return [plain_lines(self.trouble)]
        report = self.report()
        return [
            terminal.note_table(report.by_note),
            *terminal.look_first_text(self.look_first),
            *([AS_LESSON] if report.needs_as_lesson else []),
            *terminal.advice_text(report, WRITE_KNOWN),
            terminal.closing_verdict(report.verdict, report),
        ]

    def write_known(self) -> None:
        """Record the failing and missing checks of the tests that ran. The other entries stay."""
        path = Path(self.settings.write_known)
        if self.trouble:
            raise UserError(f"{path} was not written, since the target cannot be judged.")
        write_known(path, self.settings.encoding, self.results(list(self.records.values())))


class Summary:
    """The hooks that put a record on each check's report, and sum the records up."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.numbers: dict[CheckTests, int] = {}  # of each runner's tests, alike in every worker
        self.tallies: dict[int, Tally] = {}
        self.remarks: list[str] = []  # on the files of known failures
        self.shows_pages = True  # the proof has an ending of its own

    @classmethod
    def of(cls, config: pytest.Config) -> "Summary":
        """Return the summary of a run, and start it if need be."""
        summary = config.pluginmanager.get_plugin(NAME)
        if summary is None:
            summary = cls(config)
            config.pluginmanager.register(summary, NAME)
        assert isinstance(summary, cls)
        return summary

    @property
    def of_pages(self) -> Tally | None:
        """The tally of the proof or of `--impl`, whose tests are collected from the pages."""
        tallies = self.tallies.values()
        return next((x for x in tallies if ".md::" in next(iter(x.settings.selected))), None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Put the settings on the first report of a runner's tests, and a record on each call's."""
        report = yield
        if test := check_test_of(item):
            data: dict[str, Any] = {}
            if test.tests not in self.numbers:
                data["settings"] = asdict(self.introduce(test.tests, [*item.session.items, item]))
            if report.when == "call" and test.record:
                data["record"] = asdict(test.record)
                if not report.failed:
                    test.tests.failures.shown.forget(test.record)
            vars(report)["nlspec"] = data | {"number": self.numbers[test.tests]}
        return report

    def introduce(self, tests: CheckTests, items: list[pytest.Item]) -> Settings:
        """Number a runner's tests by the place of the first, and return their settings."""
        selected = {}
        for place, item in enumerate(items):
            if (test := check_test_of(item)) and test.tests is tests:
                self.numbers.setdefault(tests, place)
                selected[item.nodeid] = test.id
        return Settings.of(tests.runner, selected)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "nlspec"):
            self.add(report)
        elif report.failed:  # a worker that crashed has left no more than that
            for tally in self.tallies.values():
                if check := tally.settings.selected.get(report.nodeid):
                    tally.records[report.nodeid] = Record(check, "fail")

    def add(self, report: pytest.TestReport) -> None:
        """Take in a check's report. A finding that another worker has shown becomes a line."""
        data = vars(report)["nlspec"]
        if data["number"] not in self.tallies:
            self.tallies[data["number"]] = Tally(Settings(**data["settings"]))
        tally = self.tallies[data["number"]]
        if "record" in data:
            record = tally.records[report.nodeid] = Record(**data["record"])
            is_from_a_worker = hasattr(report, "node")
            if is_from_a_worker and report.failed and record.line:
                report.longrepr = tally.shown.later_line(record) or report.longrepr

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Stop the targets, and write the files of known failures."""
        for tests in self.numbers:
            tests.runner.close()
        if hasattr(self.config, "workerinput") or not self.config.getoption(WRITE_KNOWN, False):
            return
        writing = [tally for tally in self.tallies.values() if tally.settings.write_known]
        if self.tallies and not writing:
            self.remarks.append(f'{WRITE_KNOWN} had no file to write. Name one: known="known.txt".')
        for tally in writing:
            try:
                tally.write_known()
                self.remarks.append(
                    f"Wrote today's failing and missing checks to {tally.settings.write_known}."
                )
            except UserError as error:
                self.remarks.append(str(error))
                session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter
    ) -> Generator[None, None, None]:
        """Print each target's summary, after pytest's own list of failures."""
        yield
        tallies = [tally for _, tally in sorted(self.tallies.items())]
        tallies = [tally for tally in tallies if self.shows_pages or tally is not self.of_pages]
        for tally in tallies:
            test = next(iter(tally.settings.selected)).partition("[")[0]
            where = f", in {test}" if len(tallies) > 1 else ""
            terminalreporter.section(plain(f"nlspec: {tally.settings.target}{where}"))
            terminalreporter.write_line("\n\n".join(tally.blocks()))
        for remark in dict.fromkeys(self.remarks):
            terminalreporter.write_line(plain(remark))
