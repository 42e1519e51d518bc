"""The stages of a diagnosis, one after another."""

from contextlib import suppress
from dataclasses import replace

from nlspec.tool.check.results import Result
from nlspec.tool.core.mistakes import Stateful
from nlspec.tool.core.requests import GivenUp, Target

from .blame import as_rule_of, blamed_rule, rule_of_state
from .causes import BrokenRule, broken_rules, likely_causes
from .determinism import DETERMINISTIC, determinism, wrong_on_a_plain_tie
from .evidence import Evidence, Flood
from .findings import Finding, Inquiry, conclude, shown_under
from .hints import hints_at_state
from .inheritance import inherited_failures
from .naming import UNKNOWN, Explanation, Mistakes, explain
from .reduction import Reduction, other_examples, reduced
from .transport import TransportFault, transport_faults

MOST_EXPERIMENTS = 4  # causes that are looked into further, since each takes a second or so


def diagnose(results: list[Result], target: Target, inquiring: bool = True) -> list[Finding]:
    """Turn the failed checks into findings.

    It asks the target again, and leaves no process running.
    """
    try:
        return findings_of(results, target, inquiring)
    finally:
        target.reset()


def findings_of(results: list[Result], target: Target, inquiring: bool) -> list[Finding]:
    """Run the stages. Without `inquiring`, no mistake is named and no input is reduced."""
    findings = []
    for fault in transport_faults(results, target):
        explained = [result for result in results if result.check.id in fault.checks]
        results = [result for result in results if result.check.id not in fault.checks]
        findings += [transport_finding(fault, explained)] if explained else []
    broken = broken_rules(results, inherited_failures(results, target))
    causes = likely_causes(broken)
    inquiries = inquire(broken, causes, results, target) if inquiring else []
    return findings + conclude(broken, causes, inquiries)


def transport_finding(fault: TransportFault, explained: list[Result]) -> Finding:
    """Make one finding of all the failures that a fault of reading requests explains."""
    first = min(explained, key=lambda result: fault.checks.index(result.check.id))
    [broken] = broken_rules([first], set())
    broken = replace(broken, failed=tuple(result.check.id for result in explained))
    return Finding(broken, True, broken.rule, broken.wrong, hints=(fault.hint,))


def inquire(
    broken: list[BrokenRule], causes: list[BrokenRule], results: list[Result], target: Target
) -> list[Inquiry]:
    """Try to name each failing variant's mistake, and run experiments on the likely causes.

    Variants go in order, so that each can draw on the mistakes that were named before it.
    """
    inquiries = []
    named: Mistakes = ()
    experiments = 0
    for primary in primaries(broken, causes):
        explanation = UNKNOWN
        with suppress(GivenUp, Flood):
            explanation = explain(
                Evidence(target, primary, results), primary in causes, broken, named
            )
        named += explanation.mistakes
        inquiry = Inquiry(primary, primary.rule, primary.wrong, explanation)
        if (
            is_worth_an_experiment(primary, explanation, results)
            and primary in causes
            and experiments < MOST_EXPERIMENTS
        ):
            experiments += 1
            inquiry = experiment(primary, explanation, target, results)
        shown_here = [
            as_rule_of(primary.variant, mistake.rule)
            for mistake in explanation.mistakes
            if shown_under(mistake, primary, broken) is primary
        ]
        if shown_here:
            inquiry = replace(
                inquiry, rule=primary.rule if primary.rule in shown_here else shown_here[0]
            )
        inquiries.append(inquiry)
    return inquiries


def primaries(broken: list[BrokenRule], causes: list[BrokenRule]) -> list[BrokenRule]:
    """Pick the broken rule to start from, for each variant that is worth asking again."""
    found = []
    for variant in dict.fromkeys(each.variant for each in broken):
        own = [each for each in broken if each.variant == variant]
        primary = next((each for each in own if each in causes), own[0])
        hangs = any(each.wrong.timed_out for each in own)
        if not hangs and (primary in causes or primary.is_worked_case):
            found.append(primary)
    return found


def is_worth_an_experiment(
    primary: BrokenRule, explanation: Explanation, results: list[Result]
) -> bool:
    """Tell whether to experiment: not on a refusal, a consequence, or an operation that only
    crashes.
    """
    passes = any(
        r.status == "pass" and r.check.operation == primary.check.operation for r in results
    )
    is_hopeless = primary.wrong.reply_kind == "broken" and not passes
    return not (primary.check.strict or explanation.reason == "earlier faults" or is_hopeless)


def experiment(
    primary: BrokenRule, explanation: Explanation, target: Target, results: list[Result]
) -> Inquiry:
    """Test a failure for determinism, reduce its input, and choose the rule that it breaks.

    A named mistake without state has given hundreds of the target's answers, so it needs no such
    test.
    """
    mistakes = explanation.mistakes
    is_explained = bool(mistakes) and not any(isinstance(m.by, Stateful) for m in mistakes)
    verdict = DETERMINISTIC
    if target.can_restart and not is_explained:
        verdict = determinism(primary.wrong, primary.history, target)

    reduction = Reduction(primary.wrong)
    is_plain = primary.is_worked_case and not primary.is_large
    if verdict.outcome == "deterministic" and not (is_plain and mistakes):
        reduction = reduced(primary.wrong, target, shrinking=not is_plain)
    elif verdict.outcome == "varies" and not primary.is_worked_case:
        reduction = Reduction(wrong_on_a_plain_tie(primary.variant, target) or primary.wrong)

    if primary.is_worked_case or primary.check.kind == "law":
        rule = primary.rule
    elif verdict.outcome == "keeps state":
        rule = rule_of_state(primary.variant)
    elif explanation.rule or mistakes:
        rule = as_rule_of(primary.variant, explanation.rule or mistakes[0].rule)
    else:
        rule = blamed_rule(reduction)
    others = []
    if verdict.outcome == "deterministic" and not mistakes and reduction.wrong.at:
        wrongs = [result.wrong for result in results if result.wrong and not result.check.strict]
        alike = [x for x in wrongs if x.call.request.variant == primary.variant and x.at]
        others = other_examples(
            reduction.wrong,
            alike if is_plain else [x for x in alike if x is not primary.wrong],
            target,
        )
    of_state = hints_at_state(primary.wrong, verdict.after[-1]) if verdict.after else []
    hints = tuple(hint.text for hint in [*reduction.hints, *of_state])
    return Inquiry(primary, rule, reduction.wrong, explanation, verdict, hints, tuple(others))
