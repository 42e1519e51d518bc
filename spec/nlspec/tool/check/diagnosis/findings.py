"""The two records of a diagnosis, `BrokenRule` and `Finding`, and the order in which to mend them.

A note here is one of the spec's pages, such as NL60.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any, Literal

from nlspec.contract.mistakes import Mistake
from nlspec.contract.operations import OPERATIONS, Request, Variant
from nlspec.tool.check.altered import AlteredReference
from nlspec.tool.check.results import Result
from nlspec.tool.core.checks import WRONG_ANSWER, Check, WrongReply, judge
from nlspec.tool.core.notation import Pets
from nlspec.tool.core.pages import note_of, pages, rules

from .inheritance import Inheritance

KINDS = ("case", "generated", "restarts", "law", "table")  # the most telling failure first
LARGE = 240  # characters of a request, besides its fiction, that no reader takes in at a glance

Determinism = Literal["deterministic", "varies", "keeps state", "not repeated"]


@dataclass(frozen=True, eq=False)
class BrokenRule:
    """A rule that one variant of the target breaks, with the plainest failure that shows it."""

    check: Check
    wrong: WrongReply
    history: tuple[Request, ...]  # what the process had been asked before
    inheritance: Inheritance  # from faults in the operations that this one uses
    failed: tuple[str, ...]  # the ids of all the checks that are put down to it
    is_beside_known: bool = False  # whether its operation is known to fail in the same way

    @property
    def rule(self) -> str:
        return self.check.rule

    @property
    def variant(self) -> Variant:
        return variant_of(self.check, self.wrong)

    @property
    def is_worked_case(self) -> bool:
        return self.check.kind == "case"

    @property
    def is_large(self) -> bool:
        """Whether the request is too long to take in at a glance."""
        arguments = self.wrong.call.request.arguments
        own = [value for name, value in arguments.items() if name != "fiction"]
        return len(json.dumps(notes_as_phrases(own), ensure_ascii=False)) > LARGE

    @property
    def is_example(self) -> bool:
        """Whether the check is the first of its rule's cases for this operation."""
        own = pages()[note_of(self.rule)].cases
        first = next(
            (c for c in own if (c.rule, c.operation) == (self.rule, self.check.operation)), None
        )
        return self.check == first


def notes_as_phrases(value: Any) -> Any:
    """Replace each note among some arguments by its phrases, from which the rest of it follows."""
    if isinstance(value, list):
        return [notes_as_phrases(item) for item in value]
    return value.get("phrases") if isinstance(value, dict) else value


def variant_of(check: Check, wrong: WrongReply) -> Variant:
    """Return the variant that failed a check. Refusing is the job of the whole operation."""
    return Variant(check.operation) if check.strict else wrong.call.request.variant


def broken_rules(results: list[Result], inheritances: dict[Check, Inheritance]) -> list[BrokenRule]:
    """Group the failures, and sort the groups.

    A worked case counts under its own rule. All other checks of a variant mix its rules, so they
    make one group.
    """
    groups = defaultdict(list)
    for result in results:
        if result.wrong:
            check = result.check
            inheritance = inheritances.get(check, Inheritance())
            single = BrokenRule(
                check,
                result.wrong,
                result.history,
                inheritance,
                (check.id,),
                result.is_beside_known,
            )
            groups[single.rule if single.is_worked_case else "any", single.variant].append(single)
    return sorted((merged(group) for group in groups.values()), key=precedence)


def merged(group: list[BrokenRule]) -> BrokenRule:
    """Merge a group into its plainest failure, which then stands for all."""
    failed = tuple(name for each in group for name in each.failed)
    return replace(min(group, key=plainness), failed=failed)


def plainness(broken: BrokenRule) -> tuple[int, ...]:
    """Return a sort key that puts the plainest failure first.

    Of those that owe least to other operations, that is the rule's example, or else the smallest
    request, in the unchanged pets fiction if possible. Generated checks stay in their own order,
    from the plainest family to the oddest.
    """
    share, kind = broken.inheritance.share, KINDS.index(broken.check.kind)
    if not broken.is_worked_case:  # one beside a known failure will not be reduced
        return share, kind, broken.wrong.size if broken.is_beside_known else 0
    fiction = broken.wrong.call.request.arguments.get("fiction")
    odd_fiction = isinstance(fiction, Pets) and bool(fiction.changes)
    return share, kind, not broken.is_example, odd_fiction, broken.wrong.size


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
    """Pick each variant's first broken rule that does not wholly follow from other operations.

    Among worked cases, one that owes them nothing is preferred.
    """
    firsts: dict[Variant, BrokenRule] = {}
    own = [each for each in broken if not each.inheritance.is_whole]
    for each in sorted(
        own, key=lambda x: (x.check.strict, not x.is_worked_case, x.inheritance.share)
    ):
        firsts.setdefault(each.variant, each)
    return [each for each in broken if each in firsts.values()]


@dataclass(frozen=True, eq=False)
class Finding:
    """A broken rule as it is reported. Each stage of a diagnosis adds to it."""

    broken: BrokenRule
    cause: bool  # rather than a consequence
    rule: str  # that of `broken`, unless the failure turned out to break another
    wrong: WrongReply  # on the least input that was found
    mistakes: tuple[Mistake, ...] = ()  # the known ones with which the reference answers alike
    earlier: tuple[Mistake, ...] = ()  # those of other findings that it needs for that
    determinism: Determinism = "deterministic"
    after: tuple[Request, ...] = ()  # for a target that keeps state, what makes it go wrong
    hints: tuple[str, ...] = ()
    others: tuple[WrongReply, ...] = ()  # more examples, if no known mistake explains it

    @classmethod
    def of(cls, broken: BrokenRule, cause: bool) -> "Finding":
        return cls(broken, cause, broken.rule, broken.wrong)

    def with_hints(self, *hints: str | None) -> "Finding":
        return replace(self, hints=(*self.hints, *filter(None, hints)))


def look_first(findings: list[Finding]) -> list[str]:
    """List the numbered notes that have a cause, the likeliest first."""
    return list(dict.fromkeys(note_of(each.rule) for each in findings if each.cause))


def shows_in(wrong: WrongReply, mistake: Mistake) -> bool:
    """Tell whether a mistake has a part in one wrong reply. One with state is taken to."""
    model = AlteredReference(mistake)
    return model.keeps_state or judge(wrong.call, model.ask(wrong.call.request)) is not None
