"""Reading the notes' pages into rules and worked cases."""

import re
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import yaml

from nlspec.contract.operations import OPERATIONS, Variant

from .checks import Check
from .errors import UserError
from .files import read_text
from .folders import NOTATION, NOTES
from .markdown import Block, top_blocks
from .notation import calls

NOTE_ID = r"NL\d+"
RULE_ID = rf"{NOTE_ID}\.[a-z0-9-]+"
NOT_PROSE = ("h1", "h2", "h3", "h4", "fence", "html_block")


class Rule(NamedTuple):
    """One sentence of behaviour, with the prose around its example."""

    id: str
    sentence: str
    builds_on: tuple[str, ...]  # the ids of the rules that it assumes
    lead_in: str  # the prose before its example, which is its first case
    lesson: str  # the prose after its example


class Page(NamedTuple):
    """The page of one of the lessons' numbered notes."""

    path: Path
    title: str
    rules: list[Rule]
    cases: list[Check]


def note_of(rule_or_check: str) -> str:
    return rule_or_check.partition(".")[0]


def read_page(path: Path) -> Page:
    """Read a page: its title, a rule for each second-level heading, and a case for each fence."""
    blocks = top_blocks(read_text(path))
    prefix = f"{path.stem}: "
    if not blocks or blocks[0].kind != "h1" or not blocks[0].text.startswith(prefix):
        raise UserError(f"{path}:1: a page opens with its title, as in `# {path.stem}: A title`.")
    page = Page(path, blocks[0].text.removeprefix(prefix), [], [])
    for index, block in enumerate(blocks):
        try:
            if block.kind == "h2":
                page.rules.append(read_rule(path.stem, block.text, blocks[index + 1 :]))
            elif block.kind == "fence" and page.rules:
                page.cases.append(read_case(page.rules[-1].id, block))
            elif block.kind == "fence":
                raise ValueError("a case must be under a rule")
        except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
            where = f"{path}:{block.start + 1}"
            raise UserError(f"{where}: {error!r}. {NOTATION} explains the format.") from None
    if not page.rules:
        raise UserError(f"{path} has no rule. Add one under `## {path.stem}.short-name`.")
    return page


def leading_prose(blocks: list[Block]) -> tuple[str, list[Block]]:
    """Split off the prose before the next heading, fence or comment, and join it into one line."""
    prose = list(takewhile(lambda block: block.kind not in NOT_PROSE, blocks))
    return " ".join(word for block in prose for word in block.text.split()), blocks[len(prose) :]


def read_rule(note: str, rule_id: str, following: list[Block]) -> Rule:
    """Read a rule from the blocks that follow its heading."""
    if not re.fullmatch(RULE_ID, rule_id) or note_of(rule_id) != note:
        raise ValueError(f"a rule's heading must be its id, such as {note}.short-name")
    statement, rest = leading_prose(following)
    sentence, _, builds_on = statement.partition(" Builds on ")
    lead_in = lesson = ""
    if rest and (rest[0].kind, rest[0].text) == ("h3", "Example"):
        lead_in, rest = leading_prose(rest[1:])
        lesson, _ = leading_prose(rest[1:])
    return Rule(rule_id, sentence, tuple(re.findall(RULE_ID, builds_on)), lead_in, lesson)


def read_case(rule_id: str, fence: Block) -> Check:
    """Read a worked case. Its comments become the check's remark."""
    if not re.fullmatch(r"case [a-z0-9-]+", fence.info):
        raise ValueError("a block under a rule must start with ```case short-name")
    name = fence.info.removeprefix("case ")
    remark = " ".join(re.findall(r"^# (.*)", fence.text, re.MULTILINE))
    return Check.of_calls(rule_id, name, "case", calls(fence.text), remark, fence.start + 1)


@cache
def pages() -> dict[str, Page]:
    """Return every page in notes/ by the id of its note, in numerical order."""
    paths = list(NOTES.glob("[!.]*.md"))
    for path in paths:
        if not re.fullmatch(NOTE_ID, path.stem):
            raise UserError(f"{path} is not named as a note's page is, such as NL60.md. Rename it.")
    paths.sort(key=lambda path: int(path.stem.removeprefix("NL")))
    return {path.stem: read_page(path) for path in paths}


@cache
def rules() -> dict[str, Rule]:
    """Return every rule by its id, in page order, but after the rules that it builds on."""
    listed = {rule.id: rule for page in pages().values() for rule in page.rules}
    ordered: dict[str, Rule] = {}

    def add(name: str, path: tuple[str, ...]) -> None:
        if name not in listed or name in path:
            raise UserError(f"{path[-1]} builds on {name}, which does not exist or forms a cycle.")
        for base in listed[name].builds_on:
            add(base, (*path, name))
        ordered.setdefault(name, listed[name])

    for name in listed:
        add(name, ())
    return ordered


def cases() -> list[Check]:
    """List the worked cases of all pages."""
    return [case for page in pages().values() for case in page.cases]


@cache
def cases_of(operation: str) -> list[Check]:
    """List an operation's worked cases, except those that send invalid input."""
    return [case for case in cases() if case.operation == operation and not case.strict]


def rules_of(operation: str) -> list[Rule]:
    """List the rules that have a case for an operation, in page order."""
    wanted = dict.fromkeys(case.rule for case in cases() if case.operation == operation)
    return [rules()[name] for name in wanted]


@cache
def main_rule(variant: Variant) -> str:
    """Return the rule under which a variant's generated checks are filed.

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
