"""Ordering procedures or systems by a metric, without hiding ties."""

from itertools import groupby

from .study import Scores


def comparable(score: float) -> float:
    """Round a score, so that scores that differ only by floating-point error are tied."""
    return round(score, 10)


def ranks(scores: Scores, metric: str) -> list[list[str]]:
    """Groups of tied names, best first. Within a group, names keep the table's order."""

    def worse(name: str) -> float:
        return -comparable(scores[name][metric])

    return [list(group) for _, group in groupby(sorted(scores, key=worse), key=worse)]


def order(scores: Scores, metric: str) -> tuple[str, ...]:
    """The ranking as the lessons print it, where a tie looks like a lead."""
    return tuple(name for group in ranks(scores, metric) for name in group)


def ranking(scores: Scores, metric: str) -> str:
    return " > ".join(" = ".join(group) for group in ranks(scores, metric))


def place(scores: Scores, metric: str, name: str) -> int:
    """1, plus the number of names that score strictly more."""
    return 1 + sum(
        comparable(row[metric]) > comparable(scores[name][metric]) for row in scores.values()
    )
