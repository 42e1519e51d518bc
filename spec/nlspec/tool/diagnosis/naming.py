"""Naming a target's mistake, by its behaviour alone.

A mistake is named only if it gives the very answers of the target, the right and the wrong, to
every fixed and to many generated requests of one part, and if no other known mistake does.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from itertools import combinations

from nlspec.mistakes import MISTAKES
from nlspec.mistakes.mistake import Mistake
from nlspec.tool.checking.agreement import ARGUMENTS, sample_requests
from nlspec.tool.model.checks import Missing, judge
from nlspec.tool.model.compare import difference, misfit
from nlspec.tool.model.operations import OPERATIONS, Reply, Request, Target
from nlspec.tool.readers.pages import cases, rules
from nlspec.tool.targets.altered import Mistaken
from nlspec.tool.targets.program import GivenUp
from nlspec.tool.targets.replacing import Pieces

from .causes import Finding, borrow

GENERATED = 100

Answers = list[tuple[Request, Reply]]
Mistakes = tuple[Mistake, ...]


class Flood(Exception):
    """An answer is too large to keep, and far larger than any known mistake's."""


def diagnose(findings: list[Finding], target: Target) -> None:
    """Name what can be named, part by part. A named mistake knows best which rule is the cause."""
    named: Mistakes = ()
    for part in dict.fromkeys(finding.part for finding in findings):
        own = [finding for finding in findings if finding.part == part]
        lead = next((finding for finding in own if finding.cause), own[0])
        if any(f.failure.timed_out for f in own) or not (lead.cause or lead.check.kind == "case"):
            continue
        with suppress(GivenUp, Missing, Flood):
            if lead.cause:
                lead.right_when_alone = right_when_alone(lead, target)
            found = explain(Evidence(target, lead), findings, named)
            if found is not None:
                lead.cause = False
            for mistake in found or ():
                home = next((f for f in own if f.check.rule == mistake.rule), lead)
                home.cause, home.mistakes = True, (*home.mistakes, mistake)
                named += (mistake,)


def right_when_alone(finding: Finding, target: Target) -> bool:
    target.reset()
    failure = judge(finding.failure.call, target.ask(finding.failure.call.request))
    target.reset()
    return failure is None


class Evidence:
    """A target's answers in one part. Requests are generated only to confirm a match."""

    def __init__(self, target: Target, finding: Finding) -> None:
        self.target, self.finding = target, finding
        requests = [
            call.request
            for case in cases()
            if finding.check.strict or not case.strict
            for call in case.calls
            if finding.part in (call.request.part, case.operation)
        ]
        self.fixed = self.answers([*requests, finding.failure.call.request])

    @cached_property
    def generated(self) -> Answers:
        return self.answers(generated_requests(self.finding.part))

    def answers(self, requests: Iterable[Request]) -> Answers:
        found = []
        for request in requests:
            reply = self.target.ask(request)
            if size(reply) > 40_000 and size(reply) > 4 * size(Mistaken().ask(request)):
                raise Flood
            found.append((request, reply))
        return [(request, reply) for request, reply in found if reply.kind != "missing"]

    def fits(self, mistakes: Mistakes, borrowed: Pieces, confirm: bool = True) -> bool:
        model = Mistaken(*mistakes, borrowed=borrowed)
        return all(alike(*each, model) for each in self.fixed) and (
            not confirm or all(alike(*each, model) for each in self.generated)
        )


def explain(evidence: Evidence, findings: list[Finding], named: Mistakes) -> Mistakes | None:
    """The one mistake, or else the one pair, that fits. Empty if earlier faults suffice."""
    finding = evidence.finding
    wrong = [each for each in evidence.fixed if not alike(*each, Mistaken())]
    if not wrong:
        return None
    failing = {each.check.operation for each in findings if not each.failure.timed_out}
    upstream = borrow(evidence.target, failing & OPERATIONS[finding.check.operation].upstream)
    # The part may stand alone, share the mistakes named so far, or call operations that fail.
    settings: list[tuple[Mistakes, Pieces]] = [((), {})]
    settings += [(named, {})] * bool(named) + [(named, upstream)] * bool(upstream)
    if any(evidence.fits(*each, confirm=False) for each in settings + [((m,), {}) for m in named]):
        return ()
    if all(reply.kind != "answer" for _, reply in evidence.fixed):
        return None  # any two errors look alike
    candidates = suspects(finding, findings, named)
    broken = {each.check.rule for each in findings}
    for count in (1, 2):
        for known, pieces in settings:
            fitting = [
                m for m in combinations(candidates, count) if evidence.fits(known + m, pieces)
            ]
            if len(fitting) > 1:  # alike in this part, so see whose own rule is broken
                fitting = [m for m in fitting if all(one.rule in broken for one in m)] or fitting
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        # Each half of a pair must give some wrong answer of the target by itself.
        candidates = [m for m in candidates if any(alike(*each, Mistaken(m)) for each in wrong)]
    return None


def suspects(finding: Finding, findings: list[Finding], named: Mistakes) -> list[Mistake]:
    """A part that seemed a mere consequence may hide a mistake, but only one of its very own."""
    elsewhere = {each.check.rule for each in findings if each.part != finding.part}
    return [
        mistake
        for mistake in MISTAKES
        if finding.part in parts(mistake.rule) and mistake not in named
        if finding.cause or mistake.rule not in elsewhere
    ]


@cache
def parts(rule: str) -> set[str]:
    """The parts in which the breaking of a rule can be a cause."""
    near = {rule} | {other.id for other in rules().values() if rule in other.builds_on}
    return {
        case.operation if case.strict else call.request.part
        for case in cases()
        if case.rule in near
        for call in case.calls
    }


@cache
def generated_requests(part: str) -> list[Request]:
    return sample_requests(part, GENERATED) if part in ARGUMENTS else []


def size(reply: Reply) -> int:
    try:
        return len(json.dumps(reply.value))
    except RecursionError:
        raise Flood from None


def alike(request: Request, reply: Reply, model: Target) -> bool:
    """The same answer, or no answer from either."""
    modelled = model.ask(request)
    if "answer" not in (reply.kind, modelled.kind):
        return True
    if misfit(OPERATIONS[request.operation].shape, modelled.value):
        return reply == modelled
    return reply.kind == modelled.kind and not difference(modelled.value, reply.value)
