"""Putting checks to a target, and the verdict that follows from the results."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from nlspec.tool.model.checks import Check, Effort, Failure, Missing
from nlspec.tool.model.operations import OPERATIONS, Target
from nlspec.tool.targets.program import GivenUp

Status = Literal["pass", "fail", "not-implemented", "not-run"]
SHRINKING_IN_ALL = 6.0  # seconds in a quick run, so that a failing run is never twice as slow


@dataclass(frozen=True)
class Result:
    check: Check
    status: Status
    failure: Failure | None = None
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
        except Failure as failure:
            result = Result(check, "fail", failure.with_traceback(None))  # frames hold the answer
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
    return {"conforms": 0, "partial": int(not allow_partial), "fails": 1, None: 2}[verdict]
