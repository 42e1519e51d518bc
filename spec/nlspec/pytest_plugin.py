"""The plugin that pytest finds by itself. It sums up a run that has checks of ours.

Every pytest run of an environment loads this file, so it imports nothing of ours until a run turns
out to have such checks. `-p no:nlspec` switches it off.
"""

import sys
from typing import Any

import pytest

from nlspec import WRITE_KNOWN

RUNS: list[pytest.Config] = []  # those that are under way; a test may start one inside another


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("nlspec").addoption(
        WRITE_KNOWN,
        action="store_true",
        help="record today's failing and missing checks in the file that each known= names",
    )


def pytest_configure(config: pytest.Config) -> None:
    RUNS.append(config)
    config.add_cleanup(lambda: RUNS.remove(config))
    config.pluginmanager.register(Lookout(config))


def is_writing_known() -> bool:
    """Tell a decorator, which is given no config, whether this run has --nlspec-write-known."""
    return bool(RUNS and RUNS[-1].getoption(WRITE_KNOWN, False))


class Lookout:
    """Starts the summary at the first sign of our checks."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config

    def hand_over(self) -> Any:
        """Start the summary, which has hooks of its own, and return it."""
        from nlspec.tool.plugin.summary import Summary

        self.config.pluginmanager.unregister(self)
        return Summary.of(self.config)

    def pytest_collection_finish(self) -> None:
        if "nlspec.tool.plugin.checks" in sys.modules:
            self.hand_over()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Notice a check by its report, since xdist's controller collects nothing."""
        if hasattr(report, "nlspec"):
            self.hand_over().add(report)
