"""Telling a target whose answers vary from one that keeps state.

Both can answer one request in two ways. Only the first does so after the very same requests.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nlref.counting import commonest
from nlspec.contract.compare import same
from nlspec.contract.operations import Request, Variant
from nlspec.inputs.families import ties_of
from nlspec.tool.check.altered import AlteredReference
from nlspec.tool.core.checks import Call, WrongReply, judge
from nlspec.tool.core.targets import GivenUp

from .findings import Determinism, Finding
from .hints import stale_answer
from .reduction import minimize
from .trials import CHEAP, Trials, call_for

COST_OF_A_START = 100  # in requests
REPEATS = 30  # of the request, in each process
PROCESSES = 8  # that must all agree, before we say that answers do not vary
MOST_PROCESSES = 70  # in which to look for a wrong answer that has not come back

VARIES = (
    "Its answers vary: fresh processes that were sent the same requests answered this one "
    "differently. Does it follow the order of a hash table or a set?"
)
HASH_ORDER = (
    "Its answers vary with the hash seed: PYTHONHASHSEED=1 gives one answer to this call every "
    "time, and {} another. So the answer follows hash order, as that of a set of strings does. A "
    "list or a dict keeps the order in which items were met."
)
KEEPS_STATE = (
    "Asked this first, it is right, and after what stands under `after` it is wrong, every time. "
    "So it keeps state between calls."
)
NOT_REPEATED = (
    "In fresh processes it is right, also after the latest requests. Something earlier in the run, "
    "or chance, made it wrong."
)


def with_determinism(finding: Finding, trials: Trials) -> Finding:
    """Repeat a failed call in fresh processes, alone and after its history, and add the outcome.

    If its answers vary, a generated call gives way to a plain tie that goes wrong too.
    """
    with trials.restarted():
        wrong = finding.wrong
        determinism, after, seed = classified(wrong, finding.broken.history, trials)
        if determinism == "varies" and not finding.broken.is_worked_case:
            wrong = wrong_on_a_plain_tie(finding.broken.variant, trials) or wrong
            if seed and wrong.call != finding.wrong.call:
                _, _, seed = classified(wrong, (), trials)
    finding = replace(finding, wrong=wrong, determinism=determinism, after=tuple(after))
    if determinism == "keeps state":
        return finding.with_hints(KEEPS_STATE, stale_answer(wrong, after[-1]))
    if determinism == "varies":
        return finding.with_hints(HASH_ORDER.format(seed) if seed else VARIES)
    return finding.with_hints(NOT_REPEATED if determinism == "not repeated" else None)


def classified(
    wrong: WrongReply, history: Sequence[Request], trials: Trials
) -> tuple[Determinism, Sequence[Request], int]:
    """Return whether a call's answer varies, the requests that spoil it, and a hash seed.

    That is one under which it has another answer than under 1, or else 0.
    """
    call = wrong.call
    is_cheap = trials.cost_of(call.request) <= CHEAP and wrong.reply_kind != "broken"
    first = outcomes(call, [], REPEATS if is_cheap else 2, trials)
    is_ever_right, is_always_right = True in first, first == [True] * len(first)
    may_vary = is_ever_right or (is_cheap and ties_of(call.request.variant))
    if (seed := variation(first, call, PROCESSES if may_vary else 1, trials)) is not None:
        return "varies", (), seed
    if not is_ever_right:
        return "deterministic", (), 0
    if not is_always_right:
        return "keeps state", [call.request], 0
    after = spoiling_history(call, history, trials)
    if not after:
        seed = variation(first, call, MOST_PROCESSES, trials)
        return ("not repeated", (), 0) if seed is None else ("varies", (), seed)
    if any(outcomes(call, after, 1, trials) == [True] for _ in range(PROCESSES)):
        return "varies", (), 0
    return "keeps state", after, 0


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


def variation(first: list[Any], call: Call, processes: int, trials: Trials) -> int | None:
    """Look for a fresh process that answers otherwise than the first, under other hash seeds.

    Return None if there is none. Return its seed if each of the two then gives its own answers
    every time, and otherwise 0.
    """

    def is_alike(wanted: list[Any], hash_seed: int) -> bool:
        return same(wanted, outcomes(call, [], len(first), trials, hash_seed))

    for seed in range(2, 2 + processes):
        other = outcomes(call, [], len(first), trials, seed)
        if not same(first, other):
            is_seeded = all(is_alike(first, 1) and is_alike(other, seed) for _ in range(PROCESSES))
            return seed if is_seeded else 0
    return None


def spoiling_history(call: Call, history: Sequence[Request], trials: Trials) -> Sequence[Request]:
    """Find a short stretch of the earlier requests after which the answer is wrong, if there is
    one.
    """

    def spoils(stretch: Sequence[Request]) -> bool:
        return bool(stretch) and outcomes(call, stretch, 1, trials) != [True]

    def without(stretch: Sequence[Request], start: int, stop: int) -> Sequence[Request] | None:
        shorter = [*stretch[:start], *stretch[stop:]]
        is_affordable = trials.spend(len(shorter) // 20 + COST_OF_A_START)  # they go in one batch
        return shorter if is_affordable and spoils(shorter) else None

    trials.begin_search()
    stretches = (history[-size:] for size in (1, 64, len(history)))
    return minimize(next(filter(spoils, stretches), ()), len, without, most_misses=1)


def wrong_on_a_plain_tie(variant: Variant, trials: Trials) -> WrongReply | None:
    """Ask simple ties in fresh processes until one is answered wrongly, and return that reply."""
    calls = [call for request in ties_of(variant) if (call := call_for(request))]
    for seed in range(1, MOST_PROCESSES if calls else 0):
        trials.target.restart(seed)
        for call in calls * REPEATS:
            outcome = trials.outcome(call)
            if isinstance(outcome, WrongReply):
                return outcome
    return None


def rests_on_a_tie(call: Call) -> bool:
    """Tell whether a call has another right answer if ties go the other way."""
    backwards = AlteredReference(borrowed={commonest: lambda x: max(reversed(x), key=x.get)})
    return bool(judge(call, backwards.ask(call.request)))
