"""Margins: how far a statement about some scores is from being false.

A margin is 0 or more while its statement is true, and below 0 once it is false.
"""

from itertools import combinations, permutations

from .ranking import comparable, order
from .study import Scores

TIE = -1e-10  # the margin of a lead that is only a tie: the smallest step that `comparable` keeps


def above(score: float, other: float) -> float:
    """The first score is more than the second."""
    return at_least(score, other) or TIE


def at_least(score: float, other: float) -> float:
    """The first score is not less than the second."""
    gap = comparable(comparable(score) - comparable(other))
    return gap + 0.0  # adding 0.0 turns an int or -0.0 into a plain float


def equal(score: float, other: float) -> float:
    """The scores are the same. The margin is 0 at best."""
    return min(at_least(score, other), at_least(other, score))


def between(low: float, score: float, high: float) -> float:
    """A score lies in a range. The margin is the distance to the nearer end."""
    return min(at_least(score, low), at_least(high, score))


def provided(exact: float, margin: float) -> float:
    """An exact statement and another are both true. The exact one counts only once it is false."""
    return margin if exact >= 0 else min(exact, margin)


def alone_first(scores: Scores, metric: str, name: str) -> float:
    """A procedure or system scores more than each of its rivals."""
    own = scores[name][metric]
    return min(above(own, scores[rival][metric]) for rival in scores if rival != name)


def in_place(scores: Scores, metric: str, name: str, place: int) -> float:
    """Exactly `place` - 1 rivals score more than a procedure or system."""
    own = scores[name][metric]
    rivals = [scores[rival][metric] for rival in order(scores, metric) if rival != name]
    ahead = [above(score, own) for score in rivals[: place - 1]]
    not_ahead = [at_least(own, score) for score in rivals[place - 1 :]]
    return min(ahead + not_ahead)


def orders_differ(scores: Scores, metric: str, other: str) -> float:
    """Two metrics put some pair of names in opposite orders.

    A pair changes sides when the smaller of its two gaps closes.
    """
    first, second = order(scores, metric), order(scores, other)
    margins = []
    for ahead, behind in combinations(first, 2):
        gap = min(abs(at_least(scores[ahead][m], scores[behind][m])) for m in (metric, other))
        is_reversed = second.index(behind) < second.index(ahead)
        margins.append(gap if is_reversed else above(0, gap))
    return max(margins)


def winners_differ(scores: Scores, metrics: tuple[str, ...]) -> float:
    """Each metric has a sole winner of its own. The margin is that of the best assignment."""
    return max(
        min(alone_first(scores, metric, name) for metric, name in zip(metrics, names, strict=True))
        for names in permutations(scores, len(metrics))
    )
