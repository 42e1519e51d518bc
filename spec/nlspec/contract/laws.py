"""A law: a hypothesis test of some operations, linked to the rule that it follows from."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Implementation = Any  # anything that has the operations as functions
Test = Callable[..., None]


@dataclass(frozen=True)
class Law:
    """A law's hypothesis test, with its rule and the operations that it calls."""

    rule: str
    operation: str  # the one that it is about
    test: Any  # what @given returned
    also_calls: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.test.__name__).replace("_", "-")

    @property
    def id(self) -> str:
        return f"{self.rule}/{self.name}"

    @property
    def statement(self) -> str:
        return " ".join((self.test.__doc__ or "").split())

    @property
    def body(self) -> Test:
        """The function under @given, which takes an implementation and one example."""
        return self.test.hypothesis.inner_test  # type: ignore[no-any-return]

    @property
    def file(self) -> Path:
        return Path(inspect.getfile(self.body))

    def impl(self, function_for: Callable[[str], Any]) -> Implementation:
        """Build the law's `impl`. It has only the operations that the law says it calls."""
        names = self.operation, *self.also_calls
        return DeclaredOperations(**{name: function_for(name) for name in names})


class DeclaredOperations(SimpleNamespace):
    """What a law is given as `impl`."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"To call {name}, a law must list it in @law(..., also_calls=[...]).")

    def __repr__(self) -> str:
        return f"<{', '.join(vars(self))}>"


def law(rule: str, operation: str, also_calls: Iterable[str] = ()) -> Callable[[Test], Test]:
    """Mark a @given test as a law of a rule. Its first parameter, `impl`, is the implementation.

    The law is not run if an operation in `also_calls` is not implemented, or is not selected.
    """
    others = (also_calls,) if isinstance(also_calls, str) else tuple(also_calls)

    def mark(test: Any) -> Any:
        test.law = Law(rule, operation, test, others)
        test.__test__ = True  # so that pytest collects it, whatever its name
        return test

    return mark
