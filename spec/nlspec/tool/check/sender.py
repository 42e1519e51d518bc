"""Sending each kind of check to an implementation, and judging the replies."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, cached_property

from nlspec.contract.operations import OPERATIONS, Request
from nlspec.inputs.families import ties_of
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.pages import cases_of
from nlspec.tool.core.replies import PROBLEMS, Failure, Implementation, Reply, judge

from . import ties
from .known import Known
from .laws import LawRun
from .options import Options
from .outcomes import Outcome
from .own_tokens import OwnTokens, uses_tokens
from .prefetching import Prefetcher
from .restarts import AT_ONCE, Series

MOST_MISSING = 10  # calls in a row that may be unimplemented, before a check stops asking
MOST_CRASHES = 20  # in one check that goes on after a wrong reply
UNJUDGED = "the reference has no answer on the implementation's tokens"


class Disturbed(Exception):
    """A check failed while other processes were starting, so the run must be repeated without them."""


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
        is_prefetched = options.in_order and not options.deep and not options.quick
        self.prefetcher = Prefetcher(checks if is_prefetched else [], options.profile)
        self.series: Series | None = None
        has_restarts = any(check.kind == "restarts" for check in checks)
        self.may_overlap = (
            has_restarts
            and options.in_order
            and not options.one_process
            and not options.known
            and not options.write_known
        )

    def close(self) -> None:
        self.prefetcher.close()
        self.implementation.close()
        if self.series:
            self.series.steps.close()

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
        if self.may_overlap and check.kind in ("generated", "law") and self.prefetcher.is_idle:
            self.series = self.series or self.new_series(AT_ONCE)
            self.series.catch_up()
        outcome = self.own_outcome_of(check, shrink)
        if outcome.failure and self.may_overlap:
            self.may_overlap = False
            if self.series and check.kind != "restarts":
                raise Disturbed
        return outcome

    def own_outcome_of(self, check: Check, shrink: bool) -> Outcome:
        __tracebackhide__ = True
        if self.tokens:
            self.tokens.require_it_works()
        if check.kind == "law":
            return self.outcome_of_law(check, shrink)
        if check.kind == "restarts" and not self.options.is_in_process:
            return self.outcomes_in_fresh_processes[check.id]
        outcome = Outcome()
        calls: Iterable[Call] = self.prefetcher.calls(check)
        if self.tokens and uses_tokens(check.operation):
            usual = list(calls)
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
        if check.strict and outcome.is_clean:  # Rejecting everything does not count.
            valid = cases_of(check.operation)[0].calls[0]
            if (reply := self.implementation.ask(valid.request)).kind == "rejection":
                outcome.add(Failure(valid, reply, PROBLEMS[reply.kind]), self.options.tolerance)
        if check.kind == "restarts" and outcome.is_clean:  # a module, which has passed here
            outcome = self.outcomes_in_fresh_processes[check.id]
            if outcome.missing:
                raise NotRun("its file does not define these functions when it is run by itself")
        return outcome

    def send(
        self, check: Check, calls: Iterable[Call], to: Implementation, outcome: Outcome
    ) -> None:
        """Send calls as far as the first wrong reply, or all of them if failures are recorded."""
        __tracebackhide__ = True
        tolerance = self.options.tolerance
        to_the_end = self.options.write_known or (self.known and self.known.entry(check))
        for call in calls:
            to.send(call.request)
            reply = to.receive(call.expected)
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

    def new_series(self, at_once: int) -> Series:
        checks = [
            x for x in self.checks if x.kind == "restarts" and x.operation not in self.given_up
        ]

        def send(check: Check, process: Implementation, outcome: Outcome) -> None:
            self.send(check, map(self.adapted, check.calls), process, outcome)

        return Series(checks, self.implementation, send, at_once, self.options.deep)

    @cached_property
    def outcomes_in_fresh_processes(self) -> dict[str, Outcome]:
        """The outcomes of all the checks of ties."""
        if not self.implementation.fresh(0):
            raise NotRun("an object that has no file cannot be started in fresh processes")
        self.implementation.close()
        series = self.series or self.new_series(1 if self.options.one_process else AT_ONCE)
        try:
            list(series.steps)
            if not series.is_reliable:
                series = self.new_series(1)
                list(series.steps)
        except UserError as error:
            if self.options.is_in_process:
                raise NotRun(f"its file does not load by itself: {error}") from None
            raise
        return series.outcomes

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
