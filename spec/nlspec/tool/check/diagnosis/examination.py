"""Asking the target again about the likely causes in one operation."""

from contextlib import suppress
from dataclasses import replace

from nlspec.tool.check.results import Result
from nlspec.tool.core.display import abridge, shorten, show
from nlspec.tool.core.mistakes import Stateful
from nlspec.tool.core.operations import Variant
from nlspec.tool.core.requests import GivenUp

from .blame import as_rule_of, blamed_rule, rule_of_state
from .causes import BrokenRule
from .determinism import DETERMINISTIC, determinism, rests_on_a_tie, wrong_on_a_plain_tie
from .evidence import Evidence, Flood
from .findings import Inquiry, shown_under
from .hints import Hint, hints_at_state
from .inheritance import Inheritance, Lender
from .naming import UNKNOWN, Explanation, Mistakes, explain
from .reduction import Reduction, other_examples, reduced

UNTESTED_TIE = Hint(
    "This call has a tie. Whether the hash order of a set decides it could not be tested, since "
    "that takes fresh processes: give the target as a module that loads from its file."
)


def inquire(
    broken: list[BrokenRule],
    causes: list[BrokenRule],
    results: list[Result],
    cases: list[Result],
    named: Mistakes,
    lender: Lender,
) -> list[Inquiry]:
    """Try to name the mistake behind each cause, and run experiments on it.

    `results` are those among which the causes are, and `cases` those of all worked cases. Causes go
    in order, so that each can draw on the mistakes that were `named` before it.
    """
    inquiries = []
    broken_rules = {x.check.rule for x in cases if x.wrong} | {each.rule for each in broken}
    passing = {x.check.operation for x in [*cases, *results] if x.status == "pass"}
    for primary in primaries(broken, causes):
        hangs = any(each.wrong.timed_out for each in broken if each.variant == primary.variant)
        crashes = primary.wrong.reply_kind == "broken" and primary.check.operation not in passing
        if hangs or crashes:
            continue
        explanation = UNKNOWN
        with suppress(GivenUp, Flood):
            evidence = Evidence(lender.trials.target, primary, results)
            borrowed = lender.lent(lender.below(primary.check.operation))
            explanation = explain(evidence, broken_rules, named, borrowed)
        named += explanation.mistakes
        inquiry = Inquiry(primary, primary.rule, primary.wrong, explanation)
        is_own = primary in causes and explanation.reason != "earlier faults"
        if is_own and primary.inheritance.lower:  # a smaller input might show only the lower fault
            inquiry = replace(inquiry, hints=(mixed_hint(primary.inheritance),))
        elif is_own and not primary.check.strict:
            inquiry = experiment(primary, explanation, lender, results)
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
    """Pick the broken rule to start from, for each variant that is worth asking again.

    One whose failed cases all follow from other operations may show a mistake in its other answers.
    """
    chosen: dict[Variant, BrokenRule] = {}
    for each in [*causes, *(x for x in broken if x.is_worked_case)]:
        chosen.setdefault(each.variant, each)
    return [each for each in broken if each in chosen.values()]


def mixed_hint(inheritance: Inheritance) -> str:
    """Say that wrong lower operations spoil a reply, but do not account for it."""
    names = " and ".join(each.call.request.operation for each in inheritance.lower)
    hint = f"It is also wrong in {names}, but that does not explain this reply."
    if at := inheritance.rest:
        theirs, ours = (shorten(show(abridge(x)), 80) for x in (at.actual, at.expected))
        hint += f" At {at.where} it has {theirs}, where the reference on its {names} has {ours}."
    return hint


def experiment(
    primary: BrokenRule, explanation: Explanation, lender: Lender, results: list[Result]
) -> Inquiry:
    """Test a failure for determinism, reduce its input, and choose the rule that it breaks.

    A named mistake without state has given hundreds of the target's answers, so it needs no such
    test.
    """
    mistakes, target = explanation.mistakes, lender.trials.target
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
        if verdict.hash_seeds and reduction.wrong.call != primary.wrong.call:
            seeds = determinism(reduction.wrong, (), target).hash_seeds  # of the call that is shown
            verdict = replace(verdict, hash_seeds=seeds)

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
        alike = [x for x in alike if is_plain or x is not primary.wrong]
        others = other_examples(reduction.wrong, alike, target)
        others = [each for each in others if not lender.inheritance(each).lower]

    hints = reduction.hints
    if verdict.after:
        hints = list(hints_at_state(primary.wrong, verdict.after[-1]))
    elif not target.can_restart and not mistakes and rests_on_a_tie(reduction.wrong):
        hints = [UNTESTED_TIE, *(hint for hint in hints if not hint.is_of_spelling)]
    texts = tuple(hint.text for hint in hints)
    return Inquiry(primary, rule, reduction.wrong, explanation, verdict, texts, tuple(others))
