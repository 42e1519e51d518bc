"""Choosing the rule that a generated failure breaks.

Its check's own rule only says what was asked.
"""

from dataclasses import asdict
from itertools import islice
from typing import Any

from nlspec.mistakes import MISTAKES
from nlspec.tool.check.inputs.axes import MIXED
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.check.working import working
from nlspec.tool.core.checks import Call, Profile, WrongReply, judge
from nlspec.tool.core.compare import NOTHING
from nlspec.tool.core.fictions import published
from nlspec.tool.core.mistakes import Mistake, Stateful
from nlspec.tool.core.operations import OPERATIONS, Variant
from nlspec.tool.core.pages import cases, main_rule, rules

from .reduction import Reduction
from .trials import call_for


def worked_calls(variant: Variant) -> list[tuple[str, Call]]:
    """List the worked cases' calls to a variant, each with its rule."""
    calls = [(case.rule, call) for case in cases() if not case.strict for call in case.calls]
    return [(rule, call) for rule, call in calls if call.request.variant == variant]


def rule_of_state(variant: Variant) -> str:
    """Return the rule to blame for keeping state: a known mistake's, or else the main rule."""
    own = {rule for rule, _ in worked_calls(variant)}
    stateful = [m.rule for m in MISTAKES if isinstance(m.by, Stateful) and m.rule in own]
    return stateful[0] if stateful else main_rule(variant)


def blamed_rule(reduction: Reduction) -> str:
    """Choose a rule by the answer's size, a rate on its threshold, a like mistake, or a spelling.

    Failing those, the main rule.
    """
    variant = reduction.wrong.call.request.variant
    size_rule = OPERATIONS[variant.operation].size_rule
    if size_rule and has_the_wrong_size(reduction.wrong):
        return size_rule
    possible = rules_about_the_wrong_key(reduction.wrong)
    if rule := rule_of_a_level_rate(reduction):
        return rule
    if rule := rule_of_the_nearest_mistake(reduction, possible):
        return rule
    spelling_rule = OPERATIONS[variant.operation].spelling_rule
    if any(hint.is_of_spelling for hint in reduction.hints) and spelling_rule in possible:
        return spelling_rule
    return main_rule(variant) if main_rule(variant) in possible else possible[0]


def rule_of_a_level_rate(reduction: Reduction) -> str | None:
    """Return the rule on thresholds, if the part that is wrong rests on a rate that equals one."""
    wrong = reduction.wrong
    if wrong.at is None or reduction.hints:
        return None
    rules_used = [step.rule for step in working(wrong.call.request, wrong.at.path)]
    return next((rule for rule in rules_used if rule.endswith(".above")), None)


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


def rule_of_the_nearest_mistake(reduction: Reduction, possible: list[str]) -> str | None:
    """Return the rule of a known mistake that fails this input and few others, if there is one."""

    def fails(mistake: Mistake, call: Call) -> bool:
        return judge(call, AlteredReference(mistake).ask(call.request)) is not None

    def fails_alike(mistake: Mistake) -> bool:
        """On a whole corpus nearly any mistake fails, so there it must fail at the same place."""
        wrong = judge(witness, AlteredReference(mistake).ask(witness.request))
        return wrong is not None and (wrong.at == reduction.wrong.at or not is_published)

    witness = reduction.wrong.call
    is_published = witness.request.arguments.get("fiction") == asdict(published())
    nearby = [call for hint in reduction.hints if hint.is_of_spelling for call in hint.right]
    alike = [
        mistake
        for mistake in MISTAKES
        if mistake.rule in possible
        and fails_alike(mistake)
        and not any(fails(mistake, call) for call in nearby)
    ]
    small = [call for _, call in worked_calls(witness.request.variant) if len(str(call)) < 3000]
    failed = {mistake: sum(fails(mistake, call) for call in small) for mistake in alike}
    plain = [
        call_for(request)
        for request in islice(MIXED.requests(witness.request.variant, Profile()), 20)
    ]
    narrow = [
        mistake
        for mistake in alike
        if failed[mistake] <= max(len(small) // 6, 3)
        and sum(fails(mistake, call) for call in plain if call) <= len(plain) // 2
    ]
    return min(narrow, key=lambda mistake: failed[mistake]).rule if narrow else None
