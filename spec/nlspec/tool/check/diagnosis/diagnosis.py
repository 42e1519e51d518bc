"""The diagnosis of a whole target, a part at a time, and from each failure to its cause."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from nlspec.contract.compare import same
from nlspec.contract.operations import OPERATIONS, Variant
from nlspec.tool.check.altered import AlteredReference
from nlspec.tool.check.results import Result
from nlspec.tool.check.targets.program import CircuitBreaker
from nlspec.tool.core.checks import Check, WrongReply, judge
from nlspec.tool.core.targets import Target

from .examination import inquire, with_form_hints
from .findings import Finding, broken_rules, likely_causes, precedence, shows_in, variant_of
from .inheritance import Inheritance, Lender
from .trials import Trials


class Part(NamedTuple):
    """Checks that are examined together: an operation's worked cases, or all its other checks."""

    operation: str
    is_cases: bool

    @classmethod
    def of(cls, check: Check) -> "Part":
        return cls(check.operation, check.kind == "case")


# Worked cases come first, since they show a mistake most plainly, and take no time to run.
PARTS = [Part(operation, is_cases) for is_cases in (True, False) for operation in OPERATIONS]


class Diagnosis:
    """The findings among some checks of a target. `result_of` runs a check, if it has not been.

    A part is examined when it is first asked about, and draws only on parts before it. So one
    failing test gets the finding of a whole run, without waiting for one.
    """

    def __init__(
        self,
        checks: list[Check],
        result_of: Callable[[Check], Result],
        target: Target,
        inquiring: bool = True,
    ) -> None:
        self.checks, self.result_of, self.target = checks, result_of, target
        self.inquiring = inquiring
        self.by_part: dict[Part, list[Finding]] = {}
        self.inheritances: dict[Check, Inheritance] = {}
        self.causes: dict[Check, list[Finding]] = {}

    def findings(self) -> list[Finding]:
        """List all findings, from the first to mend. Each failed check is counted under one."""
        own = [finding for part in PARTS for finding in self.findings_of(part)]
        failed = defaultdict(list)
        for result in map(self.result_of, self.checks):
            if result.wrong:
                failed[self.home_of(result)].append(result.check.id)
        return [
            replace(each, broken=replace(each.broken, failed=tuple(failed[each])))
            for each in sorted(own, key=lambda x: precedence(x.broken))
            if each in failed
        ]

    def findings_of(self, part: Part) -> list[Finding]:
        """List the findings of one part."""
        if part not in self.by_part:
            self.by_part[part] = self.examine(part)
        return self.by_part[part]

    def findings_in(self, variant: Variant) -> list[Finding]:
        """List the findings for a variant: only its cases', if those show a fault of its own."""
        findings: list[Finding] = []
        for is_cases in (True, False):
            if not any(map(is_its_own, findings)):
                examined = self.findings_of(Part(variant.operation, is_cases))
                findings += [each for each in examined if each.broken.variant == variant]
        return findings

    # From a failure to its cause

    def causes_of(self, result: Result) -> list[Finding]:
        """List the findings from which an experiment showed a failure to follow, or its own."""
        assert result.wrong
        if result.check not in self.causes:
            self.causes[result.check] = self.trace(result.check, result.wrong)
        return self.causes[result.check]

    def trace(self, check: Check, wrong: WrongReply) -> list[Finding]:
        """Find a failure's causes: lower operations, kept state, or a known mistake."""
        findings = self.findings_of(Part.of(check))
        if own := [each for each in findings if each.cause and each.broken.check == check]:
            return own
        inheritance = self.inheritances.get(check, Inheritance())
        if inheritance.is_whole:
            causes = []
            for lower in inheritance.lower:
                below = self.findings_in(lower.call.request.variant)
                unnamed = [each for each in below if each.cause and not each.mistakes]
                causes += self.named_causes(below, wrong) or unnamed
            return list(dict.fromkeys(causes))
        variant = variant_of(check, wrong)
        if check.kind == "case":
            findings = [each for each in findings if each.broken.variant == variant]
        else:
            findings = self.findings_in(variant)
        if stateful := [x for x in findings if x.cause and x.determinism == "keeps state"]:
            return stateful if Trials(self.target).is_right_when_restarted(wrong.call) else []
        # A mistake is named only if it gives the answers to all worked cases.
        is_explained = check.kind == "case" or is_modelled(wrong, findings)
        return self.named_causes(findings, wrong) if is_explained else []

    def named_causes(self, findings: list[Finding], wrong: WrongReply) -> list[Finding]:
        """List the findings whose known mistakes explain a variant's findings, and spoil a reply.

        The variant's own mistakes come before those that were named in an earlier one.
        """
        own = {
            mistake for each in findings for mistake in each.mistakes if shows_in(wrong, mistake)
        }
        showing = own or {x for each in findings for x in each.earlier if shows_in(wrong, x)}
        examined = [each for part in PARTS for each in self.by_part.get(part, [])]
        candidates = findings if own else examined
        return [each for each in candidates if showing.intersection(each.mistakes)]

    def home_of(self, result: Result) -> Finding | None:
        """Return the finding under which a failure is counted, which may not be its cause.

        A worked case counts under its own rule, and any other check mixes rules. There may be none
        for a check that passed when the diagnosis ran it.
        """
        check, causes = result.check, self.causes_of(result)
        assert result.wrong
        findings = self.findings_of(Part.of(check))
        listing = [each for each in findings if check.id in each.broken.failed]
        if check.kind == "case":
            return next(iter(listing), None)
        beside = self.findings_in(variant_of(check, result.wrong))
        beside = sorted((x for x in beside if is_its_own(x)), key=lambda x: not x.cause)
        return next(iter([*causes, *beside, *listing]), None)

    # Examining

    def examine(self, part: Part) -> list[Finding]:
        """Run the stages of a diagnosis for one part, and leave no process running."""
        cases = [self.result_of(check) for check in self.checks if check.kind == "case"]
        results = [self.result_of(check) for check in self.checks if Part.of(check) == part]
        if not any(result.wrong for result in results):
            return []
        upstream = OPERATIONS[part.operation].upstream
        near = [x for x in PARTS[: PARTS.index(part)] if x.is_cases or x.operation in upstream]
        earlier = [finding for each in near for finding in self.findings_of(each)]
        named = tuple(mistake for finding in earlier for mistake in finding.mistakes)
        settled = {finding.broken.variant for finding in earlier if is_its_own(finding)}
        crashing = {x.broken.check.operation for x in earlier if x.wrong.reply_kind == "broken"}
        # A worked case is small, so it can be tried on every operation that it uses.
        lenders = self.checks if part.is_cases else [finding.broken.check for finding in earlier]

        trials = Trials(self.target)
        with trials.restarted(breaker=CircuitBreaker):
            lender = Lender(trials, {check.operation for check in lenders} - crashing)
            for result in results:
                if result.wrong:
                    self.inheritances[result.check] = lender.inheritance(result.wrong)
            broken = broken_rules(results, self.inheritances)
            causes = [each for each in likely_causes(broken) if each.variant not in settled]
            findings = [Finding.of(each, cause=each in causes) for each in broken]
            if self.inquiring:
                findings = inquire(findings, results, cases, named, lender)
        return [with_form_hints(finding, self.target) for finding in findings]


def is_its_own(finding: Finding) -> bool:
    """Tell whether a finding shows a fault of its variant's own, on valid input."""
    broken = finding.broken
    return not broken.check.strict and (finding.cause or not broken.inheritance.is_whole)


def is_modelled(wrong: WrongReply, findings: list[Finding]) -> bool:
    """Tell whether the reference, with the mistakes of some findings, is wrong in just this way."""
    mistakes = dict.fromkeys(x for each in findings for x in (*each.earlier, *each.mistakes))
    model = AlteredReference(*mistakes)
    if not mistakes or model.keeps_state:
        return False
    modelled = judge(wrong.call, replace(model.ask(wrong.call.request), tolerance=wrong.tolerance))
    if not (modelled and modelled.at and wrong.at):
        return bool(modelled and not modelled.at and not wrong.at)
    return modelled.at.path == wrong.at.path and same(
        modelled.actual, wrong.actual, wrong.tolerance
    )
