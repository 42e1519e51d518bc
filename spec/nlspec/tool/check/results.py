"""Putting checks to a target."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from pydantic_core import to_json

from nlspec.tool.check.inputs.ties import REPEATS
from nlspec.tool.core.checks import Check, Missing, Profile, WrongReply, judge
from nlspec.tool.core.pages import cases
from nlspec.tool.core.requests import GivenUp, Reply, Request, Target

from .restarts import FEWEST, Restarts

Status = Literal["pass", "fail", "not-implemented", "not-run"]
REMEMBERED = 100_000  # requests
RECENT = 64
NO_RESTARTS = "a target in this process cannot be started afresh (give its file's name instead)"


@dataclass(frozen=True)
class Result:
    """How one check ended."""

    check: Check
    status: Status
    wrong: WrongReply | None = None
    reason: str = ""  # why it was not run
    caveat: str = ""  # how a pass falls short of the usual
    history: tuple[Request, ...] = ()  # what the process was asked before the wrong reply
    seconds: float = 0


class Recorder:
    """A target, with the latest requests that its process was sent."""

    def __init__(self, target: Target) -> None:
        self.target, self.can_restart = target, target.can_restart
        self.latest: deque[Request] = deque(maxlen=REMEMBERED)

    def ask(self, request: Request) -> Reply:
        self.latest.append(request)
        return self.target.ask(request)

    def ask_each(self, requests: Sequence[Request]) -> Iterator[Reply]:
        self.latest.extend(requests)
        return self.target.ask_each(requests)

    def reset(self) -> None:
        self.latest.clear()
        self.target.reset()

    def before(self, request: Request) -> tuple[Request, ...]:
        """Return the latest requests, and older ones with its operation or one of its values."""
        history = list(self.latest)
        while history and history.pop() is not request:
            pass
        values = [to_json(x) for x in request.arguments.values() if isinstance(x, str | list)]
        older = [
            each
            for each in history[:-RECENT]
            if each.operation == request.operation or any(x in each.params for x in values)
        ]
        return (*older, *history[-RECENT:])


class Run:
    """Puts checks to one target, in any order.

    `planned` are the checks that may be asked for. If `thorough`, all 66 restarts are made even
    after a failure. `restarted` stands in for a target in this process when ties are tried in
    fresh ones.
    """

    def __init__(
        self,
        target: Target,
        profile: Profile,
        planned: Sequence[Check] = (),
        thorough: bool = False,
        restarted: Target | None = None,
    ) -> None:
        self.target = Recorder(target)
        self.restarted = Recorder(restarted) if restarted else self.target
        self.profile, self.planned, self.thorough = profile, planned, thorough
        self.results: list[Result] = []
        self.statuses: dict[str, Status] = {}  # by the id of each check that was run
        self.has_failed = False
        self.restarts: Restarts | None = None

    def perform(self, check: Check) -> Result:
        """Run a check, and record and return its result."""
        began = time.perf_counter()
        try:
            is_optional = check.kind != "case" and not check.is_on_the_published
            if is_optional and self.is_missing(check.operation):
                raise Missing  # no need to generate input for what answered no case
            result = self.passed(check)
        except Missing:
            result = Result(check, "not-implemented")
        except GivenUp:
            result = Result(check, "not-run", reason="the target crashed or timed out too often")
        except WrongReply as wrong:
            wrong.__traceback__ = None  # its frames hold the whole answer
            result = Result(check, "fail", wrong, history=self.target.before(wrong.call.request))
        result = replace(result, seconds=time.perf_counter() - began)
        self.record(result)
        return result

    def record(self, result: Result) -> None:
        """Remember a result, which may come from a worker."""
        self.results.append(result)
        self.statuses[result.check.id] = result.status
        self.has_failed |= result.status == "fail"

    def is_missing(self, operation: str) -> bool:
        """Tell whether every worked case of an operation was run, and none was implemented."""
        return all(self.statuses.get(each) == "not-implemented" for each in case_ids(operation))

    def passed(self, check: Check) -> Result:
        """Run a check and return its pass, or raise whatever keeps it from passing."""
        if check.kind == "restarts":
            return self.passed_restarts(check)
        check.run(self.target, self.profile)
        if check.strict:
            self.require_it_can_answer(check.operation)
        return Result(check, "pass")

    def passed_restarts(self, check: Check) -> Result:
        """Do the same for a check of restarts. The first such check runs all that are planned."""
        if not self.restarted.can_restart:
            return Result(check, "not-run", reason=NO_RESTARTS)
        is_repeated = check.id in self.statuses
        if self.restarts is None or check not in self.restarts.checks or is_repeated:
            planned = [each for each in self.planned if each.kind == "restarts"]
            sharing = [
                each for each in planned if each != check and not self.is_missing(each.operation)
            ]
            count = FEWEST if self.has_failed and not self.thorough else REPEATS
            self.restarts = Restarts([check, *sharing], count)
            self.restarts.run(self.restarted, self.profile)
        if check.id in self.restarts.stopped_by:
            raise self.restarts.stopped_by[check.id]
        if self.restarts.count == self.restarts.wanted:
            return Result(check, "pass")
        caveat = (
            f"The target is slow to start, so ties were tried in {self.restarts.count} fresh "
            f"processes, and not in {REPEATS}. --deep takes the time for all."
        )
        return Result(check, "pass", caveat=caveat)

    def require_it_can_answer(self, operation: str) -> None:
        """Fail a right refusal if valid input is refused too, as it is for a misnamed parameter."""
        valid = next(c for c in cases() if c.operation == operation and not c.strict).calls[0]
        reply = self.target.ask(valid.request)
        wrong = judge(valid, reply) if reply.kind == "refusal" else None
        if wrong:
            raise wrong


@cache
def case_ids(operation: str) -> list[str]:
    """List the ids of an operation's worked cases, without the refusals."""
    return [case.id for case in cases() if case.operation == operation and not case.strict]
