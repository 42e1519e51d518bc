"""The paired bootstrap: would a lead survive another sample of such texts?"""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from .rows import Floats

RESAMPLES = 1000
AT_ONCE = 20  # resamples that are held in memory together

Item = TypeVar("Item")
Tallies = dict[str, Floats]  # each has a number for every text or sentence
Metrics = Callable[[Tallies], dict[str, Floats]]  # from the tallies' sums to the scores


def with_progress(items: Iterable[Item], doing: str) -> Iterable[Item]:
    """Show a progress bar on a terminal, once the work has taken a moment."""
    return tqdm(items, doing, delay=0.5, leave=False, disable=None)


def scores_of(tallies: Tallies, metrics: Metrics) -> dict[str, float]:
    """Compute the scores on the data as it is."""
    sums = {name: tally.sum(keepdims=True) for name, tally in tallies.items()}
    return {metric: float(score[0]) for metric, score in metrics(sums).items()}


def resampled_scores(
    tallies: Mapping[str, Tallies], metrics: Metrics, seed: int
) -> dict[str, dict[str, Floats]]:
    """Compute each candidate's scores on the same resamples, each drawn with replacement."""
    table = np.array([tally for own in tallies.values() for tally in own.values()])
    size = table.shape[1]
    generator = np.random.default_rng(seed)
    sums = []
    for _ in with_progress(range(RESAMPLES // AT_ONCE), "resampling"):
        drawn = generator.integers(size, size=(AT_ONCE, size))
        how_often = np.array([np.bincount(row, minlength=size) for row in drawn], np.float64)
        sums.append(table @ how_often.T)
    rows = iter(np.hstack(sums))
    return {name: metrics({key: next(rows) for key in own}) for name, own in tallies.items()}


def interval(ahead: Floats, behind: Floats) -> list[float]:
    """Return the middle 95% of the lead over the resamples."""
    return [float(end) for end in np.percentile(ahead - behind, [2.5, 97.5])]
