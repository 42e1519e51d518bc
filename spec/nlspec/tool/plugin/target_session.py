"""pytest with a target: the checks run beside the user's own tests, and end in a verdict."""

from pathlib import Path

import pytest

from nlspec.tool.check.options import Options
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.folders import LAWS, NOTES, PROOF
from nlspec.tool.core.pages import pages
from nlspec.tool.core.shells import runnable

from .checks import check_test_of
from .session import PageFile, Session, is_in


def is_of_the_proof(path: Path) -> bool:
    """Tell whether a file holds our tests of the reference, which say nothing of a target."""
    return is_in(path, PROOF) or is_in(path, LAWS)


class TargetSession(Session):
    """The hooks of a run with `--impl` or `--cmd`."""

    def __init__(self, config: pytest.Config, options: Options) -> None:
        runner = Runner(options)
        command = options.command_line() + ([f"--known={options.known}"] if options.known else [])
        super().__init__(config, runner, runner.checks, runnable(command))
        self.has_run_no_check = False

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Leave out the tests of the reference alone."""
        return is_of_the_proof(collection_path) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Run the user's own tests first, and then the checks, in the order of `nlspec check`."""
        has_checks = any(isinstance(item.parent, PageFile) for item in items)
        if not has_checks and self.config.args_source != self.config.ArgsSource.ARGS:
            for page in pages().values():  # outside a clone, no default path leads to them
                items += self.page_file(page.path, session).collect()
        ours = {}
        for item in items:
            if (test := check_test_of(item)) and test.tests is self.tests:
                ours[test.check] = item
        theirs = [x for x in items if not isinstance(x.parent, PageFile)]
        theirs = [item for item in theirs if not is_of_the_proof(item.path)]
        items[:] = theirs + [ours[check] for check in self.checks if check in ours]

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        """Stop the run as soon as it is clear that the target cannot be judged."""
        if self.runner.trouble:
            item.session.shouldfail = "the target cannot be judged"

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """Exit as the command does if there is no verdict, or a known failure names nothing."""
        codes = pytest.ExitCode
        finished = exitstatus in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED)
        stopped_early = bool(session.testsfailed) and exitstatus == codes.INTERRUPTED
        if hasattr(self.config, "workerinput") or self.config.option.collectonly:
            return
        if not (finished or stopped_early):
            return
        tally = self.summary.of_pages
        self.has_run_no_check = not tally
        has_verdict = tally and tally.report().verdict
        if (tally and tally.trouble) or not (has_verdict or session.testsfailed):
            session.exitstatus = 2
        elif self.runner.unknown_entries() or stopped_early:
            session.exitstatus = 1

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.has_run_no_check:
            terminalreporter.section("nlspec")
            terminalreporter.write_line(
                "No check was run, so there is no verdict. If you name paths, name the folder of "
                f"the pages too: {NOTES}"
            )
