"""Collecting the notes' pages as files of tests, with one test for each check."""

import os
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from nlspec.tool.check.checker import Checker
from nlspec.tool.check.options import Options
from nlspec.tool.core.folders import LAWS, NOTES, PROOF
from nlspec.tool.core.pages import note_of, pages

from .checks import CheckTest
from .summary import Summary

resolved = cache(Path.resolve)


def is_in(path: Path, *folders: Path) -> bool:
    """Tell whether a file is directly in one of some folders, even through a symbolic link."""
    return resolved(path.parent) in map(resolved, folders)


class CheckItem(pytest.Function):
    """A check as a test, as if a user had written the three lines that call it."""

    def __init__(self, check_test: CheckTest, **kwargs: Any) -> None:
        def test_spec() -> None:
            check_test()

        super().__init__(callobj=test_spec, **kwargs)
        self.check_test = check_test
        self.own_markers += [check_test.mark, pytest.mark.rule(check_test.rule).mark]
        self.extra_keyword_matches |= {check_test.operation, check_test.check.kind}

    def reportinfo(self) -> tuple[Path, int, str]:
        check = self.check_test.check
        title = f"{check.id} ({self.path.name}:{check.line})" if check.line else check.id
        return self.path, max(check.line - 1, 0), title


class PageFile(pytest.File):
    """A note's page, with the checks that are filed under its rules."""

    run: "PageRun"

    def collect(self) -> Iterator[CheckItem]:
        for check in self.run.checker.checks:
            if note_of(check.rule) == self.path.stem:
                name = check.id if self.run.has_plain_names else f"test_spec[{check.id}]"
                test = CheckTest(self.run.checker, check)
                yield CheckItem.from_parent(self, name=name, check_test=test)


class PageRun:
    """The hooks that the proof and the check of an implementation share."""

    def __init__(self, config: pytest.Config, options: Options, checker: Checker) -> None:
        self.config, self.options, self.checker = config, options, checker
        self.summary = Summary.of(config)
        # `nlspec check` names its tests plainly, for the sake of its JUnit report.
        self.has_plain_names = "no:terminal" in config.option.plugins
        reporter = config.pluginmanager.get_plugin("terminalreporter")
        if reporter and config.option.verbose == 0:
            reporter.showfspath = False  # the order of the checks jumps from page to page

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["nlspec"] = pickle.dumps(self.options)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> PageFile | None:
        is_page = (
            file_path.suffix == ".md" and file_path.stem in pages() and is_in(file_path, NOTES)
        )
        return self.page_file(file_path, parent) if is_page else None

    def page_file(self, path: Path, parent: pytest.Collector) -> PageFile:
        # pytest's own id for a file outside the root is not a path, so it could not be run again.
        node_id = path.as_posix()
        with suppress(ValueError):  # it is on another drive
            node_id = Path(os.path.relpath(path, self.config.rootpath)).as_posix()
        page = PageFile.from_parent(
            parent, path=path, nodeid=path.stem if self.has_plain_names else node_id
        )
        page.run = self
        return page


class ImplementationRun(PageRun):
    """A run with `--impl` or `--cmd`. The checks run after the user's own tests."""

    def __init__(self, config: pytest.Config, options: Options) -> None:
        super().__init__(config, options, Checker(options))

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return is_in(collection_path, PROOF, LAWS) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Leave out the tests of the reference, and put the checks in their own order."""
        ours = {item.check_test.id: item for item in items if isinstance(item, CheckItem)}
        if not ours and self.config.args_source != self.config.ArgsSource.ARGS:
            for page in pages().values():  # outside a clone, no default path leads to the pages
                ours |= {x.check_test.id: x for x in self.page_file(page.path, session).collect()}
        others = [
            x for x in items if not isinstance(x, CheckItem) and not is_in(x.path, PROOF, LAWS)
        ]
        items[:] = others + [ours[check.id] for check in self.checker.checks if check.id in ours]

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if self.checker.error:
            item.session.shouldfail = "the implementation cannot be checked"

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        """Exit as `nlspec check` does, unless one of the user's own tests has failed."""
        option = self.config.option
        if hasattr(self.config, "workerinput") or option.collectonly or exitstatus in (3, 4):
            return
        reports = [x for first, x in self.summary.reports.items() if ".md::" in first]
        if not reports:
            self.summary.remarks.append(
                f"No check was run, so there is no verdict. If you give paths, include {NOTES}"
            )
        if not reports or not reports[0].verdict:
            session.exitstatus = 2
        elif reports[0].verdict == "partial":
            session.exitstatus = session.exitstatus or reports[0].exit_status
