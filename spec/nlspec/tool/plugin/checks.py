"""A check as a pytest test: when it passes, fails, is skipped or is expected to fail.

The plugin and `nlspec.testing` both use this, so a check has the same outcome in each.
"""

from collections.abc import Callable
from typing import NoReturn

import pytest

from nlspec.tool.check.results import Result
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import plain, plain_lines
from nlspec.tool.core.errors import UserError


class CheckFailed(pytest.fail.Exception, AssertionError):  # type: ignore[misc,name-defined]
    """A failed test, which pytest shows as its message alone."""

    __module__ = "nlspec"  # pytest's summary has little room for the name

    def __init__(self, message: str) -> None:
        pytest.fail.Exception.__init__(self, plain_lines(message), pytrace=False)


class WrongAnswer(CheckFailed):
    """The target's reply was wrong, or it broke down."""

    __module__ = "nlspec"


class Gap(CheckFailed):
    """The target does not implement what was asked."""

    __module__ = "nlspec"


def marks_for(check: Check, runner: Runner) -> list[pytest.MarkDecorator]:
    """Return a strict xfail for a known failure or gap. A generated check may pass, so has none."""
    if not runner.known or not check.fixed or not runner.known.expects(check):
        return []
    expected = WrongAnswer if runner.known.expects(check) == "fails" else Gap
    reason = plain(f"{runner.options.known} has `{runner.known.reason(check)}`")
    return [pytest.mark.xfail(reason=reason, raises=expected, strict=True)]


def result_or_trouble(check: Check, runner: Runner) -> Result | str:
    """Run a check. Return its result, or else why the target cannot be judged at all."""
    if not runner.trouble:
        try:
            result = runner.perform(check)
            if result.status not in ("pass", "fail"):
                runner.require_an_answer()
            return result
        except UserError as error:
            runner.trouble = plain_lines(str(error))
    return runner.trouble


def conclude(result: Result, runner: Runner, explain: Callable[[Result], str]) -> None:
    """End a test as its result calls for. `explain` words a wrong reply."""
    __tracebackhide__ = True
    check, known = result.check, runner.known
    if result.status == "pass":
        if result.caveat:
            print(result.caveat)
        return
    unexpected_outcome = (
        known.unexpected_outcome(result, runner.known_results(check)) if known else None
    )
    remark = f"\n\n{runner.options.known}: {unexpected_outcome}" if unexpected_outcome else ""
    if result.wrong:
        failure = WrongAnswer(explain(result) + remark)
        if result.wrong.exception:  # so that --pdb opens in the target's code
            raise failure.with_traceback(result.wrong.exception.__traceback__)
        raise failure
    if result.status == "not-implemented":
        conclude_gap(check, runner, remark)
    if unexpected_outcome:
        raise CheckFailed(f"It was not run, because {result.reason}.{remark}")
    if known and known.expects(check) == "fails":
        pytest.xfail(plain(f"{runner.options.known} has `{known.reason(check)}`, so it is not run"))
    pytest.skip(f"not run, because {result.reason}")


def conclude_gap(check: Check, runner: Runner, unexpected: str) -> NoReturn:
    """End a test that the target does not implement. `unexpected` is set if it is no known gap."""
    __tracebackhide__ = True
    gap = f"{check.operation} is not implemented, or not for this input"
    if runner.known and not unexpected and not check.fixed:
        pytest.xfail(f"{gap}, as is known")
    if runner.known:
        raise Gap(f"{gap}.{unexpected}")
    if runner.options.allow_partial:
        pytest.skip(gap)
    raise Gap(
        f"{gap}. `nlspec show {check.operation}` gives its rules. To leave it out, narrow the "
        "selection with `only`, or allow a partial implementation with `allow_partial`."
    )
