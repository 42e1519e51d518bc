"""Naming a target's mistake, by its behaviour alone.

A mistake is named only if it gives the very answers of the target, the right and the wrong, to
every fixed and to many generated requests of one part, and if no other known mistake does.
"""

import json
from contextlib import suppress
from functools import cache
from itertools import combinations

from nlspec.core.checks import Missing, judge
from nlspec.core.compare import difference, misfit
from nlspec.core.operations import OPERATIONS, Reply, Request, Target
from nlspec.core.overriding import Pieces
from nlspec.mistakes import MISTAKES
from nlspec.mistakes.mistake import Mistake
from nlspec.notes.pages import cases, rules
from nlspec.properties.agreement import ARGUMENTS, sample_requests

from .causes import Finding, borrow
from .mistaken import Mistaken
from .targets import GivenUp

GENERATED = 100

Answers = list[tuple[Request, Reply]]
Mistakes = tuple[Mistake, ...]


def diagnose(findings: list[Finding], target: Target) -> None:
    """Fill in the mistakes of each cause. A named mistake knows best which rule is the cause."""
    named: Mistakes = ()
    for finding in [f for f in findings if f.cause and not f.failure.timed_out]:
        with suppress(GivenUp, Missing):
            target.reset()
            call = finding.failure.call
            finding.right_when_alone = not judge(call, target.ask(call.request))
            target.reset()
            found = explain(finding, findings, named, target)
            if found is not None:
                finding.cause = False
            if found:
                own = [
                    f for f in findings if f.check.rule == found[0].rule and f.part == finding.part
                ]
                home = (own or [finding])[0]
                home.cause, home.mistakes, named = True, found, named + found


def explain(
    finding: Finding, findings: list[Finding], named: Mistakes, target: Target
) -> Mistakes | None:
    """The one mistake, or else the one pair, that fits. Empty if earlier faults suffice."""
    answers = answers_of(target, finding)
    wrong = [each for each in answers if not alike(*each, Mistaken())]
    if not wrong:
        return None
    failing = {each.check.operation for each in findings}
    upstream = borrow(target, failing & OPERATIONS[finding.check.operation].upstream)
    # The part may stand alone, share the mistakes named so far, or call operations that fail.
    settings: list[tuple[Mistakes, Pieces]] = [((), {})]
    settings += [(named, {})] * bool(named) + [(named, upstream)] * bool(upstream)

    def fits(mistakes: Mistakes, pieces: Pieces) -> bool:
        model = Mistaken(*mistakes, borrowed=pieces)
        return all(alike(request, reply, model) for request, reply in answers)

    if any(fits(*setting) for setting in [*settings[1:], *(((m,), {}) for m in named)]):
        return ()
    candidates = [m for m in MISTAKES if finding.part in parts(m.rule) and m not in named]
    broken = {each.check.rule for each in findings}
    for size in (1, 2):
        for known, pieces in settings:
            fitting = [
                some for some in combinations(candidates, size) if fits(known + some, pieces)
            ]
            if len(fitting) > 1:  # alike in this part, so see whose own rule is broken
                fitting = [
                    some for some in fitting if all(m.rule in broken for m in some)
                ] or fitting
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        # Each half of a pair must give some wrong answer of the target by itself.
        candidates = [
            m for m in candidates if any(alike(*each, Mistaken(m)) for each in wrong[:40])
        ]
    return None


def answers_of(target: Target, finding: Finding) -> Answers:
    fixed = [
        call.request
        for case in cases()
        for call in case.calls
        if finding.part in (call.request.part, case.operation)
        and case.strict <= finding.check.strict
    ]
    requests = [*fixed, *generated(finding.part), finding.failure.call.request]
    answers = ((request, bounded(request, target.ask(request))) for request in requests)
    return [(request, reply) for request, reply in answers if reply.kind != "missing"]


@cache
def generated(part: str) -> list[Request]:
    return sample_requests(part, GENERATED) if part in ARGUMENTS else []


def bounded(request: Request, reply: Reply) -> Reply:
    """A flood of answers would exhaust memory. One that is too large to keep matches nothing."""
    with suppress(RecursionError):
        size = len(json.dumps(reply.value))
        if size < 40_000 or size < 4 * len(json.dumps(Mistaken().ask(request).value)):
            return reply
    return Reply("answer", NotImplemented)


def alike(request: Request, reply: Reply, model: Target) -> bool:
    """The same answer, or no answer from either."""
    modelled = model.ask(request)
    if "answer" not in (reply.kind, modelled.kind):
        return True
    if misfit(OPERATIONS[request.operation].shape, modelled.value):
        return reply == modelled
    return reply.kind == modelled.kind and not difference(modelled.value, reply.value)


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
