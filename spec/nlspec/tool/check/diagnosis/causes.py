"""Grouping failed checks into broken rules, in the order in which to mend them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from nlspec.tool.check.results import Result
from nlspec.tool.core.checks import WRONG_ANSWER, Check, WrongReply
from nlspec.tool.core.notation import Pets
from nlspec.tool.core.operations import OPERATIONS, Variant
from nlspec.tool.core.pages import note_of, pages, rules
from nlspec.tool.core.requests import Request

KINDS = ("case", "generated", "restarts", "law", "table")  # the most telling failure first
LARGE = 300  # characters of a request, besides its fiction, that no reader takes in at a glance


@dataclass(frozen=True, eq=False)
class BrokenRule:
    """A rule that one variant of the target breaks, with the plainest failure that shows it."""

    check: Check
    wrong: WrongReply
    history: tuple[Request, ...]  # what the process had been asked before
    inherited: bool  # from a fault in an operation that this one uses
    failed: tuple[str, ...]  # the ids of all the checks that are put down to it

    @property
    def rule(self) -> str:
        return self.check.rule

    @property
    def variant(self) -> Variant:
        request = self.wrong.call.request
        return Variant(request.operation) if self.check.strict else request.variant

    @property
    def is_worked_case(self) -> bool:
        return self.check.kind == "case"

    @property
    def is_large(self) -> bool:
        """Whether the request is too long to take in at a glance."""
        arguments = self.wrong.call.request.arguments
        notes_aside = re.sub(r"'(kind|text|summary)': '.*?'", "", str(arguments | {"fiction": ""}))
        return len(notes_aside) > LARGE

    @property
    def is_example(self) -> bool:
        """Whether the check is the first of its rule's cases for this operation."""
        own = pages()[note_of(self.rule)].cases
        first = next(
            (c for c in own if (c.rule, c.operation) == (self.rule, self.check.operation)), None
        )
        return self.check == first


def broken_rules(results: list[Result], inherited: set[str]) -> list[BrokenRule]:
    """Group the failures, and sort the groups.

    A worked case counts under its own rule. All other checks of a variant mix its rules, so they
    make one group.
    """
    groups = defaultdict(list)
    for result in results:
        if result.wrong:
            check = result.check
            single = BrokenRule(
                check, result.wrong, result.history, check.id in inherited, (check.id,)
            )
            groups[single.rule if single.is_worked_case else "any", single.variant].append(single)
    broken = sorted((merged(group) for group in groups.values()), key=precedence)
    return without_consequences(broken)


def merged(group: list[BrokenRule]) -> BrokenRule:
    """Merge a group into its plainest failure, which then stands for all."""
    failed = tuple(name for each in group for name in each.failed)
    return replace(min(group, key=plainness), failed=failed)


def without_consequences(broken: list[BrokenRule]) -> list[BrokenRule]:
    """Count each generated failure that only follows from another fault under that fault."""
    kept = [each for each in broken if each.is_worked_case or not each.inherited]
    for each in broken:
        if each not in kept and not any(each.failed[0] in other.failed for other in kept):
            home = source_of(each, kept)
            if home is None:
                kept.append(each)
            else:
                kept[kept.index(home)] = replace(home, failed=home.failed + each.failed)
    return kept


def source_of(consequence: BrokenRule, broken: list[BrokenRule]) -> BrokenRule | None:
    """Return the broken rule from which a failure follows: in its variant, or one it uses."""
    upstream = OPERATIONS[consequence.check.operation].upstream
    same_variant = [each for each in broken if each.variant == consequence.variant]
    earlier = [each for each in broken if each.check.operation in upstream]
    return next(iter(same_variant + earlier), None)


def plainness(broken: BrokenRule) -> tuple[int, ...]:
    """Return a sort key that puts the plainest failure first.

    That is the rule's example, or else the smallest request, in the unchanged pets fiction if
    possible. Generated checks stay in their own order, from the plainest axis to the oddest.
    """
    kind = KINDS.index(broken.check.kind)
    if not broken.is_worked_case:
        return broken.inherited, kind
    fiction = broken.wrong.call.request.arguments.get("fiction")
    odd_fiction = isinstance(fiction, Pets) and bool(fiction.changes)
    return broken.inherited, kind, not broken.is_example, odd_fiction, broken.wrong.size


def precedence(broken: BrokenRule) -> tuple[int | str, ...]:
    """Return a sort key that puts first the rule to mend first.

    Required checks come before refusals, worked cases before generated ones, and operations in
    their order. A rule about odd strings comes late, since any plain fault breaks its cases too.
    Then comes the earliest page that has the rule, or for a wrong answer the earliest that builds
    on it.
    """
    check = broken.check
    notes = [note_of(check.rule)]
    if broken.wrong.problem == WRONG_ANSWER:
        notes += [note_of(rule.id) for rule in rules().values() if check.rule in rule.builds_on]
    operation = list(OPERATIONS).index(check.operation)
    about_spelling = check.rule == OPERATIONS[check.operation].spelling_rule
    rule = list(rules()).index(check.rule)
    return check.strict, not broken.is_worked_case, operation, about_spelling, min(notes), rule


def likely_causes(broken: list[BrokenRule]) -> list[BrokenRule]:
    """Pick each variant's first broken rule that is not inherited from another operation.

    Leave it out if it builds on a rule that another variant breaks.
    """
    firsts: dict[Variant, BrokenRule] = {}
    for each in broken:
        if not each.inherited:
            firsts.setdefault(each.variant, each)
    causes = []
    for variant, first in firsts.items():
        elsewhere = {
            each.rule for each in broken if each.is_worked_case and each.variant != variant
        }
        if elsewhere.isdisjoint(rules()[first.rule].builds_on):
            causes.append(first)
    return causes or broken[:1]
