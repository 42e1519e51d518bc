"""Plain `pytest`, which tests the reference. This is called the proof."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import is_hypothesis_test, seed, settings

import nlref
from nlspec.tool.author.proof_report import ProofRecord, closing_blocks
from nlspec.tool.author.proofreading.lesson_tests import LessonItem, tests_of_lessons
from nlspec.tool.check import laws, suite
from nlspec.tool.check.checker import Checker
from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.figures import made_claims
from nlspec.tool.core.folders import LAWS, NOTES, PROOF, shipped_fictions
from nlspec.tool.core.pages import note_of, rules
from nlspec.tool.core.shells import quoted

from .pages import CheckItem, PageRun, is_in


class ProofRun(PageRun):
    """The pages' cases are collected as checks. The laws and proof/ are ordinary tests."""

    def __init__(self, config: pytest.Config, options: Options) -> None:
        if not __debug__ and config.option.assertmode == "plain":
            raise UserError("under `python -O` and --assert=plain no law asserts. Drop either.")
        self.selected = suite.select(suite.own_checks(), options.only, True, options.quick)
        self.only = suite.resolve(options.only, suite.own_checks())
        # A wrong reference cannot diagnose itself.
        own = replace(options, implementation=nlref, strict=True, diagnose=False, timeout=None)
        cases = [check for check in self.selected if check.kind == "case"]
        checker = Checker(own, lambda _, name: quoted(["pytest", f"--only={name}"]), cases)
        super().__init__(config, options, checker)
        self.summary.hidden = replace(own, implementation="nlref")
        self.record = ProofRecord()
        # An error in one of these files is reported once, and not by every test and worker.
        made_claims()
        for path in shipped_fictions():
            read_fiction(path)
        self.lessons = tests_of_lessons(config.option.lesson, config.option.pins, options)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """Apply --only and --quick to our tests, trace each to its rule, and add the lessons."""
        for item in items:
            if law := getattr(getattr(item, "function", None), "law", None):
                item.extra_keyword_matches.add(law.operation)
        yield  # to -k and the like
        ours = {path for path in {item.path for item in items} if is_in(path, PROOF, NOTES, LAWS)}
        items[:] = [item for item in items if item.path not in ours or self.adopt(item)]
        items += map(partial(LessonItem.of, session), self.lessons)

    def adopt(self, item: pytest.Item) -> bool:
        """Prepare one of our tests, and tell whether it is selected."""
        marker, function = item.get_closest_marker("rule"), getattr(item, "function", None)
        if not marker or marker.args[0] not in rules():
            raise pytest.UsageError(f"{item.nodeid} needs a `rule` marker that names a rule")
        rule = marker.args[0]
        if function and is_hypothesis_test(function):
            # A profile or a seed that the user chose wins.
            if settings.get_current_profile_name().partition("-with-")[0] in ("default", "ci"):
                laws.configure(function, self.options.deep, verbosity=settings().verbosity)
            if self.config.getoption("hypothesis_seed", None) is None:
                seed(self.options.seed)(function)
        if law := getattr(function, "law", None):
            is_selected = any(check.id == law.id for check in self.selected)
        else:
            is_named = not self.only or bool(self.only & {rule, note_of(rule)})
            is_selected = is_named or isinstance(item, CheckItem)
        if is_selected:
            item.user_properties += [("rule", rule), ("is_case", isinstance(item, CheckItem))]
            self.record.statuses[item.nodeid] = rule, "not-run"
        return is_selected

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """Print no dot for a worked case, since hundreds would push the tables off the screen."""
        is_pass = report.when == "call" and report.passed and not hasattr(report, "wasxfail")
        is_quiet = is_pass and ("is_case", True) in report.user_properties
        return ("passed", "", "PASSED") if is_quiet else None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.record.add_report(report)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        reports = [x for x in self.summary.reports.values() if x.options == self.summary.hidden]
        look_first = reports[0].look_first if reports else []
        blocks = closing_blocks(self.record, self.config, self.options, look_first)
        if blocks and not self.config.option.collectonly:
            terminalreporter.section("nlspec")
            terminalreporter.write_line("\n\n".join(blocks))
