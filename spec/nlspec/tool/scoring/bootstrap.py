"""The paired bootstrap: would a lead survive another sample of such texts?"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from nlspec.tool.core.progress import Progress

from .rows import Flags, Floats, Integers

RESAMPLES = 1000
AT_ONCE = 20  # resamples that are held in memory together


@dataclass(frozen=True, eq=False)
class ByKind:
    """A tally of spans, kind by kind. Most sentences have none of most kinds, so it lists them."""

    sentences: Integers  # of each span
    kinds: Integers  # of each span
    size: int  # how many kinds there are


Counts = NDArray[np.float32]  # these are multiplied fastest, and are exact up to 16 million
Item = TypeVar("Item")
Tally = Floats | Integers | Flags | ByKind  # an array has a number for every text or sentence
Tallies = dict[str, Tally]
Sums = dict[str, Floats]  # of each tally: by resample, or by kind and then by resample
Metrics = Callable[[Sums], dict[str, Floats]]


def with_progress(items: Iterable[Item], doing: str) -> Iterable[Item]:
    """Show a progress bar on a terminal, once the work has taken a moment."""
    return Progress(items, doing, delay=0.5, leave=False, disable=None)


class Adder:
    """Sums the tallies of all candidates at once, with a weight for each text or sentence."""

    def __init__(self, tallies: Mapping[str, Tallies]) -> None:
        self.tallies = tallies
        every = {id(each): each for own in tallies.values() for each in own.values()}  # once each
        plain = {key: each for key, each in every.items() if not isinstance(each, ByKind)}
        by_kind = {key: each for key, each in every.items() if isinstance(each, ByKind)}
        self.plain_keys, self.kind_keys = list(plain), list(by_kind)
        self.table = np.array(list(plain.values()), np.float64)
        self.size: int = self.table.shape[1]
        kinds = max((each.size for each in by_kind.values()), default=0)
        self.of_kinds = [table_of(kind, list(by_kind.values())) for kind in range(kinds)]

    def sums(self, batches: Iterable[Floats | Counts]) -> dict[str, Sums]:
        """Return each candidate's sums. A batch has some columns of weights, each for one sum."""
        plain, by_kind = [], []
        for weights in batches:
            plain.append(self.table @ weights)
            by_kind.append([table @ weights.take(own, axis=0) for own, table in self.of_kinds])
        sums = dict(zip(self.plain_keys, np.hstack(plain), strict=True))
        if self.kind_keys:
            stacked = np.dstack(by_kind).astype(np.float64)
            sums |= zip(self.kind_keys, stacked.swapaxes(0, 1), strict=True)
        return {
            name: {each: sums[id(tally)] for each, tally in own.items()}
            for name, own in self.tallies.items()
        }

    def observed_sums(self) -> dict[str, Sums]:
        """Sum the data as it is."""
        return self.sums([np.ones((self.size, 1))])

    def resampled(self, seed: int) -> dict[str, Sums]:
        """Sum the same resamples for every candidate, each drawn with replacement."""
        generator = np.random.default_rng(seed)

        def how_often() -> Counts:
            counts = np.zeros((AT_ONCE, self.size), np.float32)
            for row in counts:
                np.add.at(row, generator.integers(self.size, size=self.size), np.float32(1))
            return counts.T.copy()

        rounds = with_progress(range(RESAMPLES // AT_ONCE), "resampling")
        return self.sums(how_often() for _ in rounds)


def table_of(kind: int, tallies: list[ByKind]) -> tuple[Integers, Counts]:
    """Return the sentences in which any tally has a kind, and each tally's count in each."""
    each = [tally.sentences[tally.kinds == kind] for tally in tallies]
    has_it = np.bincount(np.concatenate(each)) > 0
    counts = [np.bincount(own, minlength=len(has_it))[has_it] for own in each]
    return np.flatnonzero(has_it), np.array(counts, np.float32)


def interval(ahead: Floats, behind: Floats) -> list[float]:
    """Return the middle 95% of the lead over the resamples."""
    return [float(end) for end in np.percentile(ahead - behind, [2.5, 97.5])]
