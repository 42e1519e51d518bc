"""Naming a target's mistake, by its behaviour alone.

A mistake is named only if it gives the very answers of the target, the right and the wrong, to
every fixed and to many generated requests of one variant, and if no other known mistake does.
"""

import json
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations

from nlspec.contract.compare import same
from nlspec.contract.mistakes import Mistake
from nlspec.contract.operations import OPERATIONS, VARIANTS, Request, Variant
from nlspec.contract.shapes import has_shape
from nlspec.inputs import Profile
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.altered import AlteredReference, Replacements, unaltered
from nlspec.tool.check.cache import calls_for
from nlspec.tool.check.generated import sample_check
from nlspec.tool.check.results import Result
from nlspec.tool.core.pages import cases, rules
from nlspec.tool.core.targets import PreparedRequest, Reply, Target

from .findings import BrokenRule, Finding
from .trials import CHEAP, Trials, size_in_requests

Answers = list[tuple[Request, Reply]]

Mistakes = tuple[Mistake, ...]


class Flood(Exception):
    """An answer is too large to keep, and far larger than any known mistake's."""


class Evidence:
    """A target's answers to a variant's worked and failed requests, and when needed to generated
    ones.
    """

    def __init__(self, trials: Trials, primary: BrokenRule, results: list[Result]) -> None:
        self.trials = trials
        self.primary = primary
        failed = [r.wrong.call.request for r in results if r.wrong and r.check.kind != "case"]
        witnesses = {x.params: x for x in failed if x.variant == primary.variant}
        trials.target.reset()
        self.fixed = self.answers([*fixed_requests(primary), *witnesses.values()])

    @cached_property
    def generated(self) -> Answers:
        """The target's answers to generated requests, which are asked only when needed."""
        return self.answers(generated_requests(self.primary.variant))

    @cached_property
    def wrong(self) -> Answers:
        """The wrong ones among the fixed answers, the smallest first."""
        wrong = [answer for answer in self.fixed if not alike(*answer, AlteredReference())]
        return sorted(wrong, key=lambda answer: len(answer[0].params) + size(answer[1]))

    def answers(self, requests: list[Request]) -> Answers:
        """Ask the target each request, and return those that it implements, with its replies."""
        found = []
        bare = [PreparedRequest(x.operation, x.params, ()) for x in requests]  # so all are parsed
        for request, reply in zip(requests, self.trials.target.ask_each(bare), strict=True):
            if size(reply) > 40_000 and size(reply) > 4 * size(AlteredReference().ask(request)):
                raise Flood
            if reply.kind != "missing":
                found.append((request, reply))
        return found

    @cached_property
    def cheapest_first(self) -> Answers:
        """The fixed answers in the order that rules a model out soonest: small and wrong first."""
        small = [answer for answer in self.wrong[:3] if size_in_requests(answer[0]) <= CHEAP]
        return small + sorted(self.fixed, key=lambda answer: size_in_requests(answer[0]))

    def is_given_by(self, model: AlteredReference, request: Request, reply: Reply) -> bool:
        """Tell whether a model gives a reply of the target. None does once the budget is spent."""
        return self.trials.spend(size_in_requests(request)) and alike(request, reply, model)

    def suggests(self, model: AlteredReference) -> bool:
        """Tell whether a model gives the target's answers to the fixed requests.

        One with state must hear them in their own order.
        """
        answers = self.fixed if model.keeps_state else self.cheapest_first
        return all(self.is_given_by(model, *answer) for answer in answers)

    def confirms(self, model: AlteredReference) -> bool:
        """Tell whether a model gives the target's answers to the generated requests too."""
        return self.suggests(model) and all(self.is_given_by(model, *x) for x in self.generated)

    def shows(self, model: AlteredReference) -> bool:
        """Tell whether a model gives any of the target's wrong answers to small requests."""
        small = (answer for answer in self.wrong if size_in_requests(answer[0]) <= CHEAP)
        return any(self.is_given_by(model, *answer) for answer in small)


