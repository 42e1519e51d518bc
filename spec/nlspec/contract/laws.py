"""A law: a hypothesis test of one operation, filed under the rule that it follows from."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Implementation = Any  # anything with the operations as functions: nlref, or a target
Test = Callable[..., None]


@dataclass(frozen=True)
class Law:
    """A law's hypothesis test, with its rule and the operation that it calls."""

    rule: str
    operation: str
    test: Any  # what @given returned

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


def law(rule: str, operation: str) -> Callable[[Test], Test]:
    """Mark a @given test as a law of a rule. Its first parameter, `impl`, is the implementation."""

    def mark(test: Any) -> Any:
        test.law = Law(rule, operation, test)
        test.__test__ = True  # so that pytest collects it, whatever its name
        return test

    return mark
