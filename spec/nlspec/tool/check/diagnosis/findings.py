"""What a report says of each broken rule. A note here is one of the spec's pages, such as NL60."""

from dataclasses import dataclass

from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.core.checks import WrongReply, judge
from nlspec.tool.core.mistakes import Mistake
from nlspec.tool.core.pages import note_of

from .causes import BrokenRule
from .determinism import DETERMINISTIC, Determinism
from .encoding import encoding_hints
from .naming import UNKNOWN, Explanation


@dataclass(frozen=True)
class Inquiry:
    """What was learned by asking the target again about one operation, procedure or system."""

    primary: BrokenRule  # the failure from which the inquiry started
    rule: str  # the rule that this failure turned out to break
    wrong: WrongReply  # on the least input that was found
    explanation: Explanation = UNKNOWN
    determinism: Determinism = DETERMINISTIC
    hints: tuple[str, ...] = ()
    others: tuple[WrongReply, ...] = ()  # more examples, if no known mistake explains it


@dataclass(frozen=True, eq=False)
class Finding:
    """A broken rule as it is reported: its example, whether it is a cause, mistakes and hints."""

    broken: BrokenRule
    cause: bool  # rather than a consequence
    rule: str  # that of `broken`, unless the inquiry found that the failure breaks another
    wrong: WrongReply
    mistakes: tuple[Mistake, ...] = ()
    determinism: Determinism = DETERMINISTIC
    hints: tuple[str, ...] = ()
    others: tuple[WrongReply, ...] = ()  # more examples, if no known mistake explains it
    earlier: tuple[Mistake, ...] = ()  # of other findings, with which the reference answers alike


def conclude(
    broken: list[BrokenRule], causes: list[BrokenRule], inquiries: list[Inquiry]
) -> list[Finding]:
    """Make a finding of each broken rule.

    A named mistake overrules the guess at the likely causes.
    """
    by_primary = {inquiry.primary: inquiry for inquiry in inquiries}
    findings = []
    for each in broken:
        mistakes = tuple(
            mistake
            for inquiry in inquiries
            for mistake in inquiry.explanation.mistakes
            if shown_under(mistake, inquiry.primary, broken) is each
        )
        own = by_primary.get(each, Inquiry(each, each.rule, each.wrong))
        cause = bool(mistakes) or (each in causes and own.explanation.reason == "unknown")
        wrongs = [x.wrong for x in broken if x.variant == each.variant] + [own.wrong, *own.others]
        form = [] if mistakes else encoding_hints(own.wrong, wrongs)
        findings.append(
            Finding(
                each,
                cause,
                own.rule,
                own.wrong,
                mistakes,
                own.determinism,
                (*own.hints, *form),
                own.others,
                own.explanation.earlier,
            )
        )
    return findings


def shown_under(mistake: Mistake, primary: BrokenRule, broken: list[BrokenRule]) -> BrokenRule:
    """Return the broken rule under which to show a mistake: its own if that is broken, or the
    primary.
    """
    for each in broken:
        if each.is_worked_case and (each.variant, each.rule) == (primary.variant, mistake.rule):
            return each
    return primary


def look_first(findings: list[Finding]) -> list[str]:
    """List the numbered notes that have a cause, the likeliest first."""
    return list(dict.fromkeys(note_of(each.rule) for each in findings if each.cause))


def shows_in(wrong: WrongReply, mistake: Mistake) -> bool:
    """Tell whether a mistake has a part in one wrong reply. One with state is taken to."""
    model = AlteredReference(mistake)
    return model.keeps_state or judge(wrong.call, model.ask(wrong.call.request)) is not None
