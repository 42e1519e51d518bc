"""What both kinds of run share: their options, collecting pages, and printing less.

A run tests either the reference itself, which is called the proof, or a target. A note here is one
of the spec's pages.
"""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

import nlref
from nlspec import WRITE_KNOWN
from nlspec.tool.check.options import CHECK_FLAGS, Options, field_of
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.folders import NOTES
from nlspec.tool.core.pages import note_of, pages
from nlspec.tool.core.shells import quoted

from .checks import CheckTest, CheckTests, check_test_of
from .summary import Summary


def is_in(path: Path, folder: Path) -> bool:
    """Tell whether a file lies directly in a folder, even through a symbolic link."""
    return path.parent.resolve() == folder.resolve()


class PageFile(pytest.Module):
    """A note's page, as if it were a file with the three lines that a user writes."""

    def __init__(self, parameters: list[Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)

        @pytest.mark.parametrize("check", parameters)
        def test_spec(check: CheckTest) -> None:
            check()

        vars(test_spec)["__test__"] = bool(parameters)  # whatever names the user's pytest collects
        self.obj = ModuleType(self.path.stem)
        self.obj.test_spec = test_spec

    def collect(self) -> Iterator[pytest.Item]:
        """Yield its tests, each with its rule and its line on the page."""
        for item in super().collect():
            if isinstance(item, pytest.Item) and (test := check_test_of(item)):
                check = test.check
                item.add_marker(pytest.mark.rule(check.rule))
                item.extra_keyword_matches.add(check.kind)
                item.user_properties.append(("kind", check.kind))
                title = f"{check.id} ({self.path.name}:{check.line})" if check.line else check.id
                item.location = self.nodeid, max(check.line - 1, 0), title
                yield item


class Session:
    """Collects `checks` from the pages. `command` repeats the run, once a selection is added."""

    def __init__(
        self, config: pytest.Config, runner: Runner, checks: list[Check], command: list[str]
    ) -> None:
        self.config, self.runner, self.checks, self.command = config, runner, checks, command
        self.tests = CheckTests(runner, self.repeat)
        self.summary = Summary.of(config)
        reporter = config.pluginmanager.get_plugin("terminalreporter")
        if reporter and config.option.verbose == 0:
            reporter.showfspath = False  # the table by note stands in for a line for each file

    def repeat(self, running: str, check: str) -> str:
        """Return the command that runs one check again, or all that are selected."""
        only = [check] if check else self.runner.options.only
        return quoted([*self.command, *(f"--only={name}" for name in only)])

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
        own = [check for check in self.checks if note_of(check.rule) == file_path.stem]
        parameters = self.tests.parameters(own)
        return PageFile.from_parent(parent, path=file_path, nodeid=node_id, parameters=parameters)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """Print no dot for a worked case: hundreds would push the tables off the screen."""
        is_plain_pass = report.when == "call" and report.passed and not hasattr(report, "wasxfail")
        if is_plain_pass and ("kind", "case") in report.user_properties:
            return "passed", "", "PASSED"
        return None

    def pytest_unconfigure(self) -> None:
        """Spare the exit a slow collection of garbage."""
        gc.freeze()  # nothing is worth collecting on the way out


def options_of(config: pytest.Config) -> Options:
    """Return the options of this run. For the proof, the target is the module `nlref`."""
    option = config.option
    flags = {field_of(flag): getattr(option, field_of(flag), None) for flag in CHECK_FLAGS}
    flags["strict"] = bool(flags["strict"] or option.impl_strict)
    flags["timeout"] = option.impl_timeout
    # An xdist worker is told the seed, so that all use the one that is printed.
    flags["seed"] = getattr(config, "workerinput", {}).get("nlspec_seed", option.seed)
    if option.pins and not option.lesson:
        raise UserError("--pins goes with a lesson: add --lesson=FILE.")
    if option.impl is None and option.cmd is None:
        for flag in ("--known", "--own-tokens"):
            if flags[field_of(flag)]:
                raise UserError(f"{flag} goes with a target: add --impl=FILE or --cmd=COMMAND.")
        if not __debug__ and option.assertmode == "plain":
            raise UserError("under `python -O` and --assert=plain no law asserts. Drop either.")
        return Options.from_flags(flags, target=nlref, strict=True)
    if option.lesson:
        raise UserError("--lesson adds to the proof, which has no target: drop one of the two.")
    if regenerating(config):
        raise UserError(
            "only the reference can regenerate a snapshot: drop the target or the flag."
        )
    in_process = option.impl_in_process or is_watched(config)
    options = Options.from_flags(
        flags, target=option.impl, command=option.cmd, in_process=in_process
    )
    return options.recording() if config.getoption(WRITE_KNOWN, False) else options


def regenerating(config: pytest.Config) -> bool:
    """Tell whether pytest-regressions was asked to rewrite its files."""
    return any(config.getoption(flag, False) for flag in ("force_regen", "regen_all"))


def is_watched(config: pytest.Config) -> bool:
    """Tell whether a debugger or coverage is on. Either sees only this process."""
    coverage = sys.modules.get("coverage")  # pytest-cov imports it even when it is not used
    has_tracer = sys.gettrace() is not None or bool(coverage and coverage.Coverage.current())
    return has_tracer or any(config.getoption(f, False) for f in ("usepdb", "trace", "cov_source"))
