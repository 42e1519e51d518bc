"""The pytest run behind `nlspec check`. It ignores the user's conftest, settings and plugins."""

import os
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from nlspec.tool.check.options import Options
from nlspec.tool.check.reports.report import Report
from nlspec.tool.check.restarts import Disturbed
from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.failing import CheckFailed
from nlspec.tool.core.folders import NOTES
from nlspec.tool.core.progress import Progress
from nlspec.tool.core.shells import command_text

from . import COMMAND
from .summary import Summary

UNUSED_PLUGINS = "cacheprovider capture faulthandler logging terminal threadexception tmpdir"
UNUSED_PLUGINS += " unittest unraisableexception warnings"


class Command:
    """The plugin that hands our options to the run, and takes its report back."""

    __name__ = COMMAND

    def __init__(self, options: Options) -> None:
        self.options, self.report = options, Report(options)
        self.progress = Progress(desc=options.name[-30:], unit=" checks", leave=False, disable=None)
        self.exception: BaseException | None = None  # which pytest would otherwise swallow

    def pytest_runtest_logfinish(self) -> None:
        self.progress.update()

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and not call.excinfo.errisinstance(CheckFailed):
            self.exception = call.excinfo.value
            node.session.shouldfail = "an internal error"

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if not excinfo.errisinstance(pytest.Session.Interrupted):
            self.exception = excinfo.value

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.exception = excinfo.value
        return True

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.report = next(iter(Summary.of(session.config).reports.values()), self.report)


def run_checks(options: Options, workers: int = 1, junit: list[bytes] | None = None) -> Report:
    """Run the checks under pytest. If `junit` is a list, the JUnit report is appended to it."""
    try:
        with suppress(Disturbed):
            return run_pytest(replace(options, in_order=workers == 1), workers, junit)
        return run_pytest(options, workers, junit)
    except UserError as error:  # In a class, this costs only one submission its verdict.
        return Report(options, usage_error=str(error))


def run_pytest(options: Options, workers: int, junit: list[bytes] | None) -> Report:
    command = Command(options)
    with TemporaryDirectory() as name, closing(command.progress), patch.dict(os.environ):
        folder = Path(name)
        (folder / "pytest.ini").write_text("[pytest]\n")
        for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            os.environ.pop(variable, None)
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = name  # and not the current folder
        set_hypothesis_home_dir(None)
        arguments = [str(NOTES), f"--config-file={folder / 'pytest.ini'}", f"--rootdir={NOTES}"]
        arguments += ["--noconftest", "--disable-plugin-autoload", "--assert=plain"]
        arguments.append(f"--override-ini=junit_suite_name=nlspec {plain(options.name)}")
        plugins = ["nlspec.tool.plugin", *(f"no:{each}" for each in UNUSED_PLUGINS.split())]
        if workers > 1:  # With -P, a worker imports nothing from the current folder.
            plugins.append("xdist.plugin")
            python = command_text([sys.executable, "-P"])
            arguments += ["--dist=load", f"--tx={workers}*popen//python={python}"]
        arguments += [word for plugin in plugins for word in ("-p", plugin)]
        arguments += [] if junit is None else [f"--junit-xml={folder / 'junit.xml'}"]
        pytest.main(arguments, [command])
        set_hypothesis_home_dir(None)
        if command.exception:
            raise command.exception
        if junit is not None:
            junit.append((folder / "junit.xml").read_bytes())
    return command.report
