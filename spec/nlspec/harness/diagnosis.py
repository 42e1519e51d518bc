"""Naming a target's mistake, by its behaviour alone.

A mistake is named only if it gives the very answers of the target, the right and the wrong, to
every fixed and to many generated requests of one part, and if no other known mistake does.
"""

import json
from contextlib import suppress
from functools import cache
from itertools import combinations

from nlspec.core.checks import REFUSAL, Missing, judge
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

GENERATED = 60

Answers = list[tuple[Request, Reply]]


def diagnose(findings: list[Finding], target: Target) -> None:
    """Fill in the mistakes of each cause. A named mistake knows best which rule is the cause."""
    named: list[Mistake] = []
    failing = {finding.check.operation for finding in findings}
    for finding in [finding for finding in findings if finding.cause]:
        if finding.failure.timed_out or finding.part not in ARGUMENTS:
            continue
        upstream = borrow(target, failing & OPERATIONS[finding.check.operation].upstream)
        with suppress(GivenUp, Missing):
            target.reset()
            call = finding.failure.call
            finding.right_when_alone = not judge(call, target.ask(call.request))
            target.reset()
            found = explain(finding, answers_of(target, finding), named, upstream)
            if found is not None:
                finding.cause = False
            if found:
                own = (
                    f for f in findings if (f.check.rule, f.part) == (found[0].rule, finding.part)
                )
                home = next(own, finding)
                home.cause, home.mistakes = True, found
                named += found


def answers_of(target: Target, finding: Finding) -> Answers:
    fixed = [
        call
        for case in cases()
        for call in case.calls
        if call.request.part == finding.part and (call.expected is REFUSAL) <= finding.check.strict
    ]
    answers = []
    for request in [*(call.request for call in fixed), *generated(finding.part)]:
        reply = target.ask(request)
        if reply.kind == "answer" and too_large(request, reply):
            reply = Reply("answer", NotImplemented)  # equal to no answer of a mistake
        if reply.kind != "missing":
            answers.append((request, reply))
    return [*answers, (finding.failure.call.request, target.ask(finding.failure.call.request))]


@cache
def generated(part: str) -> list[Request]:
    return sample_requests(part, GENERATED)


def too_large(request: Request, reply: Reply) -> bool:
    """Keeping a flood of answers would exhaust memory."""
    try:
        return len(json.dumps(reply.value)) > 2000 + 4 * len(
            json.dumps(Mistaken().ask(request).value)
        )
    except RecursionError:
        return True


def explain(
    finding: Finding, answers: Answers, named: list[Mistake], upstream: Pieces
) -> tuple[Mistake, ...] | None:
    """The one mistake, or else the one pair, that fits. Empty if those already named suffice."""
    right = Mistaken()
    wrong = [(request, reply) for request, reply in answers if not alike(request, reply, right)]
    if not wrong:
        return None
    candidates = [m for m in MISTAKES if finding.part in parts(m.rule) and m not in named]
    settings = [([], {}), (named, {}), (named, upstream)][: 3 if upstream else 2 if named else 1]

    def fits(mistakes: tuple[Mistake, ...], known: list[Mistake], pieces: Pieces) -> bool:
        model = Mistaken(*known, *mistakes, borrowed=pieces)
        return all(alike(request, reply, model) for request, reply in answers)

    if any(fits((), known, {}) for known in [named, *([m] for m in named)]):
        return ()
    for size in (1, 2):
        for known, pieces in settings:
            if pieces and fits((), known, pieces):
                return ()
            fitting = [m for m in combinations(candidates, size) if fits(m, known, pieces)]
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        # Each half of a pair must give some wrong answer of the target by itself.
        candidates = [
            m for m in candidates if any(alike(*each, Mistaken(m)) for each in wrong[:40])
        ]
    return None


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
    return {call.request.part for case in cases() if case.rule in near for call in case.calls}
