"""Choosing the rule that a generated failure breaks.

Its check's own rule only says what was asked.
"""

from dataclasses import asdict
from itertools import islice
from typing import Any

from nlref.values import NONE
from nlspec.contract.compare import NOTHING
from nlspec.contract.mistakes import Mistake, Stateful
from nlspec.contract.operations import OPERATIONS, Request, Variant
from nlspec.inputs import Profile
from nlspec.inputs.families import MIXED
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.altered import AlteredReference
from nlspec.tool.check.calculation import calculation
from nlspec.tool.check.calculation.learning import LEVEL_RATE_RULES
from nlspec.tool.core.checks import Call, WrongReply, judge
from nlspec.tool.core.fictions import published
from nlspec.tool.core.pages import cases, main_rule, rules

from .dimensions import plain_name, renamed, spellings_of
from .findings import Finding
from .trials import Trials, call_for, size_in_requests


def worked_calls(variant: Variant) -> list[tuple[str, Call]]:
    """List the worked cases' calls to a variant, each with its rule."""
    calls = [(case.rule, call) for case in cases() if not case.strict for call in case.calls]
    return [(rule, call) for rule, call in calls if call.request.variant == variant]


def rule_of_state(variant: Variant) -> str:
    """Return the rule to blame for keeping state: a known mistake's, or else the main rule."""
    own = {rule for rule, _ in worked_calls(variant)}
    stateful = [m.rule for m in MISTAKES if isinstance(m.by, Stateful) and m.rule in own]
    return stateful[0] if stateful else main_rule(variant)


def blamed_rule(finding: Finding, has_a_limit: bool, trials: Trials) -> str:
    """Choose a rule by the answer's size, a rate on its threshold, a like mistake, or a spelling.

    Failing those, the main rule. `has_a_limit` says that the input's size decides the fault.
    """
    wrong, variant = finding.wrong, finding.broken.variant
    operation = OPERATIONS[variant.operation]
    if operation.size_rule and has_the_wrong_size(wrong):
        return operation.size_rule
    possible = rules_about_the_wrong_key(wrong)
    respelt = []
    if not has_a_limit:
        if rule := rule_of_a_level_rate(wrong):
            return rule
        if finding.determinism == "deterministic":
            respelt = right_under_other_names(wrong.call.request, trials)
    if rule := rule_of_the_nearest_mistake(wrong, respelt, possible, trials):
        return rule
    if respelt and operation.spelling_rule in possible:
        return operation.spelling_rule
    return main_rule(variant) if main_rule(variant) in possible else possible[0]


def rule_of_a_level_rate(wrong: WrongReply) -> str | None:
    """Return the rule on thresholds, if the part that is wrong rests on a rate that equals one."""
    steps = calculation(wrong.call.request, wrong.at.path) if wrong.at else []
    return next((step.rule for step in steps if step.rule in LEVEL_RATE_RULES.values()), None)


def right_under_other_names(request: Request, trials: Trials) -> list[Call]:
    """Give every string a new, plain name, in two orders. Return those calls if both are right."""
    spellings = [x for x in spellings_of(request) if x != NONE or "tokens" in request.arguments]
    stems = [f"q{number:04}" for number in range(len(spellings))]
    calls = []
    for order in (stems, stems[::-1]):
        names = {text: plain_name(text, stem) for text, stem in zip(spellings, order, strict=True)}
        call = call_for(renamed(request, names))
        if not (call and trials.is_right_when_restarted(call)):
            return []
        calls.append(call)
    return calls


def has_the_wrong_size(wrong: WrongReply) -> bool:
    """Tell whether one of the answer's own lists ends too early or too late."""
    at = wrong.at
    if at is None or [type(step) for step in at.path] != [str, int]:
        return False
    return NOTHING in (at.expected, at.actual)


def as_rule_of(variant: Variant, rule: str) -> str:
    """Return a variant's own rule that builds on this one, as NL71.above on NL63.above, or else
    this one.
    """
    own = dict.fromkeys(name for name, _ in worked_calls(variant))
    if rule in own:
        return rule
    return next((name for name in own if rule in rules()[name].builds_on), rule)


def rules_about_the_wrong_key(wrong: WrongReply) -> list[str]:
    """List the rules whose cases judge the key that is wrong, such as a note's `summary`."""
    calls = worked_calls(wrong.call.request.variant)
    keys = [step for step in wrong.at.path if isinstance(step, str)] if wrong.at else []
    judging = [rule for rule, call in calls if keys and has_key(call.expected, keys[-1])]
    return list(dict.fromkeys(judging or [rule for rule, _ in calls]))


def has_key(value: Any, key: str) -> bool:
    """Tell whether a key stands anywhere in a value."""
    if isinstance(value, dict):
        return key in value or any(has_key(item, key) for item in value.values())
    return isinstance(value, list) and any(has_key(item, key) for item in value[:1])


def rule_of_the_nearest_mistake(
    wrong: WrongReply, right: list[Call], possible: list[str], trials: Trials
) -> str | None:
    """Return the rule of a known mistake that fails this call and few others, if there is one.

    It must not fail the calls near it that the target gets `right`.
    """

    def failure(mistake: Mistake, call: Call) -> WrongReply | None:
        if not trials.spend(size_in_requests(call.request)):
            return None
        return judge(call, AlteredReference(mistake).ask(call.request))

    def failures(mistake: Mistake, calls: list[Call]) -> int:
        return sum(failure(mistake, call) is not None for call in calls)

    def fails_alike(mistake: Mistake) -> bool:
        """On a whole corpus nearly any mistake fails, so there it must fail at the same place."""
        own = failure(mistake, wrong.call)
        return own is not None and (own.at == wrong.at or not is_published)

    trials.begin_search()
    variant = wrong.call.request.variant
    is_published = wrong.call.request.arguments.get("fiction") == asdict(published())
    suspects = [mistake for mistake in MISTAKES if mistake.rule in possible]
    alike = [each for each in suspects if fails_alike(each) and not failures(each, right)]
    small = [call for _, call in worked_calls(variant) if size_in_requests(call.request) == 1]
    failed = {mistake: failures(mistake, small) for mistake in alike}
    plain = [x for x in map(call_for, islice(MIXED.requests(variant, Profile()), 20)) if x]
    for mistake in sorted(alike, key=lambda each: failed[each]):
        is_rare = failed[mistake] <= max(len(small) // 6, 3)
        if is_rare and failures(mistake, plain) <= len(plain) // 2 and not trials.is_spent:
            return mistake.rule
    return None
