"""Which rule a generated failure breaks. Its check's own rule only says which part was asked."""

import re
from itertools import islice
from typing import Any

from nlspec.mistakes import MISTAKES
from nlspec.tool.inputs.axes import MIXED
from nlspec.tool.model.checks import Call, Effort, WrongReply, judge
from nlspec.tool.model.mistakes import Mistake, Stateful
from nlspec.tool.model.operations import OPERATIONS, Part
from nlspec.tool.readers.pages import cases, home_rule
from nlspec.tool.targets.altered import AlteredReference

from .reduction import Reduction
from .trials import call_for


def worked_calls(part: Part) -> list[tuple[str, Call]]:
    """Each with its rule."""
    calls = [(case.rule, call) for case in cases() if not case.strict for call in case.calls]
    return [(rule, call) for rule, call in calls if call.request.part == part]


def rule_of_state(part: Part) -> str:
    """The rule of a known mistake that keeps state in this part, if there is one."""
    own = {rule for rule, _ in worked_calls(part)}
    stateful = [m.rule for m in MISTAKES if isinstance(m.by, Stateful) and m.rule in own]
    return stateful[0] if stateful else home_rule(part)


def blamed_rule(reduction: Reduction) -> str:
    part = reduction.wrong.call.request.part
    possible = rules_about_the_wrong_key(reduction.wrong)
    if rule := rule_of_the_nearest_mistake(reduction, possible):
        return rule
    spelling_rule = OPERATIONS[part.operation].spelling_rule
    if reduction.by_spelling and spelling_rule in possible:
        return spelling_rule
    return home_rule(part) if home_rule(part) in possible else possible[0]


def rules_about_the_wrong_key(wrong: WrongReply) -> list[str]:
    """If a note's `summary` is wrong, say, those rules whose cases judge a `summary`."""
    calls = worked_calls(wrong.call.request.part)
    keys = re.findall(r"\.(\w+)", wrong.at.path) if wrong.at else []
    judging = [rule for rule, call in calls if keys and has_key(call.expected, keys[-1])]
    return list(dict.fromkeys(judging or [rule for rule, _ in calls]))


def has_key(value: Any, key: str) -> bool:
    if isinstance(value, dict):
        return key in value or any(has_key(item, key) for item in value.values())
    return isinstance(value, list) and any(has_key(item, key) for item in value[:1])


def rule_of_the_nearest_mistake(reduction: Reduction, possible: list[str]) -> str | None:
    """A mistake that fails this input, and few others, shows what the input is about."""

    def fails(mistake: Mistake, call: Call) -> bool:
        return judge(call, AlteredReference(mistake).ask(call.request)) is not None

    witness = reduction.wrong.call
    nearby = reduction.right_nearby if reduction.by_spelling else []
    alike = [
        mistake
        for mistake in MISTAKES
        if mistake.rule in possible
        and fails(mistake, witness)
        and not any(fails(mistake, call) for call in nearby)
    ]
    small = [call for _, call in worked_calls(witness.request.part) if len(str(call)) < 3000]
    failed = {mistake: sum(fails(mistake, call) for call in small) for mistake in alike}
    plain = [
        call_for(request) for request in islice(MIXED.requests(witness.request.part, Effort()), 20)
    ]
    narrow = [
        mistake
        for mistake in alike
        if failed[mistake] <= max(len(small) // 6, 3)
        and sum(fails(mistake, call) for call in plain if call) <= len(plain) // 2
    ]
    return min(narrow, key=lambda mistake: failed[mistake]).rule if narrow else None
