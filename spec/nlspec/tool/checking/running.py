"""Putting checks to a target, and the verdict that follows from the results."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from nlspec.tool.model.checks import Check, Effort, Missing, WrongReply
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.model.requests import GivenUp, Target

Status = Literal["pass", "fail", "not-implemented", "not-run"]
SHRINKING_IN_ALL = 6.0  # seconds in a quick run, so that a failing run is never twice as slow


@dataclass(frozen=True)
class Result:
    check: Check
    status: Status
    wrong: WrongReply | None = None
    reason: str = ""  # why it was not run


class Run:
    def __init__(self, target: Target, effort: Effort) -> None:
        self.target, self.effort = target, effort
        self.results: list[Result] = []
        self.statuses: dict[str, set[Status]] = defaultdict(set)  # by operation
        self.shrinking_left = SHRINKING_IN_ALL * (10 if effort.deep else 1)

    def perform(self, check: Check) -> Result:
        """A law is shrunk only if it is the first sign of trouble in its operation or upstream."""
        suspects = {check.operation, *OPERATIONS[check.operation].upstream}
        troubled = any("fail" in self.statuses[name] for name in suspects)
        seconds = 0 if troubled else self.shrinking_left / 2
        began = time.monotonic()
        try:
            if check.kind != "case" and self.statuses[check.operation] == {"not-implemented"}:
                raise Missing  # no need to generate input for what answered no case
            check.run(self.target, replace(self.effort, shrink_seconds=seconds))
            result = Result(check, "pass")
        except Missing:
            result = Result(check, "not-implemented")
        except GivenUp:
            result = Result(check, "not-run", reason="the target broke down too often")
        except WrongReply as wrong:
            result = Result(check, "fail", wrong.with_traceback(None))  # frames hold the answer
            if check.kind == "law":
                self.shrinking_left -= min(seconds, time.monotonic() - began)
        self.results.append(result)
        self.statuses[check.operation].add(result.status)
        return result


def summary(statuses: Iterable[str]) -> str:
    """The status of a note or an operation. Only checks that all passed make a pass."""
    found = set(statuses)
    if "fail" in found:
        return "fail"
    if "pass" in found:
        return "pass" if len(found) == 1 else "partial"
    return "not-implemented" if "not-implemented" in found else "not-run"


def verdict(statuses: Iterable[str]) -> str | None:
    return {"pass": "conforms", "partial": "partial", "fail": "fails"}.get(summary(statuses))


def exit_status(verdict: str | None, allow_partial: bool) -> int:
    if verdict is None:
        return 2
    if verdict == "conforms" or (verdict == "partial" and allow_partial):
        return 0
    return 1
