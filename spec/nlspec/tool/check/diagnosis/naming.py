"""Naming a known mistake by behaviour alone.

A mistake is named only if the reference with that mistake gives the implementation's very answers,
right and wrong, to every worked case and to hundreds of generated calls.
"""

from collections.abc import Callable
from functools import cache

from nlspec.contract.compare import same
from nlspec.contract.mistakes import Mistake, Stateful
from nlspec.contract.operations import OPERATIONS, VARIANTS, Request, Variant
from nlspec.contract.shapes import has_shape
from nlspec.inputs.answers import work_of
from nlspec.inputs.generators import notes_in, sample_of
from nlspec.mistakes import MISTAKES
from nlspec.tool.check.imitation import Imitation
from nlspec.tool.check.own_tokens import Tokens
from nlspec.tool.check.replies import BROKEN, Reply
from nlspec.tool.core.fictions import published

MOST_WORK = 200_000  # of a request on which every known mistake is tried

Answers = list[tuple[Request, Reply]]


@cache
def generated_sample(variant: Variant) -> list[Request]:
    return sample_of(variant, notes_in(published())) if variant in VARIANTS else []


def matching_mistakes(
    variant: Variant,
    requests: list[Request],
    ask: Callable[[Request], Reply],
    tokens: Tokens,
    tolerance: float,
) -> list[Mistake]:
    """List the mistakes that give the same replies to these requests and to a generated sample."""

    def answers_to(requests: list[Request]) -> Answers:
        return [(x, reply) for x in requests if (reply := ask(x)).kind != "missing"]

    def gives(model: Imitation, answers: Answers) -> bool:
        with tokens.in_reference():
            return all(is_alike(x, model.ask(x), reply, tolerance) for x, reply in answers)

    answers, reference = answers_to(requests), Imitation(None)
    wrong = [answer for answer in answers if not gives(reference, [answer])]
    if not any(reply.kind == "answer" for _, reply in answers):
        return []  # Any two errors look alike.
    telling = sorted(wrong, key=lambda answer: work_of(answer[0]))[:1]
    if telling and work_of(telling[0][0]) > MOST_WORK:
        return []
    models = [
        Imitation(mistake)
        for mistake in MISTAKES
        if isinstance(mistake.by, Stateful) or (telling and gives(Imitation(mistake), telling))
    ]
    models = [model for model in models if gives(model, answers)]
    more = answers_to(generated_sample(variant)) if models else []
    if not wrong and gives(reference, more):
        return []
    return [model.mistake for model in models if model.mistake and gives(model, more)]


def is_alike(request: Request, modelled: Reply, reply: Reply, tolerance: float) -> bool:
    """Tell whether a model answers as the implementation did, or fails as it did."""
    if modelled.kind != ("error" if reply.kind in BROKEN else reply.kind):
        return False
    if reply.kind != "answer" or modelled.value == reply.value:
        return True
    shape = OPERATIONS[request.operation].answer
    return has_shape(shape, modelled.value) and same(modelled.value, reply.value, tolerance)


def best_match(matches: list[Mistake], *preferred_rules: set[str]) -> Mistake | None:
    """Narrow the matches down by their rules, and return the only one left, if only one is."""
    for rules in preferred_rules:
        matches = [mistake for mistake in matches if mistake.rule in rules] or matches
    return matches[0] if len(matches) == 1 else None
