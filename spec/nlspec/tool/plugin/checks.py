"""The checks as the parameters of one test: when each passes, fails, is skipped or is an xfail.

The proof, `--impl` and `parametrize_with_checks` all run this test. It needs no hook of ours.
"""

import weakref
from collections.abc import Iterable
from typing import Any

import pytest

from nlspec.tool.check.results import Result
from nlspec.tool.check.runner import Runner
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError

from .calling_file import CheckFailed
from .failures import Failures, Record, Repeat


class WrongAnswer(CheckFailed):
    """The target's reply was wrong, or it crashed or timed out."""

    __module__ = "nlspec"


class Unimplemented(CheckFailed):
    """The target does not implement what was asked."""

    __module__ = "nlspec"


class CheckTests:
    """One runner's checks as tests. `repeat` writes the command that runs one again."""

    def __init__(self, runner: Runner, repeat: Repeat) -> None:
        self.runner = runner
        self.failures = Failures(runner, repeat)
        weakref.finalize(self, runner.close)  # at the latest, when Python exits

    def parameters(self, checks: Iterable[Check]) -> list[Any]:
        """Return a `pytest.param` for each check."""
        return [pytest.param(CheckTest(self, x), id=x.id, marks=self.marks(x)) for x in checks]

    def marks(self, check: Check) -> list[Any]:
        """Return a mark by which -k finds a check's operation, and an xfail if it is known to fail.

        A generated check gets none, since only its run shows whether its input is the recorded one.
        """
        # `pytest.mark` would want the name registered, which takes a plugin.
        marks: list[Any] = [pytest.Mark(f"nlspec_{check.operation}", (), {}, _ispytest=True)]
        known = self.runner.known
        if known and check.fixed and known.expects(check):
            expected = WrongAnswer if known.expects(check) == "fails" else Unimplemented
            marks.append(pytest.mark.xfail(reason=self.entry(check), raises=expected, strict=True))
        return marks

    def entry(self, check: Check) -> str:
        """Quote a check's entry among the known failures, or return "" if it has none."""
        line = self.runner.known.entry_for(check) if self.runner.known else None
        return plain(f"{self.runner.options.known} has `{line}`") if line else ""

    def fail_on_unknown_entries(self) -> None:
        lines = [f"{self.runner.options.known}:", *self.runner.unknown_entries()]
        raise CheckFailed("\n".join(lines))


class CheckTest:
    """What a test is given as `check`. Call it to run it. Its attributes help to mark it."""

    def __init__(self, tests: CheckTests, check: Check) -> None:
        self.id, self.rule, self.operation = check.id, check.rule, check.operation
        self.tests, self.check = tests, check
        self.record: Record | None = None  # of its latest call, for the summary

    def __repr__(self) -> str:
        return f"<check {self.id}>"

    def __call__(self) -> None:
        __tracebackhide__ = True
        runner, failures = self.tests.runner, self.tests.failures
        # A process of its own is out of any fixture's reach, so a diagnosis's result will do.
        run = runner.result_of if runner.program and not self.record else runner.perform
        self.record = record = Record(self.id, "fail")  # as it stays if pytest-timeout stops it
        try:
            result = run(self.check)
            if result.status == "not-implemented":
                runner.require_an_answer()
            record.status, record.reason = result.status, result.reason
            record.caveat, record.varies = result.caveat, result.varies
            if runner.options.write_known and result.outcomes:
                record.outcomes = result.outcomes.packed
            record.unexpected = runner.unexpected_outcome(result) or ""
            record.uses_reference = bool(runner.program and runner.program.uses_reference)
            with runner.sender.reference():
                message = failures.of_wrong_reply(result, record) if result.wrong else ""
        except UserError as error:
            raise CheckFailed(failures.of_trouble(str(error), record)) from None
        except pytest.fail.Exception as stopped:  # by pytest-timeout, as we waited for a process
            raise CheckFailed(f"{self.operation} was stopped: {stopped}") from None
        self.conclude(result, message, record.unexpected)

    def conclude(self, result: Result, message: str, unexpected: str) -> None:
        """End the test as its result calls for. `unexpected` says if known failures disagree."""
        __tracebackhide__ = True
        options, entry = self.tests.runner.options, self.tests.entry(self.check)
        remark = f" {options.known}: {unexpected}" if unexpected else ""
        if result.status == "pass":
            if unexpected and not self.check.fixed:  # a fixed one has a strict xfail
                raise CheckFailed(remark.strip())
            return
        if result.status == "not-run":
            if unexpected:
                raise CheckFailed(f"It was not run, because {result.reason}.{remark}")
            if self.tests.runner.known and self.tests.runner.known.expects(self.check) == "fails":
                pytest.xfail(f"{entry}, so it is not run")
            pytest.skip(f"not run, because {result.reason}")
        if options.write_known:
            pytest.xfail(plain(f"to be recorded in {options.write_known}"))
        missing = f"{self.operation} is not implemented, or not for this input"
        if options.known and not unexpected and not self.check.fixed:
            pytest.xfail(entry or f"{missing}, as is known")

        failure: type[CheckFailed] = WrongAnswer if result.wrong else Unimplemented
        if entry and unexpected:
            failure = CheckFailed  # which its xfail does not accept
        if result.wrong:
            traceback = getattr(result.wrong.exception, "__traceback__", None)
            raise failure(message).with_traceback(traceback)  # so --pdb opens in their code
        if options.known:
            raise failure(f"{missing}.{remark}")
        if options.allow_partial:
            pytest.skip(missing)
        raise failure(f"{missing}. Leave it out with `only`, or skip it with `allow_partial`.")


def check_test_of(item: pytest.Item) -> CheckTest | None:
    """Return the check that a test is given, if it is given one."""
    given = getattr(getattr(item, "callspec", None), "params", {}).get("check")
    return given if isinstance(given, CheckTest) else None
