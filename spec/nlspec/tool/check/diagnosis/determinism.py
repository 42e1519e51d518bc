"""Telling a target whose answers vary from one that keeps state.

Both can answer one request in two ways. Only the first does so after the very same requests.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from nlspec.tool.check.inputs.axes import ties_of
from nlspec.tool.core.checks import Call, WrongReply
from nlspec.tool.core.operations import Variant
from nlspec.tool.core.requests import GivenUp, Request, Target

from .reducer import minimize
from .trials import Trials, call_for

CHEAP = 5  # the most requests that one may count as, and still be repeated often
COST_OF_A_START = 100  # in requests
REPEATS = 30  # of the request, in each process
PROCESSES = 8  # that must all agree, before we say that answers do not vary
MOST_PROCESSES = 70  # in which to look for a wrong answer that has not come back


@dataclass(frozen=True)
class Determinism:
    """Whether a target always answers a request alike, and if not, why."""

    outcome: Literal["deterministic", "varies", "keeps state", "not repeated"]
    after: Sequence[Request] = ()  # for a target that keeps state, what makes it go wrong


DETERMINISTIC = Determinism("deterministic")


def determinism(wrong: WrongReply, history: Sequence[Request], target: Target) -> Determinism:
    """Repeat a failed call in fresh processes, alone and after its history, and classify the
    outcome.
    """
    with Trials.of(target) as trials:
        call = wrong.call
        is_cheap = trials.cost_of(call.request) <= CHEAP and wrong.reply_kind != "broken"
        first = rightness(call, [], REPEATS if is_cheap else 2, trials)
        if not any(first):
            others = PROCESSES if ties_of(call.request.variant) and is_cheap else 1
            return (
                DETERMINISTIC if agree(first, call, [], others, trials) else Determinism("varies")
            )
        if not agree(first, call, [], PROCESSES, trials):
            return Determinism("varies")
        if not all(first):
            return Determinism("keeps state", [call.request])
        after = spoiling_history(call, history, trials)
        if after:
            repeatable = agree([False], call, after, PROCESSES, trials)
            return Determinism("keeps state", after) if repeatable else Determinism("varies")
        if not agree(first, call, [], MOST_PROCESSES, trials):
            return Determinism("varies")
        return Determinism("not repeated")


def rightness(call: Call, history: Sequence[Request], repeats: int, trials: Trials) -> list[bool]:
    """In a fresh process, send the history and then repeat the call.

    Return which repeats were right.
    """
    trials.target.reset()
    with suppress(GivenUp):
        list(trials.target.ask_each(history))
    return [trials.is_right(call) for _ in range(repeats)]


def agree(
    first: list[bool], call: Call, history: Sequence[Request], processes: int, trials: Trials
) -> bool:
    """Tell whether each of so many fresh processes is right and wrong just as the first was."""
    return all(rightness(call, history, len(first), trials) == first for _ in range(processes))


def spoiling_history(call: Call, history: Sequence[Request], trials: Trials) -> Sequence[Request]:
    """Find a short stretch of the earlier requests after which the answer is wrong, if there is
    one.
    """

    def spoils(stretch: Sequence[Request]) -> bool:
        return bool(stretch) and rightness(call, stretch, 1, trials) == [False]

    def without(stretch: Sequence[Request], start: int, stop: int) -> Sequence[Request] | None:
        shorter = [*stretch[:start], *stretch[stop:]]
        trials.spent += len(shorter) + COST_OF_A_START
        is_affordable = trials.spent < 4 * len(history) + 40 * COST_OF_A_START
        return shorter if is_affordable and spoils(shorter) else None

    stretches = (history[-size:] for size in (1, 64, len(history)))
    return minimize(next(filter(spoils, stretches), ()), len, without, most_misses=1)


def wrong_on_a_plain_tie(variant: Variant, target: Target) -> WrongReply | None:
    """Ask simple ties in fresh processes until one is answered wrongly, and return that reply."""
    calls = [call for request in ties_of(variant) if (call := call_for(request))]
    with Trials.of(target) as trials:
        for _ in range(MOST_PROCESSES if calls else 0):
            trials.target.reset()
            for call in calls * REPEATS:
                outcome = trials.outcome(call)
                if isinstance(outcome, WrongReply):
                    return outcome
    return None
