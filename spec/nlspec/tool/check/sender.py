"""Sending each kind of check to an implementation, and judging the replies."""

from collections import deque
from collections.abc import Iterable
from functools import cache

from nlspec.contract.operations import OPERATIONS, Request
from nlspec.inputs.generators import ties_of
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.errors import NotRun
from nlspec.tool.core.pages import cases_of

from . import ties
from .known import Known
from .laws import LawRun, Unavailable
from .options import Options
from .outcomes import Outcome
from .own_tokens import OwnTokens, Tokens
from .prefetching import Prefetcher
from .replies import PROBLEMS, Failure, Implementation, Reply, judge
from .restarts import Disturbed, Restarts

MOST_MISSING = 10  # calls in a row that may be unimplemented, before a check stops asking
MOST_CRASHES = 20  # in one check that goes on after a wrong reply


class Sender:
    """Gets the outcome of a check. The implementation answers only one request at a time."""

    def __init__(
        self,
        options: Options,
        implementation: Implementation,
        checks: list[Check],
        known: Known | None,
    ) -> None:
        self.options, self.implementation = options, implementation
        self.checks, self.known = checks, known
        self.tokens = OwnTokens(implementation) if options.own_tokens else Tokens()
        self.given_up: set[str] = set()  # the operations that hung or kept crashing
        self.may_vary = cache(self.follows_hash_order)
        self.prefetcher = Prefetcher([], options.profile)
        self.restarts = Restarts(options, implementation, checks, self.send_ties)
        if options.in_order:
            self.prefetch(checks)

    def prefetch(self, checks: list[Check]) -> None:
        """Start to generate the calls of the checks that will run, unless that is under way."""
        if not (self.prefetcher.checks or self.options.deep or self.options.quick):
            self.prefetcher = Prefetcher(checks, self.options.profile)

    def close(self) -> None:
        self.prefetcher.cancel()
        self.implementation.close()
        self.restarts.steps.close()

    def outcome_of(self, check: Check, shrink: bool = False) -> Outcome:
        """Run a check. `shrink` says whether to shrink an example that breaks a law."""
        __tracebackhide__ = True
        if check.kind == "restarts":
            return self.outcome_of_ties(check)
        if check.kind in ("generated", "law") and self.prefetcher.is_idle:
            self.restarts.overlap()
        is_law = check.kind == "law"
        outcome = self.outcome_of_law(check, shrink) if is_law else self.outcome_of_calls(check)
        if outcome.missing == outcome.sent:
            self.prefetcher.cancel(check.operation)
        if outcome.failure and self.restarts.stop_overlapping():
            self.implementation.close()
            outcome = self.outcome_of(check, shrink)
            if not outcome.failure:  # It was disturbed, or it fails only after earlier requests.
                raise Disturbed
        return outcome

    def outcome_of_calls(self, check: Check) -> Outcome:
        __tracebackhide__ = True
        calls = self.prefetcher.fetched(check) or check.make_calls(self.options.profile)
        calls, remark = self.tokens.adapted_all(calls)
        outcome = Outcome(remark=remark)
        self.send(check, calls, self.implementation, outcome)
        if check.strict and outcome.is_clean:  # Rejecting all input does not count as a pass.
            valid = cases_of(check.operation)[0].calls[0]
            if (reply := self.implementation.ask(valid.request)).kind == "rejection":
                outcome.add(Failure(valid, reply, PROBLEMS[reply.kind]), self.options.tolerance)
        return outcome

    def outcome_of_ties(self, check: Check) -> Outcome:
        """Run a check in fresh processes. A module in this process is first tried as it is here."""
        if self.options.is_in_process and not (outcome := self.outcome_of_calls(check)).is_clean:
            return outcome
        outcome = self.restarts.outcome_of(check)
        if self.options.is_in_process and outcome.missing:
            raise NotRun("the module does not define these functions when it is loaded by itself")
        return outcome

    def send_ties(self, check: Check, process: Implementation, outcome: Outcome) -> None:
        if check.operation not in self.given_up:
            self.send(check, map(self.tokens.adapted, check.calls), process, outcome)

    def send(
        self, check: Check, calls: Iterable[Call], to: Implementation, outcome: Outcome
    ) -> None:
        """Send calls until the first wrong reply. For known failures, send all of them."""
        __tracebackhide__ = True
        tolerance = self.options.tolerance
        to_the_end = self.options.write_known or (self.known and self.known.entry(check))
        for call in calls:
            reply = to.ask(call.request, call.expected)
            outcome.sent += 1
            if reply.kind == "missing" and call.expected is not ANYTHING:
                outcome.add_missing(call)
                if outcome.missing == outcome.sent > MOST_MISSING:
                    return
            elif failure := judge(call, reply, tolerance):
                if self.is_known_tie(failure):
                    outcome.varying_tie = failure
                    continue
                outcome.add(failure, tolerance)
                outcome.is_cut_short |= outcome.crashes > MOST_CRASHES
                if outcome.is_cut_short or not to_the_end:
                    return

    def outcome_of_law(self, check: Check, shrink: bool) -> Outcome:
        """Run a law, starting with the calls that it makes when it runs against the reference.

        If those all get right answers, the law holds, and hypothesis need not run again.
        """
        sent: deque[tuple[Request, Reply]] = deque()
        if calls := self.prefetcher.fetched(check):
            for call in calls:
                reply = self.implementation.ask(call.request, call.expected)
                sent.append((call.request, reply))
                if reply.kind != "answer" or judge(call, reply):
                    break
            else:
                return Outcome(sent=1)

        def ask(request: Request) -> Reply:
            is_answered = sent and sent[0][0] == request
            return sent.popleft()[1] if is_answered else self.implementation.ask(request)

        def judge_reply(request: Request, reply: Reply) -> Failure | None:
            call = self.tokens.adapted(Call(request, request.reference_answer()))
            return judge(call, reply, self.options.tolerance)

        is_excused = self.known and any(self.known.affects(x, "fails") for x in check.operations)
        run = LawRun(check.id, ask, judge_reply, shrink and not is_excused)
        run.run(self.options.profile)
        outcome = Outcome(sent=1, missing=check.operation in run.missing)
        if run.failure:
            outcome.add(run.failure, self.options.tolerance)
        elif run.missing and not outcome.missing:
            raise Unavailable(min(run.missing))
        return outcome

    def is_known_tie(self, failure: Failure) -> bool:
        """Tell whether a failure only shows a hash order that is known, or is being recorded."""
        if not self.may_vary(failure.call.request.operation):
            return False
        with self.tokens.in_reference():
            return ties.is_other_tie_break(failure, self.options.tolerance)

    def follows_hash_order(self, operation: str) -> bool:
        """Look in the file of known failures. If one is being written, find out by experiment."""
        if not self.options.write_known:
            return bool(self.known and operation in self.known.varying)
        requests = [x for variant in OPERATIONS[operation].variants for x in ties_of(variant)]
        return bool(requests) and ties.answers_vary(self.implementation, requests * 3)
