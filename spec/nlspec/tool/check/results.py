"""Running one check, and how it ended."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic_core import to_json

from nlspec.tool.core.checks import (
    WRONG_ANSWER,
    Call,
    Check,
    Missing,
    Profile,
    WrongReply,
    judge,
    send_calls,
)
from nlspec.tool.core.errors import NotRun
from nlspec.tool.core.pages import cases_of
from nlspec.tool.core.targets import GivenUp, Reply, Request, Target

from .laws import require_the_law
from .outcomes import MISSING, Outcomes, send_all

Status = Literal["pass", "fail", "not-implemented", "not-run"]
GIVEN_UP = "the target crashed or timed out too often"
REMEMBERED = 100_000  # requests
RECENT = 64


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
    # The rest is for known failures.
    input: str = ""  # a checksum of the calls, if the outcome of each was to be kept
    outcomes: Outcomes | None = None  # unless a crash or a time-out cut them short
    is_new: bool = False  # whether `wrong` is a reply that the recorded outcomes lack
    is_beside_known: bool = False  # whether its operation is known to fail in the same way
    varies: bool = False  # whether it had other outcomes when it was run again


class Recorder(Target):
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

    def restart(self, hash_seed: int) -> None:
        self.latest.clear()
        self.target.restart(hash_seed)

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


def run_check(
    check: Check,
    calls: Iterable[Call],
    target: Recorder,
    profile: Profile,
    own_input: str = "",
    known: Outcomes | None = None,
) -> Result:
    """Put a check's calls to a target once, up to the first wrong reply, and return its result.

    With the checksum of its input, all are sent, and their outcomes are kept and held to `known`.
    """
    began, result = time.perf_counter(), Result(check, "pass", input=own_input)
    try:
        if own_input:
            outcomes, wrong, is_new = send_all(list(calls), own_input, target, known)
            result = replace(result, outcomes=outcomes, is_new=is_new)
            if wrong or MISSING in outcomes.letters:
                raise wrong or Missing
        else:
            send_until_wrong(check, calls, target, profile)
        if check.strict:
            require_it_can_answer(check.operation, target)
    except Missing:
        result = replace(result, status="not-implemented")
    except GivenUp:
        return Result(check, "not-run", reason=GIVEN_UP)
    except NotRun as reason:
        return Result(check, "not-run", reason=str(reason))
    except WrongReply as wrong:
        wrong.__traceback__ = None  # its frames hold the whole answer
        result = replace(
            result, status="fail", wrong=wrong, history=target.before(wrong.call.request)
        )
        if known and not result.outcomes:  # no crash is ever recorded
            result = replace(result, is_new=True)
    return replace(result, seconds=time.perf_counter() - began)


def send_until_wrong(check: Check, calls: Iterable[Call], target: Target, profile: Profile) -> None:
    """Send calls, and raise the first wrong reply. A wrong answer fails a law if it breaks it."""
    try:
        send_calls(calls, target)
    except WrongReply as wrong:
        if check.kind != "law" or wrong.problem != WRONG_ANSWER:
            raise
        require_the_law(check, wrong, target, profile)


def require_it_can_answer(operation: str, target: Target) -> None:
    """Fail a right refusal if valid input is refused too, as it is for a misnamed parameter."""
    valid = cases_of(operation)[0].calls[0]
    reply = target.ask(valid.request)
    wrong = judge(valid, reply) if reply.kind == "refusal" else None
    if wrong:
        raise wrong
