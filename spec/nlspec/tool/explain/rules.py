"""The text of `nlspec show`: rules, with their worked cases and laws."""

from textwrap import indent

from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import describe
from nlspec.tool.core.checks import Check
from nlspec.tool.core.display import abridge, grid, show, wrapped
from nlspec.tool.core.pages import Rule, cases, pages, rules

from .calls import call_text

FOOTER = "To see all the cases of a rule, run `nlspec show RULE` or `nlspec cases --only RULE`."


def index_text() -> str:
    notes = [[note, page.title] for note, page in pages().items()]
    operations = [[each.signature, each.purpose] for each in OPERATIONS.values()]
    return grid(["note", "title"], notes) + "\n\n" + grid(["operation", "purpose"], operations)


def rules_text(name: str, checks: list[Check]) -> str:
    """Write out the rules of the checks that a name selects. One rule alone gets all its cases."""
    own = list(dict.fromkeys(check.rule for check in checks))
    blocks = [rule_text(rules()[rule], checks, every_case=len(own) == 1) for rule in own]
    if name.upper() in pages():
        blocks.insert(0, f"{name.upper()}: {pages()[name.upper()].title}")
    if operation := OPERATIONS.get(name.lower()):
        heading = f"{operation.signature} -> {describe(operation.answer)}\n{operation.purpose}"
        blocks.insert(0, heading)
        if bases := rules_built_on(own):
            blocks.append("It also builds on these rules:")
            blocks += [f"{base.id}\n{wrapped(base.sentence)}" for base in bases]
    return "\n\n".join([*blocks, FOOTER])


def rules_built_on(own: list[str]) -> list[Rule]:
    """List the other rules that some rules build on, directly or indirectly."""
    reached = list(own)
    for rule in reached:
        reached += [base for base in rules()[rule].builds_on if base not in reached]
    return [rule for rule in rules().values() if rule.id in reached and rule.id not in own]


def rule_text(rule: Rule, checks: list[Check], every_case: bool) -> str:
    example = next((case for case in cases() if case.rule == rule.id), None)
    own = [check for check in checks if check.rule == rule.id]
    own_cases = [check for check in own if check.kind == "case"]
    parts = []
    for case in own_cases if every_case else own_cases[:1]:
        if case == example:
            parts += [wrapped(rule.lead_in), case_text(case), wrapped(rule.lesson)]
        else:
            parts.append(case_text(case))
    if any(case.strict for case in own_cases):
        parts.append("Rejecting invalid input is optional. Only `nlspec check --strict` tests it.")
    parts += [wrapped(f"Law ({law.name}): {law.remark}") for law in own if law.kind == "law"]
    return "\n".join([rule.id, wrapped(rule.sentence), *(indent(part, "  ") for part in parts)])


def case_text(case: Check) -> str:
    lines = [f"# {case.name}: {case.remark}" if case.remark else f"# {case.name}"]
    for call in case.calls:
        lines += [call_text(call.request), f"  gives {show(abridge(call.expected))}"]
    return "\n".join(lines)
