"""The plugin that pytest finds by itself. It registers our marks, and sums up our checks.

Every pytest run in an environment loads this file, so it imports nothing of ours until a run turns
out to need it. `-p no:nlspec` switches it off.
"""

import sys

import pytest

from nlspec import WRITE_KNOWN

LOOKOUT = "nlspec-lookout"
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
    config.pluginmanager.register(Lookout(config), LOOKOUT)
    if config.option.markers or "nlspec_" in config.option.markexpr:
        register_marks(config)
    if config.option.pyargs and any(name.partition(".")[0] == "nlspec" for name in config.args):
        config.pluginmanager.import_plugin("nlspec.tool.plugin")  # The proof needs it.


def register_marks(config: pytest.Config) -> None:
    from nlspec.contract.operations import OPERATIONS

    for name in OPERATIONS:
        config.addinivalue_line("markers", f"nlspec_{name}: a check of the operation {name}")


def is_writing_known() -> bool:
    """Tell a decorator, which is given no config, whether this run has --nlspec-write-known."""
    return bool(RUNS and RUNS[-1].getoption(WRITE_KNOWN, False))


def announce(remark: str) -> None:
    """Have pytest print a line once it has collected the tests."""
    lookout = RUNS and RUNS[-1].pluginmanager.get_plugin(LOOKOUT)
    if lookout:
        lookout.remarks.append(f"nlspec: {remark}")


class Lookout:
    """Starts the summary at the first sign of our checks, and prints what was announced."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.remarks: list[str] = []

    def pytest_report_collectionfinish(self) -> list[str]:
        return self.remarks

    def pytest_collection_modifyitems(self) -> None:
        if "nlspec.tool.plugin.checks" in sys.modules:
            from nlspec.tool.plugin.summary import Summary

            Summary.of(self.config)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Notice a check by its report, since xdist's controller collects nothing."""
        if hasattr(report, "nlspec_run"):
            from nlspec.tool.plugin.summary import Summary

            Summary.of(self.config).take_in(report)
