"""Asking a target again for an experiment, and the budget for that."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from nlspec.contract.operations import Request
from nlspec.inputs.answers import answer_if_any, work_of
from nlspec.tool.check.targets.program import CircuitBreaker, Program, TimeoutOnlyBreaker
from nlspec.tool.core.checks import Call, Missing, WrongReply, judge
from nlspec.tool.core.targets import GivenUp, Reply, Target

BUDGET = 16_000  # requests, for all the searches behind one finding
BYTES_PER_REQUEST = 2000  # a longer request counts as several
LESSON_RERUN = 200  # what a request counts as, if it may make a lesson run from the top again
CHEAP = 5  # the most requests that one may count as, and still be sent freely


class Trials:
    """The experiments on a target for one finding.

    Each search among them may spend half of what is left of the budget. That is counted in
    requests, and never in seconds, so that a finding does not depend on the machine.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.spent = self.limit = 0

    def begin_search(self) -> None:
        self.limit = self.spent + (BUDGET - self.spent) // 2

    @property
    def is_spent(self) -> bool:
        """Whether the present search must stop."""
        return self.spent >= self.limit

    def spend(self, cost: int) -> bool:
        """Pay for a step of the present search, or return False if it must stop."""
        if self.spent + cost > self.limit:
            self.limit = self.spent
            return False
        self.spent += cost
        return True

    @contextmanager
    def restarted(self, breaker: type[CircuitBreaker] = TimeoutOnlyBreaker) -> Iterator[None]:
        """Start from a fresh process, and leave none behind. Crashes here do not count later."""
        target = self.target
        with target.experiment(breaker()) if isinstance(target, Program) else nullcontext():
            target.reset()
            try:
                yield
            finally:
                target.reset()

    def cost_of(self, request: Request) -> int:
        """Return how many requests this one counts as, by the work that it makes."""
        is_lesson = isinstance(self.target, Program) and self.target.is_lesson
        if is_lesson and "fiction" in request.arguments:
            return LESSON_RERUN
        return size_in_requests(request)

    def ask(self, request: Request) -> Reply:
        """Ask the target. One that has been given up on counts as not implementing the request."""
        try:
            return self.target.ask(request)
        except GivenUp:
            return Reply("missing", "it was not asked")

    def outcome(self, call: Call) -> WrongReply | bool:
        """Return the wrong reply to a call, or True if it is right, or False if it is not
        implemented.
        """
        try:
            return judge(call, self.ask(call.request)) or True
        except Missing:
            return False

    def is_right(self, call: Call) -> bool:
        return self.outcome(call) is True

    def is_right_when_restarted(self, call: Call) -> bool:
        """Tell whether a fresh process answers a call rightly."""
        with self.restarted():
            return self.is_right(call)


def size_in_requests(request: Request) -> int:
    """Return how many requests one counts as for the reference."""
    return 1 + work_of(request) // BYTES_PER_REQUEST


def call_for(request: Request | None) -> Call | None:
    """Pair a request with the reference's answer.

    Return None if there is no request or no answer.
    """
    answer = answer_if_any(request) if request else None
    return Call(request, answer) if request and answer is not None else None
