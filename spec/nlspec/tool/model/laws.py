"""How a predicate and its strategies become a check."""

import inspect
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st

import nlref
from nlspec.tool.model.checks import Call, Check, Effort, Failure, Missing, judge
from nlspec.tool.model.compare import misfit
from nlspec.tool.model.operations import OPERATIONS, Reply, Request, Target

QUICK_EXAMPLES, DEEP_EXAMPLES = 40, 500

Op = Callable[..., Any]  # an operation of the target, called as the reference's would be
Predicate = Callable[..., bool]

LAWS: list[Check] = []


def law(rule: str, *strategies: st.SearchStrategy[Any]) -> Callable[[Predicate], Predicate]:
    """Register a predicate. Its first parameter names the operation that the target supplies.

    The strategies fill the other parameters, and are the law's preconditions.
    """

    def register(holds: Predicate) -> Predicate:
        operation = next(iter(inspect.signature(holds).parameters))
        run = partial(check_law, holds, operation, st.tuples(*strategies))
        name = holds.__name__.replace("_", "-")
        LAWS.append(Check(rule, name, operation, "law", run, remark=inspect.getdoc(holds) or ""))
        return holds

    return register


def for_examples(strategy: st.SearchStrategy[Any], test: Op, seed: int, examples: int) -> None:
    """Every setting is spelt out, so that neither CI nor a profile changes the examples."""

    @hypothesis.seed(seed)
    @settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def run(example: Any) -> None:
        test(example)

    run()


class Enough(BaseException):
    """Ends a search. Hypothesis would take an Exception for one more failure to shrink."""


def check_law(
    holds: Predicate,
    operation: str,
    strategy: st.SearchStrategy[Any],
    target: Target,
    effort: Effort,
) -> None:
    """Raise the smallest failure that is found in the time allowed."""
    failures: list[Failure] = []
    gaps: list[Missing] = []
    answered, deadline = False, float("inf")

    def attempt(example: tuple[Any, ...]) -> None:
        nonlocal answered, deadline
        if time.monotonic() >= deadline or (len(gaps) >= 10 and not answered):
            raise Enough
        try:
            check_example(holds, operation, example, target)
            answered = True
        except Missing as gap:
            gaps.append(gap)
        except Failure as failure:
            failures[:] = [min([failure, *failures], key=lambda each: each.size)]
            allowed = 0 if failure.reply_kind == "broken" else effort.shrink_seconds
            deadline = min(deadline, time.monotonic() + allowed)
            raise

    with suppress(Enough, Failure, hypothesis.errors.Flaky):
        examples = DEEP_EXAMPLES if effort.deep else QUICK_EXAMPLES
        for_examples(strategy, attempt, effort.seed, examples)
    if failures or gaps:
        raise [*failures, *gaps][0]


def check_example(
    holds: Predicate, operation: str, example: tuple[Any, ...], target: Target
) -> None:
    """When the law breaks, blame the first answer that the reference would not have given."""
    asked: list[tuple[Request, Reply]] = []

    def op(*args: Any, **kwargs: Any) -> Any:
        request = Request.of(operation, *args, **kwargs)
        reply = target.ask(request)
        asked.append((request, reply))
        if reply.kind != "answer" or misfit(OPERATIONS[operation].shape, reply.value):
            raise ValueError("there is no answer to go on with")
        return reply.value

    with suppress(ArithmeticError, LookupError, ValueError):  # a wrong answer can cause any
        if holds(op, *example):
            return
    for request, reply in asked:
        if failure := judge(Call(request, request.reference_answer()), reply):
            raise failure
    # Every answer is within the tolerance. So rounding broke the law, or the reference does.
    if not holds(getattr(nlref, operation), *example):
        raise Failure(
            Call(request, reply.value), reply, "broke a law that the reference breaks too"
        )
