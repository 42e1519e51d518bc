"""Asking a target again, for an experiment."""

import time

from nlspec.tool.inputs.answers import answer_if_any
from nlspec.tool.model.checks import Call, Missing, WrongReply, judge
from nlspec.tool.model.requests import GivenUp, Reply, Request, Target
from nlspec.tool.targets.program import Program


class Trials:
    """It starts from a fresh process, and leaves none behind."""

    def __init__(self, target: Target, seconds: float = 3) -> None:
        self.target = target
        self.deadline = time.monotonic() + seconds

    @classmethod
    def of(cls, target: Target, seconds: float = 3) -> "Trials":
        return cls(target.for_experiments() if isinstance(target, Program) else target, seconds)

    def __enter__(self) -> "Trials":
        self.target.reset()
        return self

    def __exit__(self, *raised: object) -> None:
        self.target.reset()

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def ask(self, request: Request) -> Reply:
        try:
            return self.target.ask(request)
        except GivenUp:
            return Reply("missing", "it was not asked")

    def outcome(self, call: Call) -> WrongReply | bool:
        """What is wrong with its reply. Or else True if it is right, and False if it gives none."""
        try:
            return judge(call, self.ask(call.request)) or True
        except Missing:
            return False

    def is_right(self, call: Call) -> bool:
        return self.outcome(call) is True


def call_for(request: Request | None) -> Call | None:
    """None if there is no such request, or if it has no answer."""
    answer = answer_if_any(request) if request else None
    return Call(request, answer) if request and answer is not None else None
