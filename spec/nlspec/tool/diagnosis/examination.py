"""A whole check of a target, from the first request to the diagnosis."""

from contextlib import suppress

from tqdm import tqdm

from nlspec.tool.checking.known import Known
from nlspec.tool.checking.running import Result, Run
from nlspec.tool.model.checks import Check, Effort, Missing, judge
from nlspec.tool.model.requests import GivenUp, Target

from .causes import BrokenRule, broken_rules, likely_causes
from .evidence import Evidence, Flood
from .findings import Finding, Inquiry, conclude
from .inheritance import inherited_failures
from .naming import UNKNOWN, Mistakes, explain


def examine(
    target: Target, checks: list[Check], effort: Effort, known: Known | None = None
) -> tuple[list[Result], list[Finding]]:
    run = Run(target, effort)
    try:
        for check in tqdm(checks, unit=" checks", leave=False, disable=None):
            if known and check.kind == "law" and known.excuses(check, run.results):
                reason = "they are laws of what is known to fail"
                run.results.append(Result(check, "not-run", reason=reason))
            else:
                run.perform(check)
        return run.results, diagnose(run.results, target)
    finally:
        target.reset()


def diagnose(results: list[Result], target: Target, naming: bool = True) -> list[Finding]:
    broken = broken_rules(results, inherited_failures(results, target))
    causes = likely_causes(broken)
    inquiries = inquire(broken, causes, target) if naming else []
    return conclude(broken, causes, inquiries)


def inquire(broken: list[BrokenRule], causes: list[BrokenRule], target: Target) -> list[Inquiry]:
    """Part by part, so that each can draw on the mistakes that were named before it."""
    inquiries = []
    named: Mistakes = ()
    for lead in leads(broken, causes):
        alone, explanation = False, UNKNOWN
        with suppress(GivenUp, Missing, Flood):
            alone = lead in causes and right_when_alone(lead, target)
            explanation = explain(Evidence(target, lead), lead in causes, broken, named)
        inquiries.append(Inquiry(lead, explanation, alone))
        named += explanation.mistakes
    return inquiries


def leads(broken: list[BrokenRule], causes: list[BrokenRule]) -> list[BrokenRule]:
    """For each part that is worth asking again, the broken rule to start from."""
    found = []
    for part in dict.fromkeys(each.part for each in broken):
        own = [each for each in broken if each.part == part]
        lead = next((each for each in own if each in causes), own[0])
        hangs = any(each.wrong.timed_out for each in own)
        if not hangs and (lead in causes or lead.check.kind == "case"):
            found.append(lead)
    return found


def right_when_alone(lead: BrokenRule, target: Target) -> bool:
    call = lead.wrong.call
    target.reset()
    wrong = judge(call, target.ask(call.request))
    target.reset()
    return wrong is None
