"""The experiments that turn a failure into a finding."""

import io
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field

from nlspec.contract.mistakes import Mistake
from nlspec.contract.operations import Request, Variant
from nlspec.inputs.answers import answer_if_any, work_of
from nlspec.tool.check import ties
from nlspec.tool.check.own_tokens import OwnTokens, uses_tokens
from nlspec.tool.check.replies import BROKEN, HANGS, WRONG_ANSWER, Failure, Reply, judge
from nlspec.tool.check.sender import Sender
from nlspec.tool.core.checks import Call, Check
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pages import cases, rules

from .naming import best_match, matching_mistakes
from .shrinking import is_large, shrink

MOST_CRASHES = 12  # in the experiments for one finding
LONGEST_ANSWER = 500_000  # characters. Many longer ones would fill our memory.
CHEAP = 10_000  # the work of a request that can be repeated freely
REPEATS = 30  # of such a request, in each fresh process

VARIES = (
    "Its answers vary: fresh processes, each with another PYTHONHASHSEED, answer this call "
    "differently. Does it follow the order of a set or a hash table? A tie goes to what came first."
)
KEEPS_STATE = (
    "It keeps state between calls: a call that a fresh process answers correctly goes wrong after "
    "earlier ones. Does a cache leave part of the input out of its key?"
)
NOT_REPEATED = (
    "Fresh processes answer this call correctly, so an earlier request or chance broke it."
)


@dataclass
class Finding:
    """A failure, with what the experiments found out about it."""

    check: Check
    failure: Failure
    mistake: Mistake | None = None
    matches: list[Mistake] = field(default_factory=list)  # all that give the same answers
    follows_tokenize: bool = False
    varies: bool = False
    keeps_state: bool = False
    after: Request | None = None  # the earlier request that spoils this one
    hints: list[str] = field(default_factory=list)
    exchanges: list[tuple[Call, Reply]] = field(default_factory=list)  # of the worked cases


class Abandoned(Exception):
    """The experiments must stop. What they have found so far stands."""


def variant_of(check: Check, failure: Failure) -> Variant:
    """Return the variant that failed. Rejecting invalid input is the whole operation's job."""
    return Variant(check.operation) if check.strict else failure.call.request.variant


def diagnose(finding: Finding, sender: Sender) -> None:
    """Add what experiments can show. What a module prints during them would bury the finding."""
    if finding.failure.reply.kind not in HANGS:
        hidden = io.StringIO()
        with suppress(Abandoned), redirect_stdout(hidden), redirect_stderr(hidden):
            Experiments(finding, sender).run()


