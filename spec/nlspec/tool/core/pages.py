"""A note's page, read into its title, its rules and their cases."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from .checks import Check
from .errors import UserError
from .files import read_text
from .folders import NOTATION, NOTES
from .notation import calls
from .operations import OPERATIONS, Variant

NOTE_ID = r"NL\d+"
RULE_ID = rf"{NOTE_ID}\.[a-z0-9-]+"
PROSE = r"(?:(?!##+ |```|<!--).*\n)*"  # lines up to the next heading, block or comment
EXAMPLE = rf"### Example\n(?P<lead_in>{PROSE})```(?:.*\n)+?```\n(?P<lesson>{PROSE})"
RULE_OR_BLOCK = re.compile(
    rf"^## (?P<rule>.*)\n(?P<statement>{PROSE})(?={EXAMPLE}|)"
    r"|^```(?P<info>.*)\n(?P<source>(?:.*\n)*?)```$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Rule:
    id: str
    sentence: str
    builds_on: tuple[str, ...]  # the rules that it takes for granted
    lead_in: str  # the words before its example, which is its first case
    lesson: str  # the words after it, which say what it showed


@dataclass(frozen=True)
class Page:
    path: Path
    title: str
    rules: list[Rule]
    cases: list[Check]


def note_of(rule_or_check: str) -> str:
    return rule_or_check.partition(".")[0]


def read_page(path: Path) -> Page:
    text = read_text(path) + "\n"
    heading = re.match(rf"# {path.stem}: (.+)", text)
    if not heading:
        raise UserError(f"{path}:1: a page opens with its title, as in `# {path.stem}: A title`.")
    page = Page(path, heading[1], [], [])
    for found in RULE_OR_BLOCK.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        try:
            if found["rule"] is not None:
                page.rules.append(read_rule(path.stem, found))
            elif page.rules:
                page.cases.append(read_case(page.rules[-1].id, found, line))
            else:
                raise ValueError("a case must stand under a rule")
        except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(f"{path}:{line}: {error!r}. {NOTATION} has the notation.") from None
    if not page.rules:
        raise UserError(f"{path} has no rule. Add one under `## {path.stem}.short-name`.")
    return page


def read_rule(note: str, found: re.Match[str]) -> Rule:
    rule_id = found["rule"].strip()
    if not re.fullmatch(RULE_ID, rule_id) or note_of(rule_id) != note:
        raise ValueError(f"a rule's heading is its id, such as {note}.short-name")
    sentence, _, builds_on = " ".join(found["statement"].split()).partition(" Builds on ")
    lead_in = " ".join((found["lead_in"] or "").split())
    lesson = " ".join((found["lesson"] or "").split())
    return Rule(rule_id, sentence, tuple(re.findall(RULE_ID, builds_on)), lead_in, lesson)


def read_case(rule_id: str, found: re.Match[str], line: int) -> Check:
    if not re.fullmatch(r"case [a-z0-9-]+", found["info"]):
        raise ValueError("a block under a rule opens with ```case short-name")
    name = found["info"].removeprefix("case ")
    remark = " ".join(re.findall(r"^# (.*)", found["source"], re.MULTILINE))
    return Check.of_calls(rule_id, name, "case", calls(found["source"]), remark, line)


@cache
def pages() -> dict[str, Page]:
    """Every page in notes/, by its note's id, in the order of the numbers."""
    paths = list(NOTES.glob("[!.]*.md"))
    for path in paths:
        if not re.fullmatch(NOTE_ID, path.stem):
            raise UserError(f"{path} is not named as a note's page is, such as NL60.md. Rename it.")
    paths.sort(key=lambda path: int(path.stem.removeprefix("NL")))
    return {path.stem: read_page(path) for path in paths}


@cache
def rules() -> dict[str, Rule]:
    """In page order, except that a rule follows those that it builds on."""
    listed = {rule.id: rule for page in pages().values() for rule in page.rules}
    ordered: dict[str, Rule] = {}

    def add(name: str, path: tuple[str, ...]) -> None:
        if name not in listed or name in path:
            raise UserError(
                f"{path[-1]} builds on {name}, which is no rule or builds on it in turn"
            )
        for base in listed[name].builds_on:
            add(base, (*path, name))
        ordered.setdefault(name, listed[name])

    for name in listed:
        add(name, ())
    return ordered


def cases() -> list[Check]:
    return [case for page in pages().values() for case in page.cases]


def rules_of(operation: str) -> list[Rule]:
    """The rules that have a case for an operation, in page order."""
    wanted = dict.fromkeys(case.rule for case in cases() if case.operation == operation)
    return [rules()[name] for name in wanted]


@cache
def main_rule(variant: Variant) -> str:
    """The rule under which the whole of a part is checked.

    For a procedure or a system, that is the first rule whose sentence quotes its name.
    """
    operation = OPERATIONS[variant.operation]
    if not variant.choice:
        return operation.rule
    quoted = f'`"{variant.choice}"`'
    for rule in rules().values():
        if quoted in rule.sentence:
            return rule.id
    [what] = operation.choices
    raise UserError(
        f"the {what} {variant.choice!r} has no rule. Add one to a page, "
        f"with {quoted} in its sentence."
    )
