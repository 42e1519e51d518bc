"""One check as a test: when it passes, fails, is skipped or is an expected failure."""

from typing import Any

import pytest

from nlspec.tool.check.checker import Checker
from nlspec.tool.check.results import Result
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import plain
from nlspec.tool.core.failing import CheckFailed


class CheckTest:
    """What a test is given as `check`. Call it to run it. Its attributes help to mark it."""

    def __init__(self, checker: Checker, check: Check) -> None:
        self.id, self.rule, self.operation = check.id, check.rule, check.operation
        self.checker, self.check = checker, check
        self.result = Result(self.id, self.operation)
        self.was_called = False

    def __repr__(self) -> str:
        return f"<check {self.id}>"

    @property
    def mark(self) -> Any:
        """The mark of its operation. It is made directly, so that it works without our plugin."""
        return pytest.Mark(f"nlspec_{self.operation}", (), {}, _ispytest=True)

    def __call__(self) -> None:
        __tracebackhide__ = True
        earlier, self.was_called = self.result, True
        self.result = Result(self.id, self.operation)  # as it stays if pytest itself interrupts
        result = self.result = self.checker.run(self.check)
        if result.status == "fail":  # a plugin may run a test again
            result.finding = result.finding or earlier.finding
        options = self.checker.options
        if result.error:
            raise CheckFailed(f"nlspec: {result.error}")
        if result.is_known:
            pytest.xfail(plain(f"known failure in {options.known or options.write_known}"))
        is_allowed = result.status == "not-implemented" and options.allow_partial
        if result.status == "not-run" or (is_allowed and not result.unexpected):
            pytest.skip(plain(result.message))
        if result.status != "pass" or result.unexpected:
            # With the exception's traceback, --pdb opens in the implementation's code.
            exception = self.checker.exception if result.status == "fail" else None
            traceback = getattr(exception, "__traceback__", None)
            raise CheckFailed(self.failure_text().strip()).with_traceback(traceback)

    def failure_text(self) -> str:
        result, known = self.result, self.checker.options.known
        text = result.message
        if result.status == "not-implemented" and not known:
            text += " Use `allow_partial` to skip it, or select with `only`."
        if result.finding.get("check") == self.id:
            text = result.finding["text"]
        elif result.finding:
            text += f"\n\nThis related failure is easier to read:\n{result.finding['text']}"
        return f"{text}\n{known}: {result.unexpected}" if result.unexpected else text


def check_test_of(item: pytest.Item) -> CheckTest | None:
    """Return the check that a test runs, if it runs one."""
    params = getattr(getattr(item, "callspec", None), "params", {})
    given = params.get("check", getattr(item, "check_test", None))
    return given if isinstance(given, CheckTest) else None
