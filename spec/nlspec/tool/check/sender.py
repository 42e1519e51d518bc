"""Sending a check's calls to a target, and turning the replies into a result."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache

from pydantic_core import to_json

from nlspec.contract.operations import Request
from nlspec.inputs import Profile
from nlspec.inputs.ties import REPEATS
from nlspec.tool.core.checks import (
    WRONG_ANSWER,
    Call,
    Check,
    Missing,
    WrongReply,
    judge,
    send_calls,
)
from nlspec.tool.core.errors import NotRun
from nlspec.tool.core.pages import cases_of
from nlspec.tool.core.targets import GivenUp, Reply, Target

from .cache import calls_for
from .known import Known
from .laws import require_the_law
from .options import Options
from .outcomes import MISSING, Outcomes, checksum, send_all
from .own_tokens import OwnTokens, is_built_on_tokens, with_caveat
from .results import GIVEN_UP, Result

REMEMBERED = 100_000  # requests
RECENT = 64

FEWEST_STARTS = 3
MOST_SECONDS = 30  # after which a slow target is started no more, unless the run is deep


class Sender:
    """Sends checks to one target. `upcoming` gives those whose calls are worth preparing ahead."""

    def __init__(
        self,
        options: Options,
        target: Target,
        known: Known | None,
        upcoming: Callable[[], Iterable[Check]],
    ) -> None:
        self.options, self.known, self.upcoming = options, known, upcoming
        self.recorder = Recorder(target)
        self.own_tokens = OwnTokens(target) if options.own_tokens else None
        self.input_of = cache(self.checksum_of_input)

    def send(self, check: Check) -> Result:
        """Put a check to the target's present process."""
        recorded = self.recorded(check)
        own_input = self.input_of(check) if recorded or self.options.write_known else ""
        calls, profile = self.calls_of(check), self.options.profile
        with self.reference():
            result = run_check(check, calls, self.recorder, profile, own_input, recorded)
        if self.known and self.known.has_alike(result):
            return replace(result, is_beside_known=True)
        return with_caveat(result, calls) if self.tokens_for(check) else result

    def calls_of(self, check: Check) -> Iterable[Call]:
        """Return a check's calls, with the answers that this target must give."""
        calls = calls_for(check, self.options.profile, self.upcoming())
        own_tokens = self.tokens_for(check)
        return own_tokens.answered_anew(calls) if own_tokens else calls

    def tokens_for(self, check: Check) -> OwnTokens | None:
        """Return the target's tokenizer, if it decides a check's answers."""
        return self.own_tokens if is_built_on_tokens(check) else None

    def reference(self) -> AbstractContextManager[None]:
        """Make the reference what this target is held to, until the block ends."""
        return self.own_tokens.in_force() if self.own_tokens else nullcontext()

    def checksum_of_input(self, check: Check) -> str:
        """Return a checksum of a check's calls, or "" if no later run is sure to make the same."""
        options = self.options
        if check.kind in ("law", "restarts") or (options.deep and check.is_seeded):
            return ""
        calls = calls_for(check, options.profile, self.upcoming())
        judging = f"{options.tolerance:g} {bool(self.tokens_for(check))}"
        return checksum([*(call.request.params for call in calls), judging.encode()])

    def recorded(self, check: Check) -> Outcomes | None:
        """Return a check's outcomes among the known failures, if they are for this run's input."""
        outcomes = self.known.outcomes.get(check.id) if self.known else None
        return outcomes if outcomes and outcomes.input == self.input_of(check) else None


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


def run_in_fresh_processes(
    checks: dict[Check, Iterable[Call]], target: Recorder, profile: Profile
) -> list[Result]:
    """Run checks in one process after another, each with another hash seed, until none passes.

    The checks share the processes, since starts are slow.
    """
    began, starts = time.monotonic(), 0
    passing, results = list(checks), []
    while passing and starts < REPEATS:
        if starts >= FEWEST_STARTS and time.monotonic() > began + MOST_SECONDS and not profile.deep:
            break
        starts += 1
        target.restart(hash_seed=starts)
        latest = [run_check(check, checks[check], target, profile) for check in passing]
        results += [result for result in latest if result.status != "pass"]
        passing = [result.check for result in latest if result.status == "pass"]
    target.reset()

    caveat = ""
    if starts < REPEATS:
        caveat = (
            f"The target is slow to start, so ties were tried in {starts} fresh processes, and "
            f"not in {REPEATS}. A deep check takes the time for all."
        )
    seconds = (time.monotonic() - began) / len(checks)
    return results + [Result(check, "pass", caveat=caveat, seconds=seconds) for check in passing]
