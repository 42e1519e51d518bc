"""Asking a target again, for an experiment."""

from collections.abc import Callable

from nlspec.tool.check.inputs.answers import answer_if_any, work_of
from nlspec.tool.check.targets.breaker import TimeoutOnlyBreaker
from nlspec.tool.check.targets.program import Program
from nlspec.tool.core.checks import Call, Missing, WrongReply, judge
from nlspec.tool.core.requests import GivenUp, Reply, Request, Target

BYTES_PER_REQUEST = 2000  # a longer request counts as several
LESSON_RERUN = 200  # what a request counts as, if it may make a lesson run from the top again


class Trials:
    """A context in which to ask a target again.

    It starts from a fresh process, and leaves none behind. Each experiment adds what it asks to
    `spent`, in requests and never in seconds, so that a finding does not depend on the machine.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.spent = 0

    @classmethod
    def of(cls, target: Target, spelling: Callable[[bytes], bytes] | None = None) -> "Trials":
        """Make trials of a target. A program is copied, so that their crashes do not count.

        `spelling` rewrites each line that a program is sent.
        """
        if isinstance(target, Program):
            return cls(target.for_experiments(TimeoutOnlyBreaker(), spelling))
        return cls(target)

    def __enter__(self) -> "Trials":
        self.target.reset()
        return self

    def __exit__(self, *raised: object) -> None:
        self.target.reset()

    def cost_of(self, request: Request) -> int:
        """Return how many requests this one counts as, by the work that it makes."""
        is_lesson = isinstance(self.target, Program) and self.target.is_lesson
        if is_lesson and "fiction" in request.arguments:
            return LESSON_RERUN
        return 1 + work_of(request) // BYTES_PER_REQUEST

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


def call_for(request: Request | None) -> Call | None:
    """Pair a request with the reference's answer.

    Return None if there is no request or no answer.
    """
    answer = answer_if_any(request) if request else None
    return Call(request, answer) if request and answer is not None else None
