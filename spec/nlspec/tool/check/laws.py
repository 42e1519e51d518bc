"""Putting a law to a target: hypothesis makes the examples, and this finds the answer to blame."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from inspect import Signature
from random import Random
from runpy import run_path
from types import SimpleNamespace
from typing import Any
from unittest import SkipTest

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.errors import InvalidArgument

import nlref
from nlspec.contract import modules_of
from nlspec.contract.laws import Law
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import has_shape
from nlspec.inputs import Profile
from nlspec.tool.core.checks import Call, Check, Missing, WrongReply, judge
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.targets import Reply, Target

Example = dict[str, Any]  # the arguments that hypothesis drew for a law

EXAMPLES = 50
DEEP_EXAMPLES = 520
BYTES_OF_AN_EXAMPLE = 8192  # the most that hypothesis reads

# The settings of the proof, and the base of those of a check. They ignore CI's own profile.
LAW_SETTINGS = settings(
    settings.get_profile("default"),
    max_examples=EXAMPLES,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)


class NoAnswer(Exception):
    """A law cannot go on from a reply that is no answer of the right shape."""


@cache
def all_laws() -> list[Law]:
    """Return the laws of every file in laws/, in the order in which they are written."""
    laws = [law for module in modules_of("nlspec.laws") for law in laws_among(vars(module))]
    return list(dict.fromkeys(laws))


def laws_among(names: dict[str, Any]) -> list[Law]:
    return [held.law for held in names.values() if isinstance(getattr(held, "law", None), Law)]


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
    """Return a law's `@example`s, and those that its strategies make of seeded random bytes.

    Hypothesis's own search also draws constants from whatever modules are imported, so one seed
    would give each front end, and each project, other examples.
    """
    examples = []
    test = copy_of_test(law)
    test.hypothesis.inner_test = lambda impl=None, **example: examples.append(example)
    with suppress(InvalidArgument):  # the law has settings of its own, which then apply
        settings(LAW_SETTINGS, phases=[Phase.explicit])(test)
    with suppress(SkipTest):  # it has no @example
        seed(profile.seed)(test)(impl=None)

    test.__signature__ = Signature()  # the fuzzer passes no `impl`
    random = Random(f"{law.id} {profile.seed}")
    for _ in range(DEEP_EXAMPLES if profile.deep else EXAMPLES):
        test.hypothesis.fuzz_one_input(random.randbytes(BYTES_OF_AN_EXAMPLE))
    if not examples:
        raise UserError(f"the strategies of the law {law.id} made no example. Filter less.")
    return examples


def copy_of_test(law: Law) -> Any:
    """Run a law's file again, for a copy of its test that can be changed."""
    names = run_path(str(law.file), run_name=law.body.__module__)
    return next(copy.test for copy in laws_among(names) if copy.id == law.id)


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
