"""The experiments that turn a failure into a finding.

They pick the clearest failing case, see whether the tokenizer is to blame, retry in fresh
processes, shrink the input, and look for a known mistake that gives the same answers.
"""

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
    "Its answers vary: fresh processes with different hash seeds answer this call differently. "
    "Does it follow the order of a set or a hash table? A tie must go to what came first."
)
KEEPS_STATE = (
    "It keeps state between calls: a fresh process answers this call correctly, but not after "
    "earlier calls. Does a cache leave part of the input out of its key?"
)
NOT_REPEATED = "A fresh process answers this correctly, so an earlier request or chance broke it."


@dataclass
class Finding:
    """A failure, with what the experiments found out about it."""

    check: Check
    failure: Failure
    mistake: Mistake | None = None
    matches: list[Mistake] = field(default_factory=list)  # all that give the same answers
    follows_tokenize: bool = False
    hint: str = ""  # one of the three above
    after: Request | None = None  # the earlier request that spoils this one
    exchanges: list[tuple[Call, Reply]] = field(default_factory=list)  # of the worked cases

    @property
    def variant(self) -> Variant:
        """The variant that failed. Rejecting invalid input is the whole operation's job."""
        request = self.failure.call.request
        return Variant(self.check.operation) if self.check.strict else request.variant


class Abandoned(Exception):
    """The experiments must stop. What they have found so far is kept."""


def diagnose(finding: Finding, sender: Sender) -> None:
    """Add what experiments show. What a module prints meanwhile is hidden, to keep it in view."""
    if finding.failure.reply.kind not in HANGS:
        hidden = io.StringIO()
        with suppress(Abandoned), redirect_stdout(hidden), redirect_stderr(hidden):
            Experiments(finding, sender).run()


