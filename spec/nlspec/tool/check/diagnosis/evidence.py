"""Collecting a target's answers for one variant, to compare with a model: the reference with
mistakes.
"""

import json
from collections.abc import Iterable
from functools import cache, cached_property

from nlspec.tool.check.generated import sample_check
from nlspec.tool.check.preparer import calls_for
from nlspec.tool.check.results import Result
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.core.checks import Profile
from nlspec.tool.core.compare import same
from nlspec.tool.core.operations import OPERATIONS, VARIANTS, Variant
from nlspec.tool.core.pages import cases
from nlspec.tool.core.requests import Reply, Request, Target
from nlspec.tool.core.shapes import has_shape

from .causes import BrokenRule

Answers = list[tuple[Request, Reply]]


class Flood(Exception):
    """An answer is too large to keep, and far larger than any known mistake's."""


class Evidence:
    """A target's answers to a variant's worked and failed requests, and when needed to generated
    ones.
    """

    def __init__(self, target: Target, primary: BrokenRule, results: list[Result]) -> None:
        self.target = target
        self.primary = primary
        failed = [r.wrong.call.request for r in results if r.wrong and r.check.kind != "case"]
        witnesses = {
            repr(request): request for request in failed if request.variant == primary.variant
        }
        target.reset()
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

    def answers(self, requests: Iterable[Request]) -> Answers:
        """Ask the target each request, and return those that it implements, with its replies."""
        found = []
        for request in requests:
            reply = self.target.ask(request)
            if size(reply) > 40_000 and size(reply) > 4 * size(AlteredReference().ask(request)):
                raise Flood
            if reply.kind != "missing":
                found.append((request, reply))
        return found

    def suggests(self, model: AlteredReference) -> bool:
        """Tell whether a model gives the target's answers to the fixed requests.

        Wrong answers are tried first, since they rule a model out soonest. But a model with state
        must hear all in order.
        """
        first = [] if model.keeps_state else self.wrong[:3]
        return all(alike(*answer, model) for answer in first + self.fixed)

    def confirms(self, model: AlteredReference) -> bool:
        """Tell whether a model gives the target's answers to the generated requests too."""
        return self.suggests(model) and all(alike(*answer, model) for answer in self.generated)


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
    """Return some hundreds of requests from all axes, to tell one mistake from another."""
    if variant not in VARIANTS:
        return []
    return [call.request for call in calls_for(sample_check(variant), Profile())]


def size(reply: Reply) -> int:
    """Return the length of a reply's value as JSON."""
    try:
        return len(json.dumps(reply.value))
    except RecursionError:
        raise Flood from None


def alike(request: Request, reply: Reply, model: Target) -> bool:
    """Tell whether a model gives the same answer as the target did, or neither gives one."""
    modelled = model.ask(request)
    if "answer" not in (reply.kind, modelled.kind):
        return True
    if reply.kind != modelled.kind:
        return False
    if not has_shape(OPERATIONS[request.operation].answer, modelled.value):
        return bool(reply.value == modelled.value)
    return same(modelled.value, reply.value, reply.tolerance)
