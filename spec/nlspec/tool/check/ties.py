"""Ties. An implementation that breaks them by hash order is right only by luck."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import product
from math import prod
from typing import Any

from nlref.counting import commonest
from nlspec.contract.compare import same
from nlspec.contract.operations import Request
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.core.patching import replacing

from .replies import BROKEN, WRONG_ANSWER, Failure, Implementation, Reply

MOST_COMBINATIONS = 64  # of ways to break the ties in one call, that are all tried
PROCESSES = 8  # that must agree, before we say that answers do not vary


def answer_with(request: Request, choose: Callable[[list[str]], str]) -> Any:
    """Return the reference's answer, with a function choosing the winner of each tie."""

    def winner(counts: Mapping[str, int]) -> str:
        most = max(counts.values())
        tied = [key for key in counts if counts[key] == most]
        return choose(tied) if tied[1:] else tied[0]

    with replacing({commonest: winner}):
        return answer_if_any(request)


def tie_sizes(request: Request) -> list[int]:
    """Return the number of candidates in each tie that the reference breaks for a request."""
    sizes = []

    def first(tied: list[str]) -> str:
        sizes.append(len(tied))
        return tied[0]

    answer_with(request, first)
    return sizes


def possible_answers(request: Request, sizes: list[int]) -> Iterator[Any]:
    """Yield the answer for each way to break the ties of a request."""
    picks: list[int] = []
    for combination in product(*map(range, sizes)):
        picks[:] = combination
        yield answer_with(request, lambda tied: tied[picks.pop(0) % len(tied) if picks else 0])


def is_other_tie_break(failure: Failure, tolerance: float) -> bool:
    """Tell whether a wrong answer comes from breaking ties otherwise.

    A call with too many ties to try every way is given the benefit of the doubt.
    """
    request = failure.call.request
    sizes = tie_sizes(request) if failure.problem == WRONG_ANSWER else []
    if not sizes or prod(sizes) > MOST_COMBINATIONS:
        return bool(sizes)
    answers = possible_answers(request, sizes)
    return any(same(answer, failure.reply.value, tolerance) for answer in answers)


def fresh_replies(
    implementation: Implementation, requests: Sequence[Request], hash_seed: int
) -> list[Reply]:
    """Return what a new process replies to some requests, or nothing if none can be started."""
    fresh = implementation.fresh(hash_seed)
    if fresh is None:
        return []
    implementation.close()  # two at once might share a scratch file
    replies = []
    with closing(fresh):
        for request in requests:
            replies.append(fresh.ask(request))
            if replies[-1].kind in BROKEN:
                break
    return replies


def answers_vary(implementation: Implementation, requests: Sequence[Request]) -> bool:
    """Tell whether new processes answer the same requests differently.

    An object that cannot be started again is assumed to, since there is no way to find out.
    """
    first = fresh_replies(implementation, requests, 0)
    others = (fresh_replies(implementation, requests, seed) for seed in range(1, PROCESSES))
    return not first or not all(are_alike(first, replies) for replies in others)


def are_alike(replies: list[Reply], others: list[Reply]) -> bool:
    """Compare two series of replies. The wording of errors does not count."""
    return all(
        one.kind == other.kind and (one.kind != "answer" or same(one.value, other.value))
        for one, other in zip(replies, others, strict=False)
    )
