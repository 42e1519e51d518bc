"""From many failed checks to a few broken rules, in the order in which to mend them."""

from collections import defaultdict
from dataclasses import dataclass, replace

from nlspec.tool.checking.running import Result
from nlspec.tool.model.checks import WRONG_ANSWER, Check, WrongReply
from nlspec.tool.model.operations import OPERATIONS, Part
from nlspec.tool.readers.notation import Pets
from nlspec.tool.readers.pages import note_of, rules

KINDS = ("case", "law", "table")  # from the most telling failure to the least


@dataclass(frozen=True)
class BrokenRule:
    """A rule that one part of the target breaks, with the plainest failure that shows it."""

    check: Check
    wrong: WrongReply
    inherited: bool  # from a fault in an operation that this one uses
    count: int = 1  # of failed checks

    @property
    def rule(self) -> str:
        return self.check.rule

    @property
    def part(self) -> Part:
        request = self.wrong.call.request
        return Part(request.operation) if self.check.strict else request.part


def broken_rules(results: list[Result], inherited: set[str]) -> list[BrokenRule]:
    groups = defaultdict(list)
    for result in results:
        if result.wrong:
            single = BrokenRule(result.check, result.wrong, result.check.id in inherited)
            groups[single.rule, single.part].append(single)
    merged = [replace(min(group, key=plainness), count=len(group)) for group in groups.values()]
    return sorted(merged, key=precedence)


def plainness(broken: BrokenRule) -> tuple[int, ...]:
    """The smallest request, but one in the unchanged pets fiction before one in an odd fiction."""
    fiction = broken.wrong.call.request.arguments.get("fiction")
    odd_fiction = isinstance(fiction, Pets) and bool(fiction.changes)
    return broken.inherited, KINDS.index(broken.check.kind), odd_fiction, broken.wrong.size


def precedence(broken: BrokenRule) -> tuple[int | str, ...]:
    """A wrong answer goes before the notes that build on its rule. An error says less."""
    check = broken.check
    notes = [note_of(check.rule)]
    if broken.wrong.problem == WRONG_ANSWER:
        notes += [note_of(rule.id) for rule in rules().values() if check.rule in rule.builds_on]
    operation = list(OPERATIONS).index(check.operation)
    rule = list(rules()).index(check.rule)
    return check.strict, KINDS.index(check.kind), operation, min(notes), rule


def likely_causes(broken: list[BrokenRule]) -> list[BrokenRule]:
    """The first rule of each part's own, unless it builds on one that another part breaks."""
    firsts: dict[Part, BrokenRule] = {}
    for each in broken:
        if not each.inherited:
            firsts.setdefault(each.part, each)
    causes = []
    for part, first in firsts.items():
        elsewhere = {b.rule for b in broken if b.check.kind == "case" and b.part != part}
        if elsewhere.isdisjoint(rules()[first.rule].builds_on):
            causes.append(first)
    return causes or broken[:1]
