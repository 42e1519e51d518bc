"""What an implementation replies to a request, and how a reply is judged."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

from nlspec.contract.compare import TOLERANCE, Difference, difference, same
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import shape_difference
from nlspec.tool.core.checks import ANYTHING, REJECTION, Call

WRONG_ANSWER = "gave a wrong answer"
PROBLEMS = {"rejection": "rejected valid input", "error": "raised an error"}
HANGS = ("timed out", "filled its memory")  # These are too slow to be tried again.
BROKEN = (*HANGS, "crashed", "broke the protocol")  # After these, the process is replaced.
LONGEST_HISTORY = 2000


class Reply(NamedTuple):
    """An answer, or a message that says why there is none."""

    kind: str  # "answer", "rejection", "missing", "error", or one of BROKEN
    value: Any
    exception: BaseException | None = None  # from a module in this process


class Implementation(ABC):
    """The code under test. A check cannot tell a module from a program."""

    def __init__(self) -> None:
        self.history: deque[Request] = deque(maxlen=LONGEST_HISTORY)
        self.definitions: dict[str, dict[str, Any]] = {}  # where each Python function is
        self.uses_reference = False

    def send(self, request: Request) -> None:
        self.history.append(request)

    @abstractmethod
    def receive(self, expected: Any = None) -> Reply:
        """Return the reply to the last request. Knowing the expected answer can save parsing it."""

    def ask(self, request: Request, expected: Any = None) -> Reply:
        self.send(request)
        return self.receive(expected)

    def fresh(self, hash_seed: int) -> "Implementation | None":
        """Return the same code in a new process, or None if it cannot be started again."""
        return None

    def start(self) -> None:  # noqa: B027
        """Start the process, if there is one, without waiting for it."""

    def close(self) -> None:  # noqa: B027
        """Stop the process, if there is one. The next request starts another."""


@dataclass
class Failure:
    """A wrong reply to a call. If the reply is an answer, `at` says where it first differs."""

    call: Call
    reply: Reply
    problem: str
    at: Difference | None = None

    @property
    def size(self) -> int:
        """The length of the request's arguments as JSON, in bytes."""
        return len(self.call.request.params)


def judge(call: Call, reply: Reply, tolerance: float = TOLERANCE) -> Failure | None:
    """Return what is wrong with a reply. A reply that says "not implemented" is not wrong."""
    if reply.kind in BROKEN:
        return Failure(call, reply, reply.kind)
    if call.expected is ANYTHING or reply.kind == "missing":
        return None
    if call.expected is REJECTION and reply.kind != "error":
        is_rejected = reply.kind == "rejection"
        return None if is_rejected else Failure(call, reply, "should have rejected this input")
    if reply.kind != "answer":
        return Failure(call, reply, PROBLEMS[reply.kind])
    if call.is_whole and (reply.value is call.expected or same(call.expected, reply.value)):
        return None
    # The shape is judged first, so that a larger tolerance never applies to an integer.
    if at := shape_difference(OPERATIONS[call.request.operation].answer, reply.value):
        return Failure(call, reply, "answered in the wrong shape", at)
    if at := difference(call.expected, reply.value, tolerance):
        return Failure(call, reply, WRONG_ANSWER, at)
    return None
