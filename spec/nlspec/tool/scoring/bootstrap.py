"""The paired bootstrap: would a lead survive another sample of such texts?"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from .rows import Flags, Floats, Integers

RESAMPLES = 1000
AT_ONCE = 20  # resamples that are held in memory together


@dataclass(frozen=True, eq=False)
class ByKind:
    """A tally of spans, kind by kind. Most sentences have none of most kinds, so it lists them."""

    sentences: Integers  # of each span
    kinds: Integers  # of each span
    size: int  # how many kinds there are


Item = TypeVar("Item")
Tally = Floats | Integers | Flags | ByKind  # an array has a number for every text or sentence
Tallies = dict[str, Tally]
Sums = dict[str, Floats]  # of each tally: by resample, or by kind and then by resample
Metrics = Callable[[Sums], dict[str, Floats]]


def with_progress(items: Iterable[Item], doing: str) -> Iterable[Item]:
    """Show a progress bar on a terminal, once the work has taken a moment."""
    return tqdm(items, doing, delay=0.5, leave=False, disable=None)


def weighted_sums(tally: Tally, how_often: Floats) -> Floats:
    """Sum a tally over some resamples. `how_often` says how often each of them drew each text."""
    if not isinstance(tally, ByKind):
        return how_often @ tally
    sums = [np.bincount(tally.kinds, row.take(tally.sentences), tally.size) for row in how_often]
    return np.array(sums, np.float64).T


def size_of(tallies: Tallies) -> int:
    """Return the number of texts or sentences."""
    return next(len(tally) for tally in tallies.values() if not isinstance(tally, ByKind))


def sums_of(tallies: Tallies) -> Sums:
    """Sum the tallies over the data as it is."""
    once_each = np.ones((1, size_of(tallies)))
    return {name: weighted_sums(tally, once_each) for name, tally in tallies.items()}


def scores_of(tallies: Tallies, metrics: Metrics) -> dict[str, float]:
    """Compute the scores on the data as it is."""
    return {metric: float(score[0]) for metric, score in metrics(sums_of(tallies)).items()}


def resampled_scores(
    tallies: Mapping[str, Tallies], metrics: Metrics, seed: int
) -> dict[str, dict[str, Floats]]:
    """Compute each candidate's scores on the same resamples, each drawn with replacement."""
    size = size_of(next(iter(tallies.values())))
    different = {id(tally): tally for own in tallies.values() for tally in own.values()}
    generator = np.random.default_rng(seed)
    parts: dict[int, list[Floats]] = {key: [] for key in different}
    for _ in with_progress(range(RESAMPLES // AT_ONCE), "resampling"):
        drawn = generator.integers(size, size=(AT_ONCE, size))
        how_often = np.array([np.bincount(row, minlength=size) for row in drawn], np.float64)
        for key, tally in different.items():
            parts[key].append(weighted_sums(tally, how_often))
    return {
        name: metrics({each: np.hstack(parts[id(tally)]) for each, tally in own.items()})
        for name, own in tallies.items()
    }


def interval(ahead: Floats, behind: Floats) -> list[float]:
    """Return the middle 95% of the lead over the resamples."""
    return [float(end) for end in np.percentile(ahead - behind, [2.5, 97.5])]
