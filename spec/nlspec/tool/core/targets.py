"""Requests, replies, and what a target must offer."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import Request


class PreparedRequest(Request):
    """A request that is kept as JSON. It is parsed only if its arguments are asked for."""

    def __init__(self, operation: str, params: bytes, right_answers: Sequence[bytes]) -> None:
        self.operation, self.params, self.right_answers = operation, params, right_answers

    @cached_property
    def arguments(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(json.loads(self.params))


class Frame(NamedTuple):
    """A line that a Python target was running."""

    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Reply:
    """What a target gave for a request.

    `value` is the answer, or else a message. Of a `broken` one, `failure` says how.
    """

    kind: Literal["answer", "refusal", "missing", "error", "broken"]
    value: Any
    exception: BaseException | None = None
    tolerance: float = TOLERANCE  # how far off its numbers may be
    failure: Literal["broke the protocol", "crashed", "timed out"] = "broke the protocol"
    stack: tuple[Frame, ...] = ()  # of a Python target that timed out, from the innermost call

    @property
    def timed_out(self) -> bool:
        return self.failure == "timed out"


# What `ask_each` may yield, unparsed, for a reply that is one of its request's `right_answers`.
RIGHT = Reply("answer", None)


class Target(Protocol):
    """An implementation under test. No check knows whether it is a module or a program."""

    can_restart: bool = True  # whether `reset` makes it forget everything

    def ask(self, request: Request) -> Reply: ...

    def ask_each(self, requests: Sequence[Request]) -> Iterator[Reply]:
        """Yield the reply to each request in turn.

        A program may be asked more than the caller reads.
        """
        return map(self.ask, requests)

    def arguments_after(self, request: Request) -> Any:
        """Call a Python target, and return the arguments as it left them. Others give None."""
        return None

    def reset(self) -> None:
        """Stop any process. The next request, if there is one, starts another."""

    def restart(self, hash_seed: int) -> None:
        """Do the same, and give the next process this PYTHONHASHSEED."""
        self.reset()


class GivenUp(Exception):
    """The target has crashed or hung too often to be asked this."""
