"""pytest with no target: the proof."""

import os
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pytest

from nlspec.contract.laws import Law
from nlspec.tool.author.edition import patch
from nlspec.tool.author.proof_report import NEXT, ProofRecord, proof_blocks
from nlspec.tool.author.proofreading.reading import Proofreader
from nlspec.tool.check import suite
from nlspec.tool.check.options import Options
from nlspec.tool.check.reports import terminal
from nlspec.tool.check.results import verdict
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.fictions import published, read_fiction
from nlspec.tool.core.figures import made_claims
from nlspec.tool.core.files import FileKind, write
from nlspec.tool.core.folders import FIGURES, LAWS, NOTES, PROOF, shipped_fictions
from nlspec.tool.core.pages import cases, note_of, pages, rules
from nlspec.tool.core.shells import quoted, runnable

from .checks import check_test_of
from .lessons import LessonTest, lesson_tests
from .session import Session, is_in

PATCH = FileKind("a patch", (".patch",))


class LessonItem(pytest.Item):
    """One of the tests that `--lesson=FILE` adds to the proof."""

    def __init__(self, file: str, part: str, test: LessonTest, **kwargs: Any) -> None:
        super().__init__(name=f"{file}::{part}", **kwargs)
        self.file, self.test = file, test
        self.counted = {"text": "figures", "output": "lines", "code": "checks"}[part]
        self.user_properties.append(("lesson", file))

    def runtest(self) -> None:
        self.user_properties.append((self.counted, self.test()))

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self.file), 0, self.name


class ProofSession(Session):
    """The hooks of the proof.

    The pages' cases are collected as checks. The laws and proof/ are ordinary tests.
    """

    def __init__(self, config: pytest.Config, options: Options) -> None:
        self.selected = suite.select(suite.own_checks(), options.only, True, options.quick)
        # A wrong reference cannot name its own mistake, and hypothesis runs the laws.
        runner = Runner(replace(options, only=()), cases(), inquiring=False)
        own = [check for check in self.selected if check.kind == "case"]
        super().__init__(config, runner, own, runnable(["pytest", *options.profile_flags]))
        self.summary.shows_pages = False
        self.only = suite.resolve(options.only, suite.own_checks())
        self.statuses: dict[str, tuple[str, str]] = {}  # the rule and status of each test
        self.shown = ProofRecord()
        # A fault in one of these files is told once and at once, not by every test and worker.
        made_claims()
        for path in shipped_fictions():
            read_fiction(path)
        self.lessons: dict[str, dict[str, LessonTest]] = {}
        if config.option.lesson:
            proofreader = Proofreader(published())
            file = config.option.pins
            pins = proofreader.pins(Path(file), options.encoding) if file else None
            for path in map(Path, config.option.lesson):
                self.lessons[str(path)] = lesson_tests(path, proofreader, options, pins)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """Apply --only and --quick to our tests, trace each to its rule, and add the lessons."""
        for item in items:
            if law := law_of(item):
                item.extra_keyword_matches.add(law.operation)
        yield  # to -k and the like
        paths = {item.path for item in items}
        ours = {path for path in paths if any(is_in(path, each) for each in (PROOF, NOTES, LAWS))}
        for item in [item for item in items if item.path in ours]:
            marker = item.get_closest_marker("rule")
            if not marker or marker.args[0] not in rules():
                raise pytest.UsageError(f"{item.nodeid} needs a `rule` marker that names a rule")
            rule = marker.args[0]
            if self.is_selected(item, rule):
                item.user_properties.append(("rule", rule))
                self.statuses[item.nodeid] = rule, "not-run"
            else:
                items.remove(item)
        for file, tests in self.lessons.items():
            for part, test in tests.items():
                items.append(LessonItem.from_parent(session, file=file, part=part, test=test))

    def is_selected(self, item: pytest.Item, rule: str) -> bool:
        """Tell whether --only and --quick keep one of our tests."""
        if law := law_of(item):
            return any(check.id == law.id for check in self.selected)
        is_case = bool(check_test_of(item))  # only the selected ones were collected
        return is_case or not self.only or bool(self.only & {rule, note_of(rule)})

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Record each test's status, and the figures and claims that it reports."""
        properties: list[tuple[str, Any]] = report.user_properties
        rule, status = dict(properties).get("rule"), status_of(report)
        is_ours = rule or "lesson" in dict(properties)
        if status and (is_ours or not properties):  # with none at all, its worker may have crashed
            self.statuses[report.nodeid] = rule or "", status
        if report.when == "call":
            self.shown.add(properties, report.passed)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """Print the lessons' tables, the claims, any causes, and the verdict."""
        outcomes = [
            (rule, status)
            for rule, status in self.statuses.values()
            if rule or status == "fail" or self.lessons
        ]
        if self.config.option.collectonly or not (
            self.lessons or any(rule for rule, _ in outcomes)
        ):
            return
        by_note = {n: [status for rule, status in outcomes if note_of(rule) == n] for n in pages()}
        outcome = verdict(status for _, status in outcomes)
        blocks = proof_blocks(self.shown, verbose=self.config.option.verbose > 0)
        if tally := self.summary.of_pages:
            blocks += terminal.look_first_text(tally.look_first)
        if self.shown.corrections or self.shown.retractions:
            blocks.append(self.offered_patch())
        blocks.append(terminal.note_table(by_note))
        blocks.append(f"{terminal.closing_verdict(outcome, self.runner.bare_report([]))}\n{NEXT}")
        terminalreporter.section("nlspec")
        terminalreporter.write_line("\n\n".join(blocks))

    def offered_patch(self) -> str:
        """Save a patch for figures.toml in pytest's cache, and return the text that offers it."""
        name = Path(os.path.relpath(FIGURES, self.config.rootpath)).as_posix()
        text = patch(self.shown.corrections, self.shown.retractions, name)
        cache = getattr(self.config, "cache", None)
        path = (cache.mkdir("nlspec") if cache else Path(mkdtemp())) / "figures.patch"
        write(path, text, PATCH)
        return plain_lines(
            f"If the change is meant, this is the new edition of the figures:\n\n{text}\n"
            f"Review it, and then apply it:\n  {quoted(['git', 'apply', str(path)])}"
        )


def status_of(report: pytest.TestReport) -> str | None:
    """Return the status of a test, or None for a setup or teardown that went well."""
    if report.failed:
        return "fail"
    if report.when != "call":
        return None
    return "pass" if report.passed else "not-run"


def law_of(item: pytest.Item) -> Law | None:
    return getattr(getattr(item, "function", None), "law", None)
