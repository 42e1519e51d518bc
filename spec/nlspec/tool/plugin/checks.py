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
        if result.status == "not-run":
            pytest.skip(plain(result.message))
        if result.is_known or (result.entry and not options.diagnose):
            pytest.xfail(plain(f"known failure in {options.known or options.write_known}"))
        message = result.message
        if result.status == "not-implemented":
            if options.allow_partial and not result.unexpected:
                pytest.skip(message)
            message += (
                "" if options.known else " Use `allow_partial` to skip it, or select with `only`."
            )
        if result.finding:
            is_own = result.finding["check"] == self.id
            message = "" if is_own else f"{message}\n\nAnother failure is easier to explain:\n"
            message += result.finding["text"]
        if result.unexpected:
            message += f"\n{options.known}: {result.unexpected}"
        if message:  # With the exception's traceback, --pdb opens in the implementation's code.
            exception = self.checker.exception if result.status == "fail" else None
            raise CheckFailed(message.strip()).with_traceback(
                getattr(exception, "__traceback__", None)
            )


def check_test_of(item: pytest.Item) -> CheckTest | None:
    """Return the check that a test runs, if it runs one."""
    params = getattr(getattr(item, "callspec", None), "params", {})
    given = params.get("check", getattr(item, "check_test", None))
    return given if isinstance(given, CheckTest) else None