def fixed_requests(primary: BrokenRule) -> list[Request]:
    """List the worked cases' requests for a broken rule's variant."""
    return [
        call.request
        for case in cases()
        if primary.check.strict or not case.strict
        for call in case.calls
        if primary.variant in (call.request.variant, Variant(case.operation))
    ]


@cache
def generated_requests(variant: Variant) -> list[Request]:
    """Return some hundreds of requests from all families, to tell one mistake from another."""
    if variant not in VARIANTS:
        return []
    with unaltered():
        return [call.request for call in calls_for(sample_check(variant), Profile())]


def size(reply: Reply) -> int:
    """Return the length of a reply's value as JSON."""
    try:
        return len(json.dumps(reply.value))
    except RecursionError:
        raise Flood from None


def alike(request: Request, reply: Reply, model: Target) -> bool:
    """Tell whether a model gives the same answer as the target did, or fails as it did.

    A crash counts as an error, and a refusal as no error.
    """
    modelled = model.ask(request)
    if modelled.kind != ("error" if reply.kind == "broken" else reply.kind):
        return False
    if reply.kind != "answer":
        return True
    if not has_shape(OPERATIONS[request.operation].answer, modelled.value):
        return bool(reply.value == modelled.value)
    return same(modelled.value, reply.value, reply.tolerance)


def fitting_mistakes(
    finding: Finding, evidence: Evidence, named: Mistakes, borrowed: Replacements
) -> list[Finding]:
    """Return the finding once for each set of known mistakes that gives its variant's answers.

    `named` holds the mistakes that were found in earlier variants, and `borrowed` the target's
    failing operations that this one uses. If those alone give them, the finding is no cause.
    """
    if not evidence.wrong:
        return []
    evidence.trials.begin_search()
    backgrounds = [AlteredReference()]
    backgrounds += [AlteredReference(*named)] if named else []
    backgrounds += [AlteredReference(*named, borrowed=borrowed)] if borrowed else []
    for background in [*map(AlteredReference, named), *backgrounds]:
        if evidence.suggests(background):
            return [replace(finding, cause=False, earlier=background.mistakes)]
    if all(reply.kind != "answer" for _, reply in evidence.fixed):
        return []  # any two errors look alike

    suspects = [m for m in MISTAKES if finding.broken.variant in variants(m.rule)]
    suspects = [mistake for mistake in suspects if mistake not in named]
    fits = best_fits(finding, evidence, backgrounds, suspects, 1)
    if not fits:  # each of a pair must give some wrong answer by itself
        showing = [each for each in suspects if evidence.shows(AlteredReference(each))]
        fits = best_fits(finding, evidence, backgrounds, showing, 2)
    if not fits:  # it may have a copy of its own of an operation that it uses
        fits = best_fits(finding, evidence, backgrounds[:1], inlined(finding.broken, suspects), 1)
    return [] if evidence.trials.is_spent else fits  # one that was not tried may fit as well


def best_fits(
    finding: Finding,
    evidence: Evidence,
    backgrounds: list[AlteredReference],
    candidates: list[Mistake],
    count: int,
) -> list[Finding]:
    """Try so many candidates at once, and return those that fit on the plainest background."""
    for background in backgrounds:
        earlier, borrowed = background.mistakes, background.borrowed
        if fits := [
            replace(finding, mistakes=choice, earlier=earlier)
            for choice in combinations(candidates, count)
            if evidence.confirms(AlteredReference(*earlier, *choice, borrowed=borrowed))
        ]:
            return fits
    return []


def inlined(primary: BrokenRule, tried: list[Mistake]) -> list[Mistake]:
    """List the untried mistakes of the operations that a variant uses."""
    upstream = OPERATIONS[primary.check.operation].upstream
    return [
        mistake
        for mistake in MISTAKES
        if mistake not in tried
        and not primary.check.strict
        and any(variant.operation in upstream for variant in variants(mistake.rule))
    ]


@cache
def variants(rule: str) -> set[Variant]:
    """Return the variants in which the breaking of a rule can be a cause."""
    near = {rule} | {other.id for other in rules().values() if rule in other.builds_on}
    return {
        Variant(case.operation) if case.strict else call.request.variant
        for case in cases()
        if case.rule in near
        for call in case.calls
    }
