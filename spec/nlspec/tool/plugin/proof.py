"""Plain `pytest`, which tests the reference. This is called the proof."""

import re
from collections import defaultdict
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from hypothesis import is_hypothesis_test, seed, settings

import nlref
from nlspec.contract.laws import Law
from nlspec.tool.author.figures import made_claims
from nlspec.tool.author.proof_report import proof_summary
from nlspec.tool.author.review import has_changes
from nlspec.tool.author.templates.proofreading import check_lesson
from nlspec.tool.check import laws, suite
from nlspec.tool.check.checker import Checker
from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import LAWS, NOTES, PROOF, shipped_fictions
from nlspec.tool.core.pages import note_of, pages, rules
from nlspec.tool.core.shells import runnable

from .new_edition import NewEdition
from .pages import CheckItem, PageRun, is_in


def rule_of(item: pytest.Item) -> str:
    marker = item.get_closest_marker("rule")
    if not marker or marker.args[0] not in rules():
        raise pytest.UsageError(f"{item.nodeid} needs a `rule` marker that names a rule")
    return str(marker.args[0])


def law_of(item: pytest.Item) -> Law | None:
    return getattr(getattr(item, "function", None), "law", None)


def in_lessons_order(items: list[pytest.Item], stops_early: bool) -> list[pytest.Item]:
    """Sort tests note by note: the worked cases, then the laws, and then the lessons' numbers.

    A number depends on the rules of many notes. So in a run that stops at the first failure, all
    the numbers come last, and a broken rule is reported under its own note.
    """

    def place(item: pytest.Item) -> tuple[bool, int, int]:
        stage = 0 if isinstance(item, CheckItem) else 1 if law_of(item) else 2
        return stops_early and stage == 2, list(pages()).index(note_of(rule_of(item))), stage

    return sorted(items, key=place)


def seed_of(config: pytest.Config, options: Options) -> int:
    """Return the seed for the laws, which is given by --seed or by hypothesis's own flag."""
    given = config.getoption("hypothesis_seed", None)
    if given is None:
        return options.seed
    if not re.fullmatch(r"-?\d+", str(given)) or config.option.seed not in (None, int(given)):
        raise UserError("give one whole number as the seed, with --seed or --hypothesis-seed.")
    return int(given)


class ProofRun(PageRun):
    """The pages' cases are collected as checks. The laws and proof/ are ordinary tests."""

    def __init__(self, config: pytest.Config, options: Options) -> None:
        if not __debug__ and config.option.assertmode == "plain":
            raise UserError(
                "`python -O` with --assert=plain switches off the assertions of the laws. Run "
                "without one of the two."
            )
        config.addinivalue_line("python_files", "nlspec/laws/*.py")
        options = replace(options, seed=seed_of(config, options))
        self.selected = suite.select(suite.own_checks(), options.only, True, options.quick)
        self.only = suite.resolve(options.only, suite.own_checks())
        # A wrong reference cannot diagnose itself.
        own = replace(options, implementation=nlref, strict=True, diagnose=False, timeout=None)
        cases = [check for check in self.selected if check.kind == "case"]
        checker = Checker(own, lambda _, name: runnable(["pytest", f"--only={name}"]), cases)
        super().__init__(config, options, checker)
        self.summary.hidden = replace(own, implementation="nlref")
        self.notes: dict[str, str] = {}  # the note of each of our tests, by node id
        self.statuses: dict[str, str] = {}
        self.reported: dict[str, list[Any]] = defaultdict(list)  # the tests' user properties
        # An error in one of these files is reported once, and not by every test and worker.
        made_claims()
        for path in shipped_fictions():
            read_fiction(path)
        if config.option.new_edition:
            config.pluginmanager.register(NewEdition(config, options))

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """Select our tests, put them in the lessons' order, and add those of --lesson."""
        paths = {path for path in {item.path for item in items} if is_in(path, PROOF, NOTES, LAWS)}
        for item in items:
            if item.path in paths:
                law = law_of(item)
                item.extra_keyword_matches |= {rule_of(item), *([law.operation] if law else [])}
        yield  # to -k and the like
        ours = [item for item in items if item.path in paths and self.adopt(item)]
        others = [item for item in items if item.path not in paths]
        items[:] = in_lessons_order(ours, bool(self.config.option.maxfail)) + others
        items += [self.lesson_test(session, name) for name in self.config.option.lesson]

    def lesson_test(self, session: pytest.Session, name: str) -> pytest.Item:
        """Make the test that --lesson adds."""
        path, options = Path(name).absolute(), replace(self.options, strict=False)
        return pytest.Function.from_parent(
            session, name=name, callobj=lambda: check_lesson(path, options)
        )

    def adopt(self, item: pytest.Item) -> bool:
        """Prepare one of our tests, and tell whether it is selected."""
        rule, function = rule_of(item), getattr(item, "function", None)
        if function and is_hypothesis_test(function):
            # A profile that the user chose wins.
            if settings.get_current_profile_name().partition("-with-")[0] in ("default", "ci"):
                laws.configure(function, self.options.deep, verbosity=settings().verbosity)
            seed(self.options.seed)(function)
        if law := law_of(item):
            is_selected = any(check.id == law.id for check in self.selected)
        else:
            is_named = not self.only or bool(self.only & {rule, note_of(rule)})
            is_selected = is_named or isinstance(item, CheckItem)
        if is_selected:
            item.user_properties.append(("rule", rule))
            self.notes[item.nodeid] = note_of(rule)
        return is_selected

    def pytest_runtest_logstart(self, nodeid: str, location: tuple[str, int, str]) -> None:
        """Start a line of dots for each note's page, as pytest does for each file of tests."""
        reporter = self.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and self.notes and self.config.option.verbose == 0:
            page = pages().get(self.notes.get(nodeid, ""))
            reporter.write_fspath_result(str(page.path) if page else location[0], "")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Record a test's status and properties. Under xdist, nothing else is known about it."""
        properties: dict[str, Any] = dict(report.user_properties)
        # A failure with no properties at all may be that of a worker which crashed.
        if report.failed and ("rule" in properties or not properties):
            self.statuses[report.nodeid] = "fail"
        if report.when == "call" and "rule" in properties:
            self.notes[report.nodeid] = note_of(properties["rule"])
            if report.passed:
                self.statuses[report.nodeid] = "pass"
            for name, value in report.user_properties:
                self.reported[name].append(value)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter
    ) -> Generator[None, None, None]:
        """End with our summary. If it has a review, hide the failures that the review sums up."""
        is_verbose = self.config.option.verbose > 0
        failed = terminalreporter.stats.get("failed", [])
        every_failure = list(failed)
        if has_changes(self.reported) and not is_verbose:
            failed[:] = [report for report in failed if "stale" not in dict(report.user_properties)]
        yield  # to pytest's own summary
        failed[:] = every_failure
        if not self.notes or self.config.option.collectonly:
            return
        statuses = defaultdict(list)
        for test in self.notes | self.statuses:
            statuses[self.notes.get(test, "")].append(self.statuses.get(test, "not-run"))
        reports = [x for x in self.summary.reports.values() if x.options == self.summary.hidden]
        look_first = reports[0].look_first if reports else []
        terminalreporter.section("nlspec")
        terminalreporter.write_line(
            proof_summary(statuses, self.reported, self.options, look_first, is_verbose)
        )
