"""Putting a law to a target: hypothesis makes the examples, and this finds the answer to blame."""

import time
from contextlib import suppress
from functools import cache, partial, wraps
from types import SimpleNamespace
from typing import Any

import hypothesis

import nlref
from nlspec.tool.basics.discovery import modules_of
from nlspec.tool.model.checks import MOST_GAPS, Call, Check, Effort, Missing, WrongReply, judge
from nlspec.tool.model.laws import LAWS, Law, Test
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.model.requests import GivenUp, Reply, Request, Target
from nlspec.tool.model.shapes import has_shape

DEEP_ROUNDS = 13  # each with a seed of its own

Example = dict[str, Any]  # the arguments that hypothesis drew for a law


@cache
def all_laws() -> list[Law]:
    modules_of("nlspec.laws")  # importing a law files it
    return list(LAWS)


def law_check(law: Law) -> Check:
    run = partial(check_law, law)
    return Check(law.rule, law.name, law.operation, "law", run, remark=law.statement)


def law_checks() -> list[Check]:
    return [law_check(law) for law in all_laws()]


class StopSearch(BaseException):
    """Hypothesis would take an Exception for one more failure to shrink."""


class NoAnswer(Exception):
    """A law cannot go on from a reply that is no answer of the right shape."""


def check_law(law: Law, target: Target, effort: Effort) -> None:
    """Raise the smallest wrong reply that is found in the time allowed, or else a gap."""
    statement = law.test.hypothesis.inner_test
    search = Search(law.operation, statement, target, effort.shrink_seconds)

    @wraps(statement)
    def attempt(impl: None, **example: Any) -> None:
        search.attempt(example)

    law.test.hypothesis.inner_test = attempt
    try:
        with suppress(StopSearch, WrongReply, hypothesis.errors.Flaky):
            for round_number in range(DEEP_ROUNDS if effort.deep else 1):
                hypothesis.seed(effort.seed + round_number)(law.test)(impl=None)
    finally:
        law.test.hypothesis.inner_test = statement
    if search.smallest:
        raise search.smallest
    if search.given_up:
        raise GivenUp
    if search.gaps:
        raise search.gaps[0]


class Search:
    """What has been seen of one law so far."""

    def __init__(self, operation: str, statement: Test, target: Target, seconds: float) -> None:
        self.try_example = partial(try_example, operation, statement, target)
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


def try_example(operation: str, statement: Test, target: Target, example: Example) -> None:
    """When the law breaks, blame the first answer that the reference would not have given."""
    asked: list[tuple[Request, Reply]] = []

    def ask(*args: Any, **kwargs: Any) -> Any:
        request = Request.of(operation, *args, **kwargs)
        reply = target.ask(request)
        asked.append((request, reply))
        if reply.kind != "answer" or not has_shape(OPERATIONS[operation].answer, reply.value):
            raise NoAnswer
        return reply.value

    # Under `python -O` a law asserts nothing, so there every answer is compared.
    if holds(statement, SimpleNamespace(**{operation: ask}), example) and __debug__:
        return
    for request, reply in asked:
        if wrong := judge(Call(request, request.reference_answer()), reply):
            raise wrong
    # Every answer is within the tolerance. So rounding broke the law, or the reference does.
    if not holds(statement, nlref, example):
        call = Call(request, reply.value)
        raise WrongReply(call, reply, "broke a law that the reference breaks too")


def holds(statement: Test, impl: Any, example: Example) -> bool:
    try:
        statement(impl, **example)
    except (AssertionError, NoAnswer, ArithmeticError, LookupError):  # a wrong answer can cause any
        return False
    return True
