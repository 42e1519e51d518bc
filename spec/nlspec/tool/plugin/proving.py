"""pytest with no target: the proof."""

import os
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pytest

import nlref
from nlspec.tool.basics.display import plain_lines
from nlspec.tool.basics.files import FileKind, write
from nlspec.tool.basics.folders import FIGURES, NOTES, PROOF, shipped_fictions
from nlspec.tool.basics.shells import quoted
from nlspec.tool.checking import suite
from nlspec.tool.checking.running import Run
from nlspec.tool.checking.verdicts import verdict
from nlspec.tool.diagnosis.examination import diagnose
from nlspec.tool.proofreading.reading import read_lesson
from nlspec.tool.readers.fictions import read_fiction
from nlspec.tool.readers.figures import made_claims
from nlspec.tool.readers.pages import note_of, pages, rules
from nlspec.tool.reports import terminal
from nlspec.tool.reports.proof import NEXT, Shown, proof_blocks
from nlspec.tool.reports.report import Report
from nlspec.tool.review.edition import patch
from nlspec.tool.targets.module import Module

from .lessons import lesson_items
from .session import Session, effort_of, is_in, status_of

PATCH = FileKind("a patch", (".patch",), "--- ")


class Proving(Session):
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        checks = suite.select(suite.own_checks(), option.only, strict=True, quick=option.quick)
        super().__init__(config, checks, Run(Module(nlref), effort_of(config)))
        self.only = suite.resolve(option.only, suite.own_checks())
        self.statuses: dict[str, tuple[str, str]] = {}  # the rule and status of each test
        self.shown = Shown()
        self.lessons = [read_lesson(Path(name)) for name in dict.fromkeys(option.lesson)]
        # A fault in one of these files is told once and at once, not by every test and worker.
        made_claims()
        for path in shipped_fictions():
            read_fiction(path)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        ours = {item.path for item in items}
        in_proof = {path for path in ours if is_in(path, PROOF)}
        in_notes = {path for path in ours if is_in(path, NOTES)}
        for item in [item for item in items if item.path in in_proof | in_notes]:
            marker = item.get_closest_marker("rule")
            if not marker or marker.args[0] not in rules():
                raise pytest.UsageError(f"{item.nodeid} needs a `rule` marker that names a rule")
            rule = marker.args[0]
            if self.only and item.path in in_proof and not self.only & {rule, note_of(rule)}:
                items.remove(item)
            else:
                item.user_properties.append(("rule", rule))
                self.statuses[item.nodeid] = rule, "not-run"
        for document in self.lessons:
            items += lesson_items(session, document, self.run.effort)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        properties: list[tuple[str, Any]] = report.user_properties
        rule, status = dict(properties).get("rule"), status_of(report)
        is_ours = rule or "lesson" in dict(properties)
        if status and (is_ours or not properties):  # with none at all, its worker may have crashed
            self.statuses[report.nodeid] = rule or "", status
        if report.when == "call":
            self.shown.add(properties, report.passed)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        outcomes = [
            (rule, status)
            for rule, status in self.statuses.values()
            if rule or status == "fail" or self.lessons
        ]
        if self.config.option.collectonly or not (
            self.lessons or any(rule for rule, _ in outcomes)
        ):
            return
        effort = self.run.effort
        findings = diagnose(self.run.results, self.run.target, inquiring=False)
        command = ["pytest", *effort.flags]
        report = Report(
            "",
            command,
            effort,
            self.run.results,
            findings,
            sorted(self.only),
            quick=self.config.option.quick,
        )
        by_note = {n: [status for rule, status in outcomes if note_of(rule) == n] for n in pages()}
        outcome = verdict(status for _, status in outcomes)
        blocks = proof_blocks(self.shown, verbose=self.config.option.verbose > 0)
        blocks += terminal.causes_text(report)
        if self.shown.corrections or self.shown.retractions:
            blocks.append(self.offered_patch())
        blocks.append(terminal.note_table(by_note))
        blocks.append(f"{terminal.closing_verdict(outcome, report)}\n{NEXT}")
        terminalreporter.section("nlspec")
        terminalreporter.write_line("\n\n".join(blocks))

    def offered_patch(self) -> str:
        """It is saved in pytest's cache, or else in a temporary folder."""
        name = Path(os.path.relpath(FIGURES, self.config.rootpath)).as_posix()
        text = patch(self.shown.corrections, self.shown.retractions, name)
        cache = getattr(self.config, "cache", None)
        path = (cache.mkdir("nlspec") if cache else Path(mkdtemp())) / "figures.patch"
        write(path, text, PATCH)
        return plain_lines(
            f"If the change is meant, this is the new edition of the figures:\n\n{text}\n"
            f"Review it, and then apply it:\n  {quoted(['git', 'apply', str(path)])}"
        )
