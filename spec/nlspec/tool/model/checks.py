"""A check: one rule, put to one operation of a target. Checks know nothing of pytest."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from random import randrange
from typing import Any, Literal

from nlspec.tool.basics.display import abridge

from .compare import Described, Difference, difference, misfit
from .operations import OPERATIONS, Reply, Request, Target

REFUSAL = Described("a refusal")
WRONG_ANSWER = "gave a wrong answer"
PROBLEMS = {"refusal": "refused valid input", "error": "raised an error", "broken": "broke down"}


@dataclass(frozen=True)
class Call:
    """A request with its right answer, which may be REFUSAL."""

    request: Request
    expected: Any


@dataclass(frozen=True)
class Effort:
    """How hard the laws try."""

    seed: int = 0
    deep: bool = False
    shrink_seconds: float = 3

    @classmethod
    def chosen(cls, seed: int | None, deep: bool) -> "Effort":
        """A quick run is the same every time. A deep one draws a seed, unless it is given one."""
        return cls(randrange(2**32) * deep if seed is None else seed, deep)

    @property
    def flags(self) -> list[str]:
        return ["--deep"] * self.deep + [f"--seed={self.seed}"] * (self.deep or self.seed != 0)


@dataclass(frozen=True)
class Check:
    rule: str
    name: str
    operation: str
    kind: Literal["case", "table", "law"]
    run: Callable[[Target, Effort], None] = field(compare=False)
    calls: tuple[Call, ...] = field(default=(), compare=False)  # those of a case
    remark: str = ""
    line: int = 0  # of a case, on its page

    @property
    def id(self) -> str:
        return f"{self.rule}/{self.name}"

    @property
    def strict(self) -> bool:
        return any(call.expected is REFUSAL for call in self.calls)


class Missing(Exception):
    """The target does not implement an operation, or not for this input."""


class Failure(Exception):
    """A wrong reply. It keeps only an abridged answer, since a target can send megabytes."""

    def __init__(
        self, call: Call, reply: Reply, problem: str, at: Difference | None = None
    ) -> None:
        super().__init__(problem)
        self.call, self.problem, self.reply_kind = call, problem, reply.kind
        self.actual = abridge(reply.value) if reply.kind == "answer" else str(reply.value)[:2000]
        self.at = at and Difference(at.path, abridge(at.expected), abridge(at.actual))
        self.exception, self.timed_out = reply.exception, reply.timed_out

    @property
    def size(self) -> int:
        return len(json.dumps(self.call.request.arguments))


def judge(call: Call, reply: Reply) -> Failure | None:
    """What is wrong with a reply, if anything. Raises Missing, which is neither right nor wrong."""
    if reply.kind == "missing":
        raise Missing(call.request.part)
    if call.expected is REFUSAL and reply.kind == "refusal":
        return None
    if reply.kind != "answer":
        return Failure(call, reply, PROBLEMS[reply.kind])
    if call.expected is REFUSAL:
        return Failure(call, reply, "answered input that has no answer")
    if at := misfit(OPERATIONS[call.request.operation].shape, reply.value):
        return Failure(call, reply, "answered in the wrong shape", at)
    if at := difference(call.expected, reply.value):
        return Failure(call, reply, WRONG_ANSWER, at)
    return None


def put(calls: Iterable[Call], target: Target) -> None:
    """Make the calls in order. A gap in the target does not hide a wrong answer after it."""
    gap, answered = None, False
    for number, call in enumerate(calls):
        try:
            if failure := judge(call, target.ask(call.request)):
                raise failure
            answered = True
        except Missing as missing:
            gap = missing
            if number >= 10 and not answered:
                break
    if gap:
        raise gap
