"""Sending each kind of check to an implementation, and judging the replies."""

import os
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import cache, cached_property

from nlspec.contract.operations import OPERATIONS, Request
from nlspec.inputs.families import ties_of
from nlspec.inputs.ties import REPEATS
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.replies import Failure, Implementation, Reply, judge

from . import ties
from .known import Known
from .laws import LawRun
from .options import Options
from .outcomes import Outcome, exchanges
from .own_tokens import OwnTokens, uses_tokens

MOST_MISSING = 10  # calls in a row that may be unimplemented, before a check stops asking
MOST_CRASHES = 20  # in one check that goes on after a wrong reply
SECONDS_FOR_STARTS = 30
UNJUDGED = "the reference has no answer on the implementation's tokens"


class Sender:
    """Gets the outcome of a check. Only one request is ever being answered at a time."""

    def __init__(
        self,
        options: Options,
        implementation: Implementation,
        checks: list[Check],
        known: Known | None,
    ) -> None:
        self.options, self.implementation = options, implementation
        self.checks, self.known = checks, known
        self.tokens = OwnTokens(implementation) if options.own_tokens else None
        self.given_up: set[str] = set()  # the operations that hung or kept crashing
        self.may_vary = cache(self.follows_hash_order)

    def reference(self) -> AbstractContextManager[None]:
        """Return a block in which the reference is the one that we compare with."""
        return self.tokens.in_force() if self.tokens else nullcontext()

    def adapted(self, call: Call) -> Call:
        return self.tokens.adapted(call) if self.tokens else call

    def judge_reply(self, request: Request, reply: Reply) -> Failure | None:
        call = self.adapted(Call(request, request.reference_answer()))
        return judge(call, reply, self.options.tolerance)

    def outcome_of(self, check: Check, shrink: bool = False) -> Outcome:
        """Run a check. `shrink` says whether a law's failing example is worth shrinking."""
        __tracebackhide__ = True
        if self.tokens:
            self.tokens.require_it_works()
        if check.kind == "law":
            return self.outcome_of_law(check, shrink)
        if check.kind == "restarts":
            return self.outcomes_in_fresh_processes[check.id]
        outcome, calls = Outcome(), check.make_calls(self.options.profile)
        if self.tokens and uses_tokens(check.operation):
            usual = list(calls)  # all at once, since adapting them asks the implementation
            calls = [self.adapted(call) for call in usual]
            if all(call.expected is ANYTHING for call in calls):
                raise NotRun(UNJUDGED)
            if sum(x.expected is ANYTHING for x in calls) > sum(
                x.expected is ANYTHING for x in usual
            ):
                outcome.caveat = (
                    f"Some calls to {check.operation} were not judged, since {UNJUDGED}."
                )
        self.send(check, calls, self.implementation, outcome)
        return outcome

    def send(
        self, check: Check, calls: Iterable[Call], to: Implementation, outcome: Outcome
    ) -> None:
        """Send calls as far as the first wrong reply, or all of them if failures are recorded."""
        __tracebackhide__ = True
        tolerance = self.options.tolerance
        to_the_end = self.options.write_known or (self.known and self.known.entry(check))
        for call, reply in exchanges(to, calls):
            outcome.sent += 1
            if reply.kind == "missing":
                outcome.add_missing(call) if call.expected is not ANYTHING else None
                if outcome.missing == outcome.sent > MOST_MISSING:
                    return
            elif failure := judge(call, reply, tolerance):
                if self.is_known_tie(failure):
                    outcome.varying_tie = failure
                    continue
                outcome.add(failure, tolerance)
                outcome.is_cut_short = reply.kind == "timed out" or outcome.crashes > MOST_CRASHES
                if outcome.is_cut_short or not to_the_end:
                    return

    def outcome_of_law(self, check: Check, shrink: bool) -> Outcome:
        is_excused = self.known and self.known.bears_on(check.operation, "fails")
        run = LawRun(check.id, self.implementation.ask, self.judge_reply, shrink and not is_excused)
        run.run(self.options.profile)
        outcome = Outcome(sent=1, missing=run.is_missing)
        if run.failure:
            outcome.add(run.failure, self.options.tolerance)
            outcome.is_cut_short = run.failure.reply.kind == "timed out"
        return outcome

    @cached_property
    def outcomes_in_fresh_processes(self) -> dict[str, Outcome]:
        """The outcomes of all the checks of ties, which share one series of processes.

        To save time, a few processes load at once. If anything then goes wrong, they may have got
        in each other's way, so the series is repeated with one process at a time.
        """
        if not self.implementation.fresh(0):
            raise NotRun("an object that has no file cannot be started in fresh processes")
        if not self.options.one_process:
            with suppress(UserError):
                outcomes = self.series(at_once=min(os.cpu_count() or 1, 6))
                if not any(outcome.failure for outcome in outcomes.values()):
                    return outcomes
        try:
            return self.series(at_once=1)
        except UserError as error:
            if self.options.is_named or self.options.command is not None:
                raise
            raise NotRun(f"its file does not load by itself: {error}") from None

    def series(self, at_once: int) -> dict[str, Outcome]:
        """Send the ties to one fresh process after another, each with another hash seed."""
        checks = [
            x for x in self.checks if x.kind == "restarts" and x.operation not in self.given_up
        ]
        calls = {check.id: list(map(self.adapted, check.calls)) for check in checks}
        outcomes = {check.id: Outcome() for check in checks}
        deadline = time.monotonic() + SECONDS_FOR_STARTS
        self.implementation.close()
        with ExitStack() as stack:
            processes = [*filter(None, map(self.implementation.fresh, range(1, REPEATS + 1)))]
            for count, process in enumerate(processes):
                if time.monotonic() > deadline and not self.options.deep:
                    for outcome in outcomes.values():
                        outcome.caveat = (
                            f"It starts slowly, so ties were tried in only {count} processes."
                        )
                    break
                for upcoming in processes[count : count + at_once]:
                    stack.callback(upcoming.close)
                    upcoming.start()
                for check in checks:
                    self.send(check, calls[check.id], process, outcomes[check.id])
                process.close()
                checks = [x for x in checks if not (outcomes[x.id].wrong or outcomes[x.id].missing)]
                if not checks or (at_once > 1 and any(x.wrong for x in outcomes.values())):
                    break
        return outcomes

    def is_known_tie(self, failure: Failure) -> bool:
        """Tell whether a failure only shows a hash order that is known, or is being recorded."""
        if not self.may_vary(failure.call.request.operation):
            return False
        with self.reference():
            return ties.is_other_tie_break(failure, self.options.tolerance)

    def follows_hash_order(self, operation: str) -> bool:
        """Ask the file of known failures, or if one is being written, find out by experiment."""
        if not self.options.write_known:
            return bool(self.known and operation in self.known.varying)
        requests = [x for variant in OPERATIONS[operation].variants for x in ties_of(variant)]
        return bool(requests) and ties.answers_vary(self.implementation, requests * 3)
