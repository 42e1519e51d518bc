"""Putting a law to a target: hypothesis makes the examples, and this finds the answer to blame."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, wraps
from types import SimpleNamespace
from typing import Any
from unittest import mock

import hypothesis
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

import nlref
from nlspec.tool.basics.discovery import modules_of
from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.checks import MOST_GAPS, Call, Check, Effort, Missing, WrongReply, judge
from nlspec.tool.model.laws import DEEP_EXAMPLES, EXAMPLES, PROFILE, Law, Test
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.model.requests import GivenUp, Reply, Request, Target
from nlspec.tool.model.shapes import has_shape

Example = dict[str, Any]  # the arguments that hypothesis drew for a law


@cache
def all_laws() -> list[Law]:
    """Return the laws of every file in laws/, in the order in which they are written."""
    found = [held for module in modules_of("nlspec.laws") for held in vars(module).values()]
    laws = [held.law for held in found if isinstance(getattr(held, "law", None), Law)]
    return list(dict.fromkeys(laws))


def law_check(law: Law) -> Check:
    run = partial(check_law, law)
    return Check(law.rule, law.name, law.operation, "law", run, remark=law.statement)


def law_checks() -> list[Check]:
    return [law_check(law) for law in all_laws()]


class StopSearch(BaseException):
    """Hypothesis would take an Exception for one more failure to shrink."""


class NoAnswer(Exception):
    """A law cannot go on from a reply that is no answer of the right shape."""


def for_each_example(law: Law, effort: Effort, attempt: Callable[[Example], None]) -> None:
    """Call `attempt` with each of a law's examples, and shrink one for which it raises.

    This builds a test of its own from the law's strategies and `@example`s, so that no profile or
    flag of hypothesis changes what a target is sent.
    """

    @wraps(law.body)
    def body(impl: None, **example: Any) -> None:
        attempt(example)

    test: Any = hypothesis.given(**law.test.hypothesis._given_kwargs)(body)
    test.hypothesis_explicit_examples = getattr(law.test, "hypothesis_explicit_examples", [])
    settings = hypothesis.settings(
        PROFILE,
        max_examples=DEEP_EXAMPLES if effort.deep else EXAMPLES,
        phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate, hypothesis.Phase.shrink],
        verbosity=hypothesis.Verbosity.quiet,
    )
    vars(test).pop("_hypothesis_internal_settings_applied", None)  # the law's own, if it has any
    # Hypothesis also draws constants from whatever local modules are imported, and has no setting
    # against that. One seed would then give each front end, and each project, other examples.
    with mock.patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={}):
        hypothesis.seed(effort.seed)(settings(test))(impl=None)


def check_law(law: Law, target: Target, effort: Effort) -> None:
    """Raise the smallest wrong reply that is found in the time allowed, or else a gap."""
    search = Search(law, target, effort.shrink_seconds)
    with suppress(StopSearch, WrongReply, hypothesis.errors.Flaky):
        for_each_example(law, effort, search.attempt)
    if search.smallest:
        raise search.smallest
    if search.given_up:
        raise GivenUp
    if search.gaps:
        raise search.gaps[0]


class Search:
    """What has been seen of one law so far."""

    def __init__(self, law: Law, target: Target, seconds: float) -> None:
        self.try_example = partial(try_example, law, target)
        self.shrink_seconds = seconds
        self.deadline = float("inf")
        self.smallest: WrongReply | None = None
        self.gaps: list[Missing] = []
        self.answered = False
        self.given_up = False

    def attempt(self, example: Example) -> None:
        only_gaps = len(self.gaps) >= MOST_GAPS and not self.answered
        if only_gaps or time.monotonic() >= self.deadline:
            raise StopSearch
        try:
            self.try_example(example)
            self.answered = True
        except GivenUp:
            self.given_up = True
            raise StopSearch from None
        except Missing as gap:
            self.gaps.append(gap)
        except WrongReply as wrong:
            if self.smallest is None or wrong.size <= self.smallest.size:
                self.smallest = wrong
            seconds = 0 if wrong.reply_kind == "broken" else self.shrink_seconds
            self.deadline = min(self.deadline, time.monotonic() + seconds)
            raise


def try_example(law: Law, target: Target, example: Example) -> None:
    """When the law breaks, blame the first answer that the reference would not have given."""
    operation = law.operation
    asked: list[tuple[Request, Reply]] = []

    def ask(*args: Any, **kwargs: Any) -> Any:
        request = Request.of(operation, *args, **kwargs)
        reply = target.ask(request)
        asked.append((request, reply))
        if reply.kind != "answer" or not has_shape(OPERATIONS[operation].answer, reply.value):
            raise NoAnswer
        return reply.value

    # Under `python -O` a law asserts nothing, so there every answer is compared.
    if holds(law.body, SimpleNamespace(**{operation: ask}), example) and __debug__:
        return
    for request, reply in asked:
        if wrong := judge(Call(request, request.reference_answer()), reply):
            raise wrong
    # Every answer is within the tolerance. So rounding broke the law, or the reference does.
    if not holds(law.body, nlref, example):
        raise UserError(
            f"the reference itself breaks the law {law.id}, so it cannot judge a target. "
            "Run `pytest spec/nlspec/laws` to see how."
        )


def holds(statement: Test, impl: Any, example: Example) -> bool:
    try:
        statement(impl, **example)
    except (AssertionError, NoAnswer, ArithmeticError, LookupError):  # a wrong answer can cause any
        return False
    return True
