"""The pytest hooks that both kinds of run share: collecting pages, and printing less.

A run tests either the reference itself, which is called the proof, or a target. A note here is one
of the spec's pages.
"""

import gc
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.folders import NOTES
from nlspec.tool.core.pages import note_of, pages

from .items import PageFile


def is_in(path: Path, folder: Path) -> bool:
    """Tell whether a file lies directly in a folder, even through a symbolic link."""
    return path.parent.resolve() == folder.resolve()


def status_of(report: pytest.TestReport) -> str | None:
    """Return the status of a test, or None for a setup or teardown that went well."""
    facts: dict[str, Any] = dict(report.user_properties)
    if report.when == "call" and "status" in facts:
        return str(facts["status"])
    if report.failed:  # a worker that crashed has left no more than that
        return "fail"
    if report.when != "call":
        return None
    return "pass" if report.passed else "not-run"


class Session:
    """Collects `checks` from the pages. `command` repeats the run, once a selection is added."""

    def __init__(
        self, config: pytest.Config, runner: Runner, checks: list[Check], command: list[str]
    ) -> None:
        self.config, self.runner, self.checks, self.command = config, runner, checks, command
        self.is_worker = hasattr(config, "workerinput")
        reporter = config.pluginmanager.get_plugin("terminalreporter")
        if reporter and config.option.verbose == 0:
            reporter.showfspath = False  # the table by note stands in for a line for each file

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Hand the seed to a worker of xdist."""
        node.workerinput["nlspec_seed"] = self.runner.options.seed

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> PageFile | None:
        """Collect a note's page as a file of tests."""
        if file_path.suffix == ".md" and file_path.stem in pages() and is_in(file_path, NOTES):
            return self.page_file(file_path, parent)
        return None

    def page_file(self, file_path: Path, parent: pytest.Collector) -> PageFile:
        """Make the node for a page's checks."""
        # pytest's own id for a file outside the root is no path, so it could not be run again.
        node_id = file_path.as_posix()
        with suppress(ValueError):  # on another drive
            node_id = Path(os.path.relpath(file_path, self.config.rootpath)).as_posix()
        return PageFile.from_parent(
            parent,
            path=file_path,
            nodeid=node_id,
            checks=[check for check in self.checks if note_of(check.rule) == file_path.stem],
            runner=self.runner,
            command=self.command,
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """Print no dot for a worked case: hundreds would push the tables off the screen."""
        is_plain_pass = report.when == "call" and report.passed and not hasattr(report, "wasxfail")
        if is_plain_pass and ("kind", "case") in report.user_properties:
            return "passed", "", "PASSED"
        return None

    def pytest_unconfigure(self) -> None:
        """Stop the target, and spare the exit a slow collection of garbage."""
        self.runner.close()
        gc.freeze()  # nothing is worth collecting on the way out
