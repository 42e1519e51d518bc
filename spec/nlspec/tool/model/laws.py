"""A law: a hypothesis test of one operation, filed under the rule that it follows from."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, settings

EXAMPLES = 40

# Every setting is spelt out, so that neither CI nor a profile changes the examples.
SETTINGS = settings(
    settings.get_profile("default"),
    max_examples=EXAMPLES,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)

Implementation = Any  # anything with the operations as functions: nlref, or a target
Test = Callable[..., None]


@dataclass(frozen=True)
class Law:
    rule: str
    operation: str
    test: Any  # what @given returned

    @property
    def name(self) -> str:
        return str(self.test.__name__).replace("_", "-")

    @property
    def statement(self) -> str:
        return " ".join((self.test.__doc__ or "").split())

    @property
    def file(self) -> Path:
        return Path(inspect.getfile(self.test.hypothesis.inner_test))


LAWS: list[Law] = []


def law(rule: str, operation: str) -> Callable[[Test], Test]:
    """File a test under a rule. Its first parameter is given the implementation to test."""

    def register(test: Test) -> Test:
        LAWS.append(Law(rule, operation, SETTINGS(test)))
        return test

    return register
