"""Asking the target again about the likely causes in one operation."""

from contextlib import suppress
from dataclasses import replace

from nlspec.contract.mistakes import Mistake, Stateful
from nlspec.contract.operations import Variant
from nlspec.tool.check.results import Result
from nlspec.tool.check.targets.program import Program
from nlspec.tool.core.targets import GivenUp, Target

from . import hints
from .blame import as_rule_of, blamed_rule, rule_of_state
from .determinism import rests_on_a_tie, with_determinism
from .findings import BrokenRule, Finding
from .form_hints import form_hint, precision_hint, reading_hint
from .inheritance import Lender
from .naming import Evidence, Flood, Mistakes, fitting_mistakes
from .reduction import other_examples, reduced
from .trials import Trials


def inquire(
    findings: list[Finding],
    results: list[Result],
    cases: list[Result],
    named: Mistakes,
    lender: Lender,
) -> list[Finding]:
    """Try to name the mistake behind each variant's first cause, and run experiments on it.

    `results` are those behind the findings, and `cases` those of all worked cases. Causes go in
    order, so that each can draw on the mistakes that were `named` before it.
    """
    broken = [finding.broken for finding in findings]
    by_broken = dict(zip(broken, findings, strict=True))
    broken_rules = {x.check.rule for x in cases if x.wrong} | {each.rule for each in broken}
    passing = {x.check.operation for x in [*cases, *results] if x.status == "pass"}
    target = lender.trials.target
    for first in primaries(findings):
        primary, trials = first.broken, Trials(target)
        never_answers = primary.check.operation not in passing
        hangs = any(each.wrong.timed_out for each in broken if each.variant == primary.variant)
        if hangs or (never_answers and primary.wrong.reply_kind == "broken"):
            continue

        fits, answers = [], None
        with suppress(GivenUp, Flood):
            evidence = Evidence(trials, primary, results)
            answers = evidence.fixed
            fits = fitting_mistakes(first, evidence, named, lender.lent_to(primary.check.operation))
        finding = the_one_fit(fits, broken_rules) or first
        named += finding.mistakes

        if finding.cause and primary.inheritance.lower:  # a smaller input might show only that
            finding = finding.with_hints(hints.mixed_fault(primary.inheritance))
        elif finding.cause and not primary.check.strict:
            suspected = [mistake for fit in fits for mistake in fit.mistakes]
            finding = experimented(finding, suspected, results, trials, lender)
        if answers is not None and not finding.mistakes:
            finding = finding.with_hints(precision_hint(primary.wrong, answers))
        if never_answers and isinstance(target, Program) and not target.file:
            finding = finding.with_hints(hints.unmatched_parameters(primary.wrong))

        # Each mistake is shown under its own rule, which makes that one a cause.
        by_broken[primary] = replace(
            finding, mistakes=(), cause=finding.cause and not finding.mistakes
        )
        for mistake in finding.mistakes:
            home = shown_under(mistake, primary, broken)
            by_broken[home] = with_mistake(by_broken[home], mistake)
    return list(by_broken.values())


def primaries(findings: list[Finding]) -> list[Finding]:
    """Pick the finding to start from, for each variant that is worth asking again.

    One whose failed cases all follow from other operations may show a mistake in its other answers.
    """
    chosen: dict[Variant, Finding] = {}
    for each in sorted(findings, key=lambda finding: not finding.cause):
        if each.cause or each.broken.is_worked_case:
            chosen.setdefault(each.broken.variant, each)
    return [each for each in findings if each in chosen.values()]


def the_one_fit(fits: list[Finding], broken_rules: set[str]) -> Finding | None:
    """Return the only fit, or of several the only one whose own rules are broken."""
    if len(fits) > 1:
        fits = [fit for fit in fits if all(x.rule in broken_rules for x in fit.mistakes)]
    return fits[0] if len(fits) == 1 else None


def shown_under(mistake: Mistake, primary: BrokenRule, broken: list[BrokenRule]) -> BrokenRule:
    """Return where to show a mistake: under its own rule if that is broken, or else the primary."""
    for each in broken:
        if each.is_worked_case and (each.variant, each.rule) == (primary.variant, mistake.rule):
            return each
    return primary


def with_mistake(finding: Finding, mistake: Mistake) -> Finding:
    """Add a mistake to a finding. Its rule becomes the first mistake's, unless its own is one's."""
    mistakes, broken = (*finding.mistakes, mistake), finding.broken
    rules = [as_rule_of(broken.variant, each.rule) for each in mistakes]
    rule = broken.rule if broken.rule in rules else rules[0]
    return replace(finding, mistakes=mistakes, cause=True, rule=rule)


def experimented(
    finding: Finding,
    suspected: list[Mistake],
    results: list[Result],
    trials: Trials,
    lender: Lender,
) -> Finding:
    """Test a failure for determinism, reduce its input, and choose the rule that it breaks.

    `suspected` are the known mistakes that give its answers, even if none could be named.
    """
    primary, mistakes = finding.broken, finding.mistakes
    # A named mistake without state has given hundreds of the target's answers, so none varies.
    is_explained = bool(mistakes) and not any(isinstance(m.by, Stateful) for m in mistakes)
    if trials.target.can_restart and not is_explained:
        finding = with_determinism(finding, trials)

    limit = None
    is_plain = primary.is_worked_case and not primary.is_large
    if finding.determinism == "deterministic":
        alike = [result.wrong for result in results if result.wrong and not result.check.strict]
        alike = [wrong for wrong in alike if wrong.call.request.variant == primary.variant]
        may_shrink = not (is_plain or primary.is_beside_known)  # or it might become the known one
        if may_shrink:
            finding = replace(finding, wrong=reduced(primary.wrong, trials))
        if not mistakes and finding.wrong.at and not primary.is_beside_known:
            rest = [x for x in alike if x.at and (is_plain or x is not primary.wrong)]
            others = other_examples(finding.wrong, rest, trials)
            others = [each for each in others if not lender.inheritance(each).lower]
            finding = replace(finding, others=tuple(others))
        with trials.restarted():
            if may_shrink:
                limit = hints.size_limit(finding.wrong, [*alike, *finding.others], trials)
            finding = finding.with_hints(limit)
            if not (mistakes or limit):
                finding = finding.with_hints(hints.other_notes(finding.wrong, trials))
            if not mistakes:
                finding = finding.with_hints(hints.changed_argument(finding.wrong, trials))
    is_untested = finding.wrong.at and not (trials.target.can_restart or mistakes)
    if is_untested and rests_on_a_tie(finding.wrong.call):
        finding = finding.with_hints(hints.UNTESTED_TIE)

    if primary.is_worked_case or primary.check.kind == "law":
        return finding
    if finding.determinism == "keeps state":
        return replace(finding, rule=rule_of_state(primary.variant))
    if mistakes or len({mistake.rule for mistake in suspected}) == 1:
        return replace(finding, rule=as_rule_of(primary.variant, [*mistakes, *suspected][0].rule))
    return replace(finding, rule=blamed_rule(finding, bool(limit), trials))


def with_form_hints(finding: Finding, target: Target) -> Finding:
    """Add the hints that need no experiment, unless a mistake was named."""
    if finding.mistakes:
        return finding
    reads_for_itself = isinstance(target, Program) and not target.file
    reading = reading_hint(finding.wrong) if reads_for_itself else None
    return finding.with_hints(form_hint(finding.wrong), reading)
