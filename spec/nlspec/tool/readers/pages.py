"""A note's page, read into its title, its rules and their cases."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.checks import Check, put

from .notation import FOLDER, calls

NOTES = [f"NL{number}" for number in range(56, 73)]
RULE_ID = r"NL\d\d\.[a-z0-9-]+"
HEADING_OR_BLOCK = re.compile(
    r"^## (?P<rule>.*)\n(?P<prose>(?:(?!## |```).*\n)*)"
    r"|^```(?P<info>.*)\n(?P<source>(?:.*\n)*?)```$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Rule:
    id: str
    sentence: str
    builds_on: tuple[str, ...]


@dataclass(frozen=True)
class Page:
    title: str
    rules: list[Rule]
    cases: list[Check]


def note_of(rule_or_check: str) -> str:
    return rule_or_check.partition(".")[0]


def read_page(path: Path) -> Page:
    text = path.read_text("utf-8")
    page = Page(text.partition("\n")[0].removeprefix(f"# {path.stem}: "), [], [])
    for found in HEADING_OR_BLOCK.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        try:
            if found["rule"] is not None:
                page.rules.append(rule(path.stem, found["rule"], found["prose"]))
            elif page.rules:
                page.cases.append(case(page.rules[-1].id, found["info"], found["source"], line))
            else:
                raise ValueError("a case must stand under a rule")
        except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(
                f"{path}:{line}: {error!r}. README.md beside it has the notation."
            ) from None
    return page


def rule(note: str, heading: str, prose: str) -> Rule:
    if not re.fullmatch(RULE_ID, heading) or note_of(heading) != note:
        raise ValueError(f"a rule's heading is its id, such as {note}.short-name")
    sentence, _, builds_on = " ".join(prose.split()).partition(" Builds on ")
    return Rule(heading, sentence, tuple(re.findall(RULE_ID, builds_on)))


def case(rule_id: str, info: str, source: str, line: int) -> Check:
    if not re.fullmatch(r"case [a-z0-9-]+", info):
        raise ValueError("a block under a rule opens with ```case short-name")
    steps = calls(source)
    return Check(
        rule_id,
        info.removeprefix("case "),
        steps[0].request.operation,
        "case",
        lambda target, effort: put(steps, target),
        steps,
        remark=" ".join(re.findall(r"^# (.*)", source, re.MULTILINE)),
        line=line,
    )


@cache
def pages() -> dict[str, Page]:
    return {note: read_page(FOLDER / f"{note}.md") for note in NOTES}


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
