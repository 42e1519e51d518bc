"""What a report says of each broken rule."""

from dataclasses import dataclass

from nlspec.tool.core.checks import WrongReply
from nlspec.tool.core.mistakes import Mistake
from nlspec.tool.core.pages import note_of

from .causes import BrokenRule
from .naming import UNKNOWN, Explanation
from .steadiness import STEADY, Steadiness


@dataclass(frozen=True)
class Inquiry:
    """What was learned of one part by asking the target again."""

    lead: BrokenRule
    rule: str  # that the lead really breaks
    wrong: WrongReply  # on the least input that was found
    explanation: Explanation = UNKNOWN
    steadiness: Steadiness = STEADY
    hints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    broken: BrokenRule
    cause: bool  # rather than a consequence
    rule: str
    wrong: WrongReply
    mistakes: tuple[Mistake, ...] = ()
    steadiness: Steadiness = STEADY
    hints: tuple[str, ...] = ()


def conclude(
    broken: list[BrokenRule], causes: list[BrokenRule], inquiries: list[Inquiry]
) -> list[Finding]:
    """An explanation overrules a likely cause: a named mistake knows best which rule it breaks."""
    by_lead = {inquiry.lead: inquiry for inquiry in inquiries}
    findings = []
    for each in broken:
        mistakes = tuple(
            mistake
            for inquiry in inquiries
            for mistake in inquiry.explanation.mistakes
            if home_of(mistake, inquiry.lead, broken) is each
        )
        own = by_lead.get(each, Inquiry(each, each.rule, each.wrong))
        cause = bool(mistakes) or (each in causes and own.explanation.reason == "unknown")
        findings.append(
            Finding(each, cause, own.rule, own.wrong, mistakes, own.steadiness, own.hints)
        )
    return findings


def home_of(mistake: Mistake, lead: BrokenRule, broken: list[BrokenRule]) -> BrokenRule:
    """A mistake is shown under its own rule, if the part breaks that."""
    for each in broken:
        if each.part == lead.part and each.rule == mistake.rule:
            return each
    return lead


def look_first(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(note_of(each.rule) for each in findings if each.cause))


def blamed_rules(findings: list[Finding]) -> dict[str, str]:
    """For the id of each failed check, the rule that it is put down to."""
    blamed = {}
    for finding in findings:
        causes = [
            each for each in findings if each.cause and each.broken.part == finding.broken.part
        ]
        for name in finding.broken.failed:
            own_rule = name.startswith(f"{finding.rule}/")
            blamed[name] = finding.rule if own_rule or not causes else causes[0].rule
    return blamed
