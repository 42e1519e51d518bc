"""A check: one rule, put to one operation of a target. Checks know nothing of pytest."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from nlspec.contract.compare import FOR_FLOAT32, Difference, difference, same
from nlspec.contract.json_values import Described
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import shape_difference
from nlspec.inputs import Profile

from .display import abridge
from .targets import RIGHT, Reply, Target

REFUSAL = Described("a refusal")
ANYTHING = Described("anything")
WRONG_ANSWER = "gave a wrong answer"
PROBLEMS = {"refusal": "refused valid input", "error": "raised an error"}
Kind = Literal["case", "table", "generated", "law", "restarts"]
LARGEST_BATCH = 256
MOST_MISSING = 10  # after this many, a check that has had no answer at all stops asking


@dataclass
class Call:
    """A request with its right answer, which may be REFUSAL or ANYTHING."""

    request: Request
    expected: Any
    is_whole: bool = True  # a worked case may name only some keys of the answer


@dataclass(frozen=True)
class Check:
    """One test of one rule: the calls that a target must answer rightly."""

    rule: str
    name: str
    operation: str
    kind: Kind
    make_calls: Callable[[Profile], Iterable[Call]] = field(compare=False)
    calls: tuple[Call, ...] = field(default=(), compare=False)  # those of a case
    remark: str = ""
    line: int = 0  # of a case, on its page
    cache_key: str = ""  # under which its calls are cached, if they are slow to make
    is_seeded: bool = False  # whether its calls depend on the profile
    is_on_the_published: bool = False  # a lesson's code answers these, and no case with a fiction
    is_of_ties: bool = False  # whether it asks the same ties again and again, in one process
    group: str = ""  # checks of one group share work, and so go to one worker

    @classmethod
    def of_calls(
        cls,
        rule: str,
        name: str,
        kind: Kind,
        calls: tuple[Call, ...],
        remark: str = "",
        line: int = 0,
    ) -> "Check":
        """Make a check that sends some fixed calls."""
        operation = calls[0].request.operation
        return cls(rule, name, operation, kind, lambda _: calls, calls, remark, line, group=name)

    @property
    def fixed(self) -> bool:
        """Whether it is a worked case or the whole replay of a table, which no seed changes."""
        return self.kind in ("case", "table")

    @property
    def id(self) -> str:
        return f"{self.rule}/{self.name}"

    @property
    def strict(self) -> bool:
        """Whether it expects a refusal, and so runs only under --strict."""
        return any(call.expected is REFUSAL for call in self.calls)


class Missing(Exception):
    """The target does not implement an operation, or not for this input."""


class WrongReply(Exception):
    """A target's reply to a call was wrong.

    Only an abridged answer is kept, since one can be huge.
    """

    def __init__(
        self, call: Call, reply: Reply, problem: str, at: Difference | None = None
    ) -> None:
        super().__init__(problem)
        self.call = call
        self.problem = problem
        self.reply_kind = reply.kind
        self.actual = abridge(reply.value) if reply.kind == "answer" else str(reply.value)[:2000]
        self.at = Difference(at.path, abridge(at.expected), abridge(at.actual)) if at else None
        self.exception = reply.exception
        self.timed_out = reply.timed_out
        self.stack = reply.stack
        self.tolerance = reply.tolerance
        self.is_slight = problem == WRONG_ANSWER and same(call.expected, reply.value, FOR_FLOAT32)

    def __reduce__(self) -> tuple[Any, ...]:
        """Make it fit to pickle, so that a worker can send it."""
        return WrongReply.__new__, (WrongReply,), vars(self)

    @property
    def size(self) -> int:
        """The length of the request's arguments, as JSON."""
        return len(self.call.request.params)


def judge(call: Call, reply: Reply) -> WrongReply | None:
    """Return what is wrong with a reply, or None. Raise Missing if it is not implemented."""
    if call.expected is ANYTHING:
        return None
    if reply.kind == "missing":
        raise Missing(call.request.variant)
    if call.expected is REFUSAL and reply.kind == "refusal":
        return None
    if reply.kind != "answer":
        return WrongReply(call, reply, PROBLEMS.get(reply.kind, reply.failure))
    if call.expected is REFUSAL:
        return WrongReply(call, reply, "answered input that has no answer")
    if call.is_whole and same(call.expected, reply.value):
        return None
    # The shape comes before the target's own tolerance, so that none applies to an integer.
    if at := shape_difference(OPERATIONS[call.request.operation].answer, reply.value):
        return WrongReply(call, reply, "answered in the wrong shape", at)
    if at := difference(call.expected, reply.value, reply.tolerance):
        return WrongReply(call, reply, WRONG_ANSWER, at)
    return None


def send_calls(calls: Iterable[Call], target: Target) -> None:
    """Send calls to a target, and raise the first wrong reply, or else Missing.

    Input that is not implemented does not hide a wrong answer after it.
    """
    unimplemented, answered = None, False
    for asked, (call, reply) in enumerate(with_replies(calls, target), 1):
        try:
            if reply is not RIGHT and (wrong := judge(call, reply)):
                raise wrong
            answered = True
        except Missing as missing:
            unimplemented = missing
            if asked > MOST_MISSING and not answered:
                raise
    if unimplemented:
        raise unimplemented


def with_replies(calls: Iterable[Call], target: Target) -> Iterator[tuple[Call, Reply]]:
    """Yield each call with a target's reply.

    They go in batches that grow. Asking and judging are faster if they seldom take turns.
    """
    remaining, size = iter(calls), 1
    while batch := list(islice(remaining, size)):
        yield from zip(batch, target.ask_each([call.request for call in batch]), strict=True)
        size = min(2 * size, LARGEST_BATCH)


def calls_of(check: Check) -> list[Call]:
    """List a check's calls at the default seed, each with its right answer."""
    return [
        Call(call.request, call.request.reference_answer()) if call.expected is ANYTHING else call
        for call in check.make_calls(Profile())
    ]
