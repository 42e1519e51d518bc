"""Putting a law to a target: hypothesis makes the examples, and this finds the answer to blame."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial, wraps
from types import SimpleNamespace
from typing import Any

import hypothesis
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

import nlref
from nlspec.contract.laws import DEEP_EXAMPLES, EXAMPLES, LAW_SETTINGS, Law
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import has_shape
from nlspec.tool.core.checks import Call, Check, Missing, Profile, WrongReply, judge
from nlspec.tool.core.discovery import modules_of
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.targets import Reply, Request, Target

Example = dict[str, Any]  # the arguments that hypothesis drew for a law


class NoAnswer(Exception):
    """A law cannot go on from a reply that is no answer of the right shape."""


@cache
def all_laws() -> list[Law]:
    """Return the laws of every file in laws/, in the order in which they are written."""
    found = [held for module in modules_of("nlspec.laws") for held in vars(module).values()]
    laws = [held.law for held in found if isinstance(getattr(held, "law", None), Law)]
    return list(dict.fromkeys(laws))


def law_checks() -> list[Check]:
    """Make a check of each law."""
    return [
        Check(
            law.rule,
            law.name,
            law.operation,
            "law",
            partial(reference_calls, law),
            remark=law.statement,
            cache_key=law.id,
            is_seeded=True,
        )
        for law in all_laws()
    ]


@cache
def examples_of(law: Law, profile: Profile) -> list[Example]:
    """Return a law's `@example`s, and those that hypothesis draws for it.

    This builds a test of its own from the law's strategies, so that no profile or flag of
    hypothesis changes what a target is sent.
    """
    from unittest import mock  # it is slow to import, and a prepared check does without

    examples = []

    @wraps(law.body)
    def collect(impl: None, **example: Any) -> None:
        examples.append(example)

    test: Any = hypothesis.given(**law.test.hypothesis._given_kwargs)(collect)
    test.hypothesis_explicit_examples = getattr(law.test, "hypothesis_explicit_examples", [])
    vars(test).pop("_hypothesis_internal_settings_applied", None)  # the law's own, if it has any
    settings = hypothesis.settings(
        LAW_SETTINGS,
        max_examples=DEEP_EXAMPLES if profile.deep else EXAMPLES,
        phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
    )
    # Hypothesis also draws constants from whatever local modules are imported, and has no setting
    # against that. One seed would then give each front end, and each project, other examples.
    with mock.patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={}):
        hypothesis.seed(profile.seed)(settings(test))(impl=None)
    return examples


def reference_calls(law: Law, profile: Profile) -> Iterator[Call]:
    """Run a law on the reference, and yield each call that it makes, with its answer."""
    if not __debug__:
        raise NotRun("a law's calls stand in `assert` statements, which `python -O` leaves out")
    calls = []

    def ask(*args: Any, **kwargs: Any) -> Any:
        request = Request.of(law.operation, *args, **kwargs)
        calls.append(Call(request, request.reference_answer()))
        return getattr(nlref, law.operation)(*args, **kwargs)  # a copy, which the law may change

    if not all(holds(law, ask, example) for example in examples_of(law, profile)):
        raise UserError(
            f"the reference itself breaks the law {law.id}, so it cannot judge a target. "
            "Run `pytest spec/nlspec/laws` to see how."
        )
    yield from calls


def require_the_law(check: Check, wrong: WrongReply, target: Target, profile: Profile) -> None:
    """Run a law on a target that gave one of its calls a wrong answer. Raise if the law breaks.

    One that answers all those calls rightly keeps the law, since the reference does.
    """
    if not __debug__:  # the law would assert nothing
        raise wrong
    [law] = [each for each in all_laws() if each.id == check.id]
    for example in examples_of(law, profile):
        with suppress(Missing):
            try_example(law, target, example)
    if not judge(wrong.call, target.ask(wrong.call.request)):
        raise wrong  # its answers vary, so it kept the law only by luck


def try_example(law: Law, target: Target, example: Example) -> None:
    """If the law breaks, raise the first reply that the reference would not have given."""
    asked: list[tuple[Request, Reply]] = []

    def ask(*args: Any, **kwargs: Any) -> Any:
        request = Request.of(law.operation, *args, **kwargs)
        reply = target.ask(request)
        asked.append((request, reply))
        if reply.kind != "answer" or not has_shape(OPERATIONS[law.operation].answer, reply.value):
            raise NoAnswer
        return reply.value

    if holds(law, ask, example):
        return
    for request, reply in asked:  # if all are within the tolerance, only rounding broke the law
        if wrong := judge(Call(request, request.reference_answer()), reply):
            raise wrong


def holds(law: Law, operation: Any, example: Example) -> bool:
    """Tell whether a law holds for one example, with this function as its operation."""
    try:
        law.body(SimpleNamespace(**{law.operation: operation}), **example)
    except (AssertionError, NoAnswer, ArithmeticError, LookupError):  # a wrong answer can cause any
        return False
    return True
