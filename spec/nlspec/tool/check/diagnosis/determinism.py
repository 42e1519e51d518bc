"""Telling a target whose answers vary from one that keeps state.

Both can answer one request in two ways. Only the first does so after the very same requests.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from nlref.counting import commonest
from nlspec.tool.check.inputs.axes import ties_of
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.core.checks import Call, WrongReply, judge
from nlspec.tool.core.compare import same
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
    hash_seeds: tuple[int, ...] = ()  # for one that varies with the hash seed, two that differ


DETERMINISTIC = Determinism("deterministic")


def determinism(wrong: WrongReply, history: Sequence[Request], target: Target) -> Determinism:
    """Repeat a failed call in fresh processes, alone and after its history, and classify the
    outcome.
    """
    with Trials.of(target) as trials:
        call = wrong.call
        is_cheap = trials.cost_of(call.request) <= CHEAP and wrong.reply_kind != "broken"
        first = outcomes(call, [], REPEATS if is_cheap else 2, trials)
        is_ever_right, is_always_right = True in first, first == [True] * len(first)
        may_vary = is_ever_right or (is_cheap and ties_of(call.request.variant))
        if varying := variation(first, call, PROCESSES if may_vary else 1, trials):
            return varying
        if not is_ever_right:
            return DETERMINISTIC
        if not is_always_right:
            return Determinism("keeps state", [call.request])
        after = spoiling_history(call, history, trials)
        if not after:
            return variation(first, call, MOST_PROCESSES, trials) or Determinism("not repeated")
        if any(outcomes(call, after, 1, trials) == [True] for _ in range(PROCESSES)):
            return Determinism("varies")
        return Determinism("keeps state", after)


def outcomes(
    call: Call, history: Sequence[Request], repeats: int, trials: Trials, hash_seed: int = 1
) -> list[Any]:
    """In a fresh process, send the history and then repeat the call.

    Return True for each right reply, and for each other a list of what it has that is wrong.
    """
    trials.target.restart(hash_seed)
    with suppress(GivenUp):
        list(trials.target.ask_each(history))
    found = [trials.outcome(call) for _ in range(repeats)]
    return [[x.at.actual if x.at else None] if isinstance(x, WrongReply) else x for x in found]


def variation(first: list[Any], call: Call, processes: int, trials: Trials) -> Determinism | None:
    """Look for a fresh process that answers otherwise than the first, under other hash seeds.

    The seed is what decides if each of the two then gives its own answers every time.
    """

    def is_alike(wanted: list[Any], hash_seed: int) -> bool:
        return same(wanted, outcomes(call, [], len(first), trials, hash_seed))

    for seed in range(2, 2 + processes):
        other = outcomes(call, [], len(first), trials, seed)
        if not same(first, other):
            is_seeded = all(is_alike(first, 1) and is_alike(other, seed) for _ in range(PROCESSES))
            return Determinism("varies", hash_seeds=(1, seed) if is_seeded else ())
    return None


def spoiling_history(call: Call, history: Sequence[Request], trials: Trials) -> Sequence[Request]:
    """Find a short stretch of the earlier requests after which the answer is wrong, if there is
    one.
    """

    def spoils(stretch: Sequence[Request]) -> bool:
        return bool(stretch) and outcomes(call, stretch, 1, trials) != [True]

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
        for seed in range(1, MOST_PROCESSES if calls else 0):
            trials.target.restart(seed)
            for call in calls * REPEATS:
                outcome = trials.outcome(call)
                if isinstance(outcome, WrongReply):
                    return outcome
    return None


def rests_on_a_tie(wrong: WrongReply) -> bool:
    """Tell whether a wrong answer's call has another right answer if ties go the other way."""
    backwards = AlteredReference(borrowed={commonest: lambda x: max(reversed(x), key=x.get)})
    return bool(wrong.at and judge(wrong.call, backwards.ask(wrong.call.request)))
