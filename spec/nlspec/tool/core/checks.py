"""A check: the calls that test one rule on one operation, each with its expected answer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from nlspec.contract.json_values import Described
from nlspec.contract.operations import Request
from nlspec.inputs import Profile

# Two things that a call can expect in place of an answer.
REJECTION = Described("an invalid-input error")
ANYTHING = Described("anything")

Kind = Literal["case", "table", "generated", "law", "restarts"]


@dataclass
class Call:
    """A request with its expected answer, which may be REJECTION or ANYTHING."""

    request: Request
    expected: Any
    is_whole: bool = True  # a worked case may give only some keys of the answer

    def as_json(self) -> dict[str, Any]:
        outcome = {"refused": True} if self.expected is REJECTION else {"expected": self.expected}
        return {"method": self.request.operation, "params": self.request.arguments, **outcome}


@dataclass(frozen=True)
class Check:
    """One test of the specification. A generated check is filed under its operation's main rule."""

    rule: str
    name: str
    operation: str
    kind: Kind
    make_calls: Callable[[Profile], Iterable[Call]] = field(compare=False)
    calls: tuple[Call, ...] = field(default=(), compare=False)  # if they never change
    remark: str = ""
    line: int = 0  # of a worked case, on its page
    uses_published: bool = False  # whether it sends the published fiction, as a lesson's code needs
    repeats_ties: bool = False
    also_calls: tuple[str, ...] = ()  # the other operations that a law needs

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
        """Make a check that always sends the same calls."""
        operation = calls[0].request.operation
        return cls(rule, name, operation, kind, lambda _: calls, calls, remark, line)

    @property
    def id(self) -> str:
        return f"{self.rule}/{self.name}"

    @property
    def operations(self) -> tuple[str, ...]:
        """All the operations that it calls. Only a law has more than one."""
        return self.operation, *self.also_calls

    @property
    def strict(self) -> bool:
        """Whether it sends invalid input, and so runs only with --strict."""
        return any(call.expected is REJECTION for call in self.calls)


def calls_of(check: Check) -> list[Call]:
    """List a check's calls at the default seed, each with its right answer."""
    return [
        Call(call.request, call.request.reference_answer()) if call.expected is ANYTHING else call
        for call in check.make_calls(Profile())
    ]