class Experiments:
    """The experiments for one finding, which they change as they go."""

    def __init__(self, finding: Finding, sender: Sender) -> None:
        self.finding, self.sender = finding, sender
        self.implementation, self.tolerance = sender.implementation, sender.options.tolerance
        self.variant = variant_of(finding.check, finding.failure)
        self.history = list(self.implementation.history)[:-1]
        self.tokens: OwnTokens | None = None  # set if its tokenizer explains some failures
        self.crashes = 0
        self.cases = [
            (case, call)
            for case in cases()
            if case.operation == self.variant.operation
            and (finding.check.strict or not case.strict)
            for call in case.calls
            if self.variant in (call.request.variant, Variant(case.operation))
        ]

    def ask(self, request: Request) -> Reply:
        reply = self.implementation.ask(request)
        self.crashes += reply.kind in BROKEN
        is_flood = len(str(reply.value)) > LONGEST_ANSWER
        if reply.kind in HANGS or self.crashes > MOST_CRASHES or is_flood:
            raise Abandoned
        return reply

    def failure_on(self, call: Call) -> Failure | None:
        """Make a call, and return its failure, unless the tokenizer explains that."""
        call = self.sender.adapted(call)
        reply = self.ask(call.request)
        self.finding.exchanges += [(call, reply)] * (not call.is_whole)
        failure = judge(call, reply, self.tolerance)
        return failure if failure and not self.is_from_tokens(failure) else None

    def is_from_tokens(self, failure: Failure) -> bool:
        if not self.tokens:
            return False
        call = self.tokens.adapted(failure.call)
        return not judge(call, failure.reply, self.tolerance)

    def run(self) -> None:
        finding = self.finding
        if finding.failure.reply.kind in BROKEN:
            self.show(finding.check, finding.failure)
            return
        failures = self.without_those_from_tokens(self.failed_cases())
        finding.check, finding.failure = min(failures, key=lambda x: self.plainness(*x))
        self.repeat_in_fresh_processes()
        self.show(finding.check, finding.failure)
        requests = [*(call.request for _, call in self.cases), finding.failure.call.request]
        self.implementation.close()  # a mistake that keeps state is compared from a fresh start
        tokens = self.tokens or self.sender.tokens
        finding.matches = matching_mistakes(
            self.variant, requests, self.ask, tokens, self.tolerance
        )
        own_rules, broken = ({x.rule for x, _ in each} for each in (self.cases, failures))
        finding.mistake = best_match(finding.matches, own_rules, broken)
        best = min(failures, key=lambda x: self.plainness(*x))
        if best[0] != finding.check and not finding.hints:
            self.show(*best)

    def failed_cases(self) -> list[tuple[Check, Failure]]:
        """List the selected worked cases that fail and are not known to, and then this failure."""
        selected, known = {check.id for check in self.sender.checks}, self.sender.known
        return [
            (case, failure)
            for case, call in self.cases
            if (failure := self.failure_on(call)) and case.id in selected
            if not (known and (known.entry(case) or self.sender.is_known_tie(failure)))
        ] + [(self.finding.check, self.finding.failure)]

    def plainness(self, check: Check, failure: Failure) -> tuple[int, ...]:
        """Return a sort key that prefers a small worked case, under the named mistake's rule.

        Otherwise a wrong answer says more about its rule than an error or a wrong shape does, and
        a rule comes before those that build on it.
        """
        mistake = self.finding.mistake
        is_other_rule = bool(mistake and mistake.rule != check.rule)
        order = list(rules()).index(check.rule)
        is_vague = failure.problem != WRONG_ANSWER
        return check.kind != "case", is_other_rule, is_vague, is_large(failure.call.request), order

    def without_those_from_tokens(
        self, failures: list[tuple[Check, Failure]]
    ) -> list[tuple[Check, Failure]]:
        """Set aside the failures that the reference has too, once it gets their tokenizer."""
        is_askable = not self.sender.tokens and "tokenize" not in self.sender.given_up
        if not is_askable or not uses_tokens(self.variant.operation):
            return failures
        self.tokens = OwnTokens(self.implementation)
        rest = [each for each in failures if not self.is_from_tokens(each[1])]
        self.finding.follows_tokenize = not rest
        if len(rest) in (0, len(failures)):
            self.tokens = None
        return rest or failures

    def show(self, check: Check, failure: Failure) -> None:
        """Make a failure the finding's example, and shrink it if that helps.

        Beside a known failure it is left alone, since it might shrink into the known one.
        """
        self.finding.check, self.finding.failure = check, failure
        known = self.sender.known
        is_plain = check.kind == "case" and not is_large(failure.call.request)
        is_beside_known = known and failure.at and known.bears_on(check.operation, "fails")
        if not (is_plain or is_beside_known or check.strict or self.finding.hints):
            # A lesson's code is run again from the top for each set of notes.
            is_slow = self.sender.options.as_lesson and "fiction" in failure.call.request.arguments
            with suppress(Abandoned):
                shrink(failure.call.request, self.still_fails, is_slow)
            least = self.finding.failure
            if least is not failure and self.are_wrong(least.call, []) == [False]:
                # The attempts themselves spoilt its state, so the smaller call shows nothing.
                self.finding.failure, self.finding.keeps_state = failure, True
                self.finding.hints = [KEEPS_STATE]

    def are_wrong(self, call: Call, earlier: list[Request], times: int = 1) -> list[bool]:
        """Send some requests to a fresh process, and then tell whether it gets a call wrong."""
        try:
            replies = ties.fresh_replies(self.implementation, earlier + [call.request] * times, 0)
        except UserError:  # a module in this process need not load by itself
            return []
        return [bool(judge(call, reply, self.tolerance)) for reply in replies[len(earlier) :]]

    def still_fails(self, request: Request) -> bool:
        """Try a smaller request. If it fails in the same way, it becomes the finding's example."""
        answer = answer_if_any(request)
        failure = None if answer is None else self.failure_on(Call(request, answer))
        if failure and failure.problem == self.finding.failure.problem:
            self.finding.failure = failure
            return True
        return False

    def repeat_in_fresh_processes(self) -> None:
        """Find out whether the failure comes from hash order, or from earlier requests."""
        finding, call = self.finding, self.finding.failure.call
        times = REPEATS if work_of(call.request) < CHEAP else 2
        alone = self.are_wrong(call, [], times)
        if not alone or (all(alone) and not ties.tie_sizes(call.request)):
            return
        is_lucky = finding.check.kind == "restarts" and not alone[0]
        if is_lucky or ties.answers_vary(self.implementation, [call.request] * times):
            finding.varies, finding.hints = True, [VARIES]
        elif not alone[0]:
            for earlier in ([call.request], self.history[-1:], self.history):
                if any(self.are_wrong(call, earlier)):
                    finding.keeps_state, finding.hints = True, [KEEPS_STATE]
                    finding.after = earlier[0] if len(earlier) == 1 else None
                    return
            if not self.sender.options.is_in_process:  # a fixture may have changed a module
                finding.hints = [NOT_REPEATED]
