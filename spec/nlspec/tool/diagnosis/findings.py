"""What a report says of each broken rule."""

from dataclasses import dataclass

from nlspec.tool.model.mistakes import Mistake
from nlspec.tool.readers.pages import note_of

from .causes import BrokenRule
from .naming import Explanation


@dataclass(frozen=True)
class Inquiry:
    """What was learned of one part by asking the target again."""

    lead: BrokenRule
    explanation: Explanation
    right_when_alone: bool


@dataclass(frozen=True)
class Finding:
    broken: BrokenRule
    cause: bool  # rather than a consequence
    mistakes: tuple[Mistake, ...] = ()
    right_when_alone: bool = False


def conclude(
    broken: list[BrokenRule], causes: list[BrokenRule], inquiries: list[Inquiry]
) -> list[Finding]:
    """An explanation overrules a likely cause: a named mistake knows best which rule it breaks."""
    explained = [each.lead for each in inquiries if each.explanation.reason != "unknown"]
    stateful = [each.lead for each in inquiries if each.right_when_alone]
    findings = []
    for each in broken:
        mistakes = tuple(
            mistake
            for inquiry in inquiries
            for mistake in inquiry.explanation.mistakes
            if home_of(mistake, inquiry.lead, broken) is each
        )
        cause = bool(mistakes) or (each in causes and each not in explained)
        findings.append(Finding(each, cause, mistakes, each in stateful))
    return findings


def home_of(mistake: Mistake, lead: BrokenRule, broken: list[BrokenRule]) -> BrokenRule:
    """A mistake is shown under its own rule, if the part breaks that."""
    for each in broken:
        if each.part == lead.part and each.rule == mistake.rule:
            return each
    return lead


def look_first(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(note_of(each.broken.rule) for each in findings if each.cause))