class Experiments:
    """The experiments for one finding, which they change as they go."""

    def __init__(self, finding: Finding, sender: Sender) -> None:
        self.finding, self.sender, self.tokens = finding, sender, sender.tokens
        self.implementation, self.tolerance = sender.implementation, sender.options.tolerance
        self.history = list(self.implementation.history)[:-1]
        self.crashes = 0
        self.cases = [
            (case, call)
            for case in cases()
            if case.operation == finding.variant.operation
            and (finding.check.strict or not case.strict)
            for call in case.calls
            if finding.variant in (call.request.variant, Variant(case.operation))
        ]

    def run(self) -> None:
        finding, variant = self.finding, self.finding.variant
        if finding.failure.reply.kind in BROKEN:
            self.shrink()
            return
        failures = self.not_from_tokens([*self.failed_cases(), (finding.check, finding.failure)])
        finding.check, finding.failure = min(failures, key=self.unclearness)
        self.retry_in_fresh_processes()
        self.shrink()
        requests = [*(call.request for _, call in self.cases), finding.failure.call.request]
        self.implementation.close()  # A mistake that keeps state is compared from a fresh start.
        finding.matches = matching_mistakes(
            variant, requests, self.ask, self.tokens, self.tolerance
        )
        own_rules, broken = ({x.rule for x, _ in each} for each in (self.cases, failures))
        finding.mistake = best_match(finding.matches, own_rules, broken)
        clearest = min(failures, key=self.unclearness)
        if clearest[0] != finding.check and not finding.hint:
            finding.check, finding.failure = clearest
            self.shrink()

    def ask(self, request: Request) -> Reply:
        reply = self.implementation.ask(request)
        self.crashes += reply.kind in BROKEN
        is_flood = len(str(reply.value)) > LONGEST_ANSWER
        if reply.kind in HANGS or self.crashes > MOST_CRASHES or is_flood:
            raise Abandoned
        return reply

    def failed_cases(self) -> list[tuple[Check, Failure]]:
        """List the selected worked cases that fail, apart from known failures."""
        selected, known = {check.id for check in self.sender.checks}, self.sender.known
        failures = []
        for case, call in self.cases:
            adapted, reply = self.tokens.adapted(call), self.ask(call.request)
            self.finding.exchanges.append((adapted, reply))
            failure = judge(adapted, reply, self.tolerance) if case.id in selected else None
            if failure and not (known and (known.entry(case) or self.sender.is_known_tie(failure))):
                failures.append((case, failure))
        return failures

    def unclearness(self, failed: tuple[Check, Failure]) -> tuple[int, ...]:
        """Return a sort key that prefers a small worked case under the named mistake's rule.

        After that, a wrong answer says more than an error does, and a rule comes before those that
        build on it.
        """
        (check, failure), mistake = failed, self.finding.mistake
        is_other_rule = bool(mistake and mistake.rule != check.rule)
        is_vague, order = failure.problem != WRONG_ANSWER, list(rules()).index(check.rule)
        return check.kind != "case", is_other_rule, is_vague, is_large(failure.call.request), order

    def not_from_tokens(self, failures: list[tuple[Check, Failure]]) -> list[tuple[Check, Failure]]:
        """Set aside the failures that the reference has too, once it gets the same tokenizer."""
        is_askable = not self.sender.options.own_tokens and "tokenize" not in self.sender.given_up
        if not is_askable or not uses_tokens(self.finding.check.operation):
            return failures
        tokens = OwnTokens(self.implementation)
        rest = [
            (x, y) for x, y in failures if judge(tokens.adapted(y.call), y.reply, self.tolerance)
        ]
        self.finding.follows_tokenize = not rest
        if 0 < len(rest) < len(failures):  # There are two bugs, so look past the tokenizer's.
            self.tokens = tokens
        return rest or failures

    def shrink(self) -> None:
        """Shrink the finding's input, if that makes it clearer."""
        finding, known = self.finding, self.sender.known
        check, failure, request = finding.check, finding.failure, finding.failure.call.request
        is_clear = check.kind == "case" and not is_large(request)
        may_become_known = known and failure.at and known.affects(check.operation, "fails")
        if is_clear or may_become_known or check.strict or finding.hint:
            return
        # A lesson's code is run again from the top for each set of notes.
        is_slow = self.sender.options.as_lesson and "fiction" in request.arguments
        with suppress(Abandoned):
            shrink(request, self.still_fails, is_slow)
        if finding.failure is not failure and self.are_wrong(finding.failure.call, []) == [False]:
            # The attempts themselves spoilt its state, so the smaller call shows nothing.
            finding.failure, finding.hint = failure, KEEPS_STATE

    def still_fails(self, request: Request) -> bool:
        """Try a smaller request. If it fails in the same way, it becomes the finding's example."""
        if (answer := answer_if_any(request)) is None:
            return False
        call, reply = self.sender.tokens.adapted(Call(request, answer)), self.ask(request)
        failure = judge(call, reply, self.tolerance)
        if not failure or failure.problem != self.finding.failure.problem:
            return False
        if not judge(self.tokens.adapted(call), reply, self.tolerance):
            return False  # This one is only the tokenizer's failure.
        self.finding.failure = failure
        return True

    def are_wrong(self, call: Call, earlier: list[Request], times: int = 1) -> list[bool]:
        """Send some requests to a fresh process, and then tell whether it gets a call wrong."""
        try:
            replies = ties.fresh_replies(self.implementation, earlier + [call.request] * times, 0)
        except UserError:  # A module in this process need not load by itself.
            return []
        return [bool(judge(call, reply, self.tolerance)) for reply in replies[len(earlier) :]]

    def retry_in_fresh_processes(self) -> None:
        """Find out whether the failure comes from hash order, or from earlier requests."""
        finding, call = self.finding, self.finding.failure.call
        times = REPEATS if work_of(call.request) < CHEAP else 2
        alone = self.are_wrong(call, [], times)
        if not alone or (all(alone) and not ties.tie_sizes(call.request)):
            return
        is_lucky = finding.check.kind == "restarts" and not alone[0]
        if is_lucky or ties.answers_vary(self.implementation, [call.request] * times):
            finding.hint = VARIES
        elif not alone[0]:
            for earlier in ([call.request], self.history[-1:], self.history):
                if any(self.are_wrong(call, earlier)):
                    finding.hint = KEEPS_STATE
                    finding.after = earlier[0] if len(earlier) == 1 else None
                    return
            if not self.sender.options.is_in_process:  # There, a fixture may have changed it.
                finding.hint = NOT_REPEATED
