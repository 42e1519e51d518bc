"""What asking for an operation looks like, and what can come back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import nlref

from .compare import TOLERANCE
from .operations import OPERATIONS, Part


@dataclass(frozen=True)
class Request:
    operation: str
    arguments: dict[str, Any]  # JSON values

    @classmethod
    def of(cls, operation: str, *args: Any, **kwargs: Any) -> "Request":
        by_position = dict(zip(OPERATIONS[operation].parameters, args, strict=False))
        return cls(operation, by_position | kwargs)

    @property
    def part(self) -> Part:
        for name in OPERATIONS[self.operation].choices:
            return Part(self.operation, self.arguments[name])
        return Part(self.operation)

    @property
    def in_order(self) -> dict[str, Any]:
        """The arguments as the operation lists them, for a target that takes them by position."""
        return {name: self.arguments[name] for name in OPERATIONS[self.operation].parameters}

    def reference_answer(self) -> Any:
        return getattr(nlref, self.operation)(**self.arguments)


@dataclass(frozen=True)
class Reply:
    """`value` is the answer, or else a message. `broken` is a crash, a time-out or bad protocol."""

    kind: Literal["answer", "refusal", "missing", "error", "broken"]
    value: Any
    exception: BaseException | None = None
    timed_out: bool = False
    tolerance: float = TOLERANCE  # how far off its numbers may be


class Target(Protocol):
    """An implementation under test. No check knows whether it is a module or a program."""

    can_restart: bool = True  # whether `reset` makes it forget everything

    def ask(self, request: Request) -> Reply: ...

    def ask_each(self, requests: Sequence[Request]) -> Iterator[Reply]:
        """One after another. A program may have been asked more of them than the caller reads."""
        return map(self.ask, requests)

    def reset(self) -> None:
        """Let go of any process. The next request, if there is one, starts afresh."""


class GivenUp(Exception):
    """The target broke down too often to be asked this."""
