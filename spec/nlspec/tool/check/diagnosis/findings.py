"""What a report says of each broken rule. A note here is one of the spec's pages, such as NL60."""

from dataclasses import dataclass, replace
from typing import Literal

from nlspec.contract.mistakes import Mistake
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.core.checks import WrongReply, judge
from nlspec.tool.core.pages import note_of
from nlspec.tool.core.targets import Request

from .causes import BrokenRule

Determinism = Literal["deterministic", "varies", "keeps state", "not repeated"]


@dataclass(frozen=True, eq=False)
class Finding:
    """A broken rule as it is reported. Each stage of a diagnosis adds to it."""

    broken: BrokenRule
    cause: bool  # rather than a consequence
    rule: str  # that of `broken`, unless the failure turned out to break another
    wrong: WrongReply  # on the least input that was found
    mistakes: tuple[Mistake, ...] = ()  # the known ones with which the reference answers alike
    earlier: tuple[Mistake, ...] = ()  # those of other findings that it needs for that
    determinism: Determinism = "deterministic"
    after: tuple[Request, ...] = ()  # for a target that keeps state, what makes it go wrong
    hints: tuple[str, ...] = ()
    others: tuple[WrongReply, ...] = ()  # more examples, if no known mistake explains it

    @classmethod
    def of(cls, broken: BrokenRule, cause: bool) -> "Finding":
        return cls(broken, cause, broken.rule, broken.wrong)

    def with_hints(self, *hints: str | None) -> "Finding":
        return replace(self, hints=(*self.hints, *filter(None, hints)))


def look_first(findings: list[Finding]) -> list[str]:
    """List the numbered notes that have a cause, the likeliest first."""
    return list(dict.fromkeys(note_of(each.rule) for each in findings if each.cause))


def shows_in(wrong: WrongReply, mistake: Mistake) -> bool:
    """Tell whether a mistake has a part in one wrong reply. One with state is taken to."""
    model = AlteredReference(mistake)
    return model.keeps_state or judge(wrong.call, model.ask(wrong.call.request)) is not None
