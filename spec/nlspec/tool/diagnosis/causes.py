"""From many failed checks to the few findings that explain them."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import nlref
from nlspec.mistakes.mistake import Mistake
from nlspec.tool.checking.running import Result
from nlspec.tool.model.checks import WRONG_ANSWER, Check, Failure, judge
from nlspec.tool.model.compare import misfit
from nlspec.tool.model.operations import OPERATIONS, Request, Target
from nlspec.tool.readers.pages import note_of, rules
from nlspec.tool.targets.program import Module
from nlspec.tool.targets.replacing import ORIGINALS, Pieces, overriding

KINDS = ("case", "law", "table")  # from the most telling failure to the least


@dataclass
class Finding:
    """A rule that one part of the target breaks, with the smallest failure that shows it."""

    check: Check
    failure: Failure
    count: int
    cause: bool = False
    mistakes: tuple[Mistake, ...] = ()
    right_when_alone: bool = False

    @property
    def part(self) -> str:
        request = self.failure.call.request
        return request.operation if self.check.strict else request.part


def find(results: list[Result], target: Target) -> list[Finding]:
    """Findings in the order in which to mend them, with the first in each part marked a cause."""
    failing = {result.check.operation for result in results if result.failure}
    broken = {r.check.operation for r in results if r.failure and r.failure.reply_kind == "broken"}
    borrowed = borrow(target, failing - broken)
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for result in results:
        if result.failure:
            single = Finding(result.check, result.failure, 1)
            single.cause = not follows_from_upstream(single, results, borrowed)
            groups[result.check.rule, single.part].append(single)
    findings = sorted(map(merge, groups.values()), key=precedence)
    seen = set()
    for finding in findings:
        first = finding.cause and finding.part not in seen
        if first:
            seen.add(finding.part)
        elsewhere = {
            f.check.rule for f in findings if f.check.kind == "case" and f.part != finding.part
        }
        finding.cause = first and elsewhere.isdisjoint(rules()[finding.check.rule].builds_on)
    if findings and not any(finding.cause for finding in findings):
        findings[0].cause = True
    return findings


def merge(singles: list[Finding]) -> Finding:
    """The smallest request, but one in the unchanged pets fiction before one in an odd fiction."""

    def weight(single: Finding) -> tuple[int, ...]:
        odd = getattr(single.failure.call.request.arguments.get("fiction"), "changes", None)
        return not single.cause, KINDS.index(single.check.kind), bool(odd), single.failure.size

    best = min(singles, key=weight)
    best.count = len(singles)
    return best


def precedence(finding: Finding) -> tuple[int | str, ...]:
    """A wrong answer goes before the notes that build on its rule. An error says less."""
    check, notes = finding.check, [note_of(finding.check.rule)]
    if finding.failure.problem == WRONG_ANSWER:
        notes += [note_of(rule.id) for rule in rules().values() if check.rule in rule.builds_on]
    operation, rule = list(OPERATIONS).index(check.operation), list(rules()).index(check.rule)
    return check.strict, KINDS.index(check.kind), operation, min(notes), rule


def follows_from_upstream(finding: Finding, results: list[Result], borrowed: Pieces) -> bool:
    """Would the reference fail this too, if it used the target's own lower operations?"""
    operation = OPERATIONS[finding.check.operation]
    if finding.check.kind != "case":  # these mix every rule, so any fault nearby explains them
        return any(
            other.check.operation in operation.upstream
            or (other.check.operation == operation.name and other.check.kind == "case")
            for other in results
            if other.failure and not other.check.strict
        )
    upstream = {name: piece for name, piece in borrowed.items() if name in operation.upstream}
    if not upstream:
        return False
    with overriding(upstream):
        return bool(judge(finding.failure.call, Module(nlref).ask(finding.failure.call.request)))


def borrow(target: Target, operations: set[str]) -> Pieces:
    """The target's operations, as pieces that can be put into the reference."""

    @lru_cache(maxsize=256)
    def answer(operation: str, arguments: str) -> str:
        with overriding(ORIGINALS):  # an in-process target may use the reference
            reply = target.ask(Request(operation, json.loads(arguments)))
        fits = reply.kind == "answer" and not misfit(OPERATIONS[operation].shape, reply.value)
        text = json.dumps(reply.value) if fits else ""
        return text if len(text) < 100_000 else ""

    def piece(operation: str, *args: Any, **kwargs: Any) -> Any:
        text = answer(operation, json.dumps(Request.of(operation, *args, **kwargs).arguments))
        if not text:
            raise RuntimeError(f"the target's {operation} gave no usable answer")
        return json.loads(text)

    return {name: partial(piece, name) for name in operations}


def look_first(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(note_of(f.check.rule) for f in findings if f.cause))
