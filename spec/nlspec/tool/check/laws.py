"""The laws as checks. Hypothesis runs each one against the implementation, and shrinks failures."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from runpy import run_path
from typing import Any

import orjson
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.errors import Flaky, InvalidArgument

from nlspec.contract import modules_of
from nlspec.contract.laws import Law
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import has_shape
from nlspec.inputs import Profile
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.core.checks import Call, Check
from nlspec.tool.core.errors import NotRun, UserError

from .replies import BROKEN, Failure, Reply

EXAMPLES, DEEP_EXAMPLES = 50, 520
LAW_SETTINGS = settings(
    settings.get_profile("default"),  # whatever profile the user's own tests have
    max_examples=EXAMPLES,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
)

Ask = Callable[[Request], Reply]
Judge = Callable[[Request, Reply], Failure | None]


class Stop(BaseException):
    """Ends a law at once. Hypothesis lets it through, since it is not an Exception."""


class LawBroken(Exception):
    """An example broke the law, so hypothesis should shrink it."""


class Unavailable(NotRun):
    """A law cannot be run, because of one of the other operations that it calls."""

    def __init__(self, operation: str) -> None:
        super().__init__(
            f"this law also calls {operation}, which is not selected, not implemented or not "
            "responding"
        )
        self.operation = operation


@cache
def all_laws() -> list[Law]:
    """Return the laws of every file in laws/, in the order in which they are written."""
    laws = [law for module in modules_of("nlspec.laws") for law in laws_among(vars(module))]
    return list(dict.fromkeys(laws))


def laws_among(names: dict[str, Any]) -> list[Law]:
    return [held.law for held in names.values() if isinstance(getattr(held, "law", None), Law)]


def law_checks() -> list[Check]:
    return [
        Check(
            law.rule,
            law.name,
            law.operation,
            "law",
            partial(reference_calls, law.id),
            remark=law.statement,
            also_calls=law.also_calls,
        )
        for law in all_laws()
    ]


def configure(test: Any, deep: bool, **others: Any) -> None:
    """Give one hypothesis test our settings, unless it has its own. No profile is changed."""
    with suppress(InvalidArgument):
        settings(LAW_SETTINGS, max_examples=DEEP_EXAMPLES if deep else EXAMPLES, **others)(test)


@cache
def copies_of_laws(file: Path, deep: bool) -> dict[str, Law]:
    """Run a file of laws again, since a hypothesis test can be given settings only once."""
    laws = laws_among(run_path(str(file), run_name=f"nlspec.laws.{file.stem}"))
    for law in laws:
        configure(law.test, deep)
    return {law.id: law for law in laws}


class LawRun:
    """One run of a law. Afterwards, `failure` is the wrong reply behind the smallest example."""

    def __init__(self, law_id: str, ask: Ask, judge: Judge, shrink: bool = True) -> None:
        [self.law] = [law for law in all_laws() if law.id == law_id]
        self.ask, self.judge, self.shrink = ask, judge, shrink
        self.exchanges: list[tuple[Request, Reply]] = []  # those of the current example
        self.failure: Failure | None = None
        self.answered: set[str] = set()  # the operations that have had a reply
        self.missing: set[str] = set()  # those that are not implemented, at least for some input

    def run(self, profile: Profile) -> None:
        if not __debug__:
            raise NotRun("`python -O` switches off the assertions of the laws")
        test = copies_of_laws(self.law.file, profile.deep)[self.law.id].test
        test.hypothesis.inner_test = self.try_example
        with suppress(Stop, LawBroken, Flaky):
            seed(profile.seed)(test)(impl=self.law.impl(lambda name: partial(self.call, name)))

    def call(self, operation: str, *args: Any, **kwargs: Any) -> Any:
        request = Request.of(operation, *args, **kwargs)
        follows_another = any(earlier.operation != operation for earlier, _ in self.exchanges)
        if follows_another and answer_if_any(request) is None:
            raise LawBroken  # An earlier answer has made this request invalid, so it is not sent.
        reply = self.ask(request)
        self.exchanges.append((request, reply))
        (self.missing if reply.kind == "missing" else self.answered).add(operation)
        if operation not in self.answered:
            raise Stop
        if reply.kind != "answer" or not has_shape(OPERATIONS[operation].answer, reply.value):
            raise LawBroken
        return reply.value

    def try_example(self, *args: Any, **kwargs: Any) -> None:
        """Try one example. If it breaks the law, blame the first reply that is wrong.

        Where every reply is within the tolerance, only rounding broke the law, and that is allowed.
        """
        self.exchanges = []
        try:
            self.law.body(*args, **kwargs)
        except AttributeError as error:  # such as an operation that `@law` does not list
            raise UserError(f"the law {self.law.id} cannot run. {error}") from None
        except (LawBroken, AssertionError, ArithmeticError, LookupError, ValueError):
            for exchange in self.exchanges:
                if failure := self.judge(*exchange):
                    self.failure = failure
                    is_final = failure.reply.kind in BROKEN or not self.shrink
                    raise (Stop if is_final else LawBroken) from None
            if not self.missing and all(map(is_exact, self.exchanges)):
                raise UserError(
                    f"the reference itself breaks the law {self.law.id}, so no implementation "
                    "can be checked. Run plain `pytest` to see how."
                ) from None


def is_exact(exchange: tuple[Request, Reply]) -> bool:
    request, reply = exchange
    return bool(reply.value == request.reference_answer())


def reference_calls(law_id: str, profile: Profile) -> list[Call]:
    """Return the calls that a law makes when it runs against the reference."""
    calls = []

    def ask(request: Request) -> Reply:
        answer = request.reference_answer()
        calls.append(Call(request, orjson.loads(orjson.dumps(answer))))  # the law may change it
        return Reply("answer", answer)

    LawRun(law_id, ask, lambda request, reply: None).run(profile)
    return calls
