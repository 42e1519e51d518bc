"""What a run of the proof and a check of a target share: collecting pages, and hearing reports."""

import gc
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.basics.folders import NOTES
from nlspec.tool.checking.running import Run
from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.readers.pages import pages

from .items import PageFile


def effort_of(config: pytest.Config) -> Effort:
    """A worker is told the seed, so that all use the one that is printed."""
    seed = getattr(config, "workerinput", {}).get("nlspec_seed", config.option.seed)
    return Effort.chosen(seed, config.option.deep)


def is_in(path: Path, folder: Path) -> bool:
    """Also through a symbolic link."""
    return path.parent.resolve() == folder.resolve()


def status_of(report: pytest.TestReport) -> str | None:
    """None for a step of setting up or tearing down that went well."""
    if report.failed:  # a worker that crashed has left no more than that
        return "fail"
    if report.when != "call":
        return None
    facts: dict[str, Any] = dict(report.user_properties)
    return str(facts.get("status", "pass" if report.passed else "not-run"))


class Session:
    """Under xdist, reports are all that reaches the process which gives the verdict."""

    def __init__(self, config: pytest.Config, checks: list[Check], run: Run) -> None:
        self.config, self.checks, self.run = config, checks, run
        self.is_worker = hasattr(config, "workerinput")

    def pytest_sessionstart(self) -> None:
        """The table by note stands in for a line of dots for each file."""
        reporter = self.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and self.config.option.verbose == 0:
            reporter.showfspath = False

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["nlspec_seed"] = self.run.effort.seed

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        if file_path.suffix == ".md" and file_path.stem in pages() and is_in(file_path, NOTES):
            return PageFile.from_parent(parent, path=file_path, checks=self.checks, run=self.run)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """A worked case that passes gets no dot: hundreds would push the tables off the screen."""
        if report.when == "call" and report.passed and ("kind", "case") in report.user_properties:
            return "passed", "", "PASSED"
        return None

    def pytest_unconfigure(self) -> None:
        self.run.target.reset()
        gc.freeze()  # nothing is worth collecting on the way out
