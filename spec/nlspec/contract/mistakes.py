"""What a known mistake is."""

import json
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

Function = Callable[..., Any]


@dataclass(frozen=True)
class Stateful:
    """A function that keeps state between calls, and so is created afresh for each use."""

    make: Callable[[], Function]


@dataclass(frozen=True, repr=False)
class Mistake:
    """The reference with one function replaced."""

    name: str
    rule: str  # the rule that it breaks
    # The next two are shown to users. They describe behaviour, since we never see the user's code.
    summary: str  # what it does wrong
    advice: str  # what to do instead
    _: KW_ONLY
    replaces: Function
    by: Function | Stateful  # it may call the function that it replaces

    def __post_init__(self) -> None:
        if not getattr(self.replaces, "__module__", "").startswith("nlref."):
            raise TypeError(f"{self.name} replaces {self.replaces!r}, which is not in nlref")

    def fresh_stand_in(self) -> Function:
        """Return the wrong function. One that keeps state is created afresh."""
        return self.by.make() if isinstance(self.by, Stateful) else self.by

    def __repr__(self) -> str:
        return self.name


def cached_by(key: Function, function: Function) -> Stateful:
    """Wrap a function in a cache whose key leaves out something that matters."""

    def make() -> Function:
        kept: dict[str, Any] = {}

        def cached(*args: Any, **kwargs: Any) -> Any:
            answer = function(*args, **kwargs)
            return kept.setdefault(json.dumps(key(*args, **kwargs), default=repr), answer)

        return cached

    return Stateful(make)
