"""Comparing systems with each other and with the baselines, by a paired bootstrap."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nlspec import __version__
from nlspec.lessons.ranking import comparable, order, ranks
from nlspec.lessons.tables import Data

from .rows import Floats, Integers
from .schemes import Spans

RESAMPLES = 1000
AT_ONCE = 20  # resamples that are held in memory together

# A tally is an array with a number for each item (a text or a sentence), or spans to be counted.
Tallies = dict[str, Any]
# The last axis of a sum or a score has its value on the data itself, and then on each resample.
# A sum of spans has a row for each kind.
Samples = dict[str, Floats]


def compare(
    systems: dict[str, Tallies],
    procedures: dict[str, Tallies],
    metrics: Callable[[Samples], Samples],
    ranked: Sequence[str],
    baseline_by: dict[str, str],
    settings: Data,
    seed: int,
) -> Data:
    """Score the systems and the dumb procedures, and rank the systems under the `ranked` metrics.

    `baseline_by` names the procedure that is each metric's baseline. If it is empty, the best is.
    """
    titles = {name: unused_name(f"({name})", systems) for name in procedures}
    tallies = systems | {titles[name]: procedures[name] for name in procedures}
    samples = {name: metrics(sums) for name, sums in resampled_sums(tallies, seed).items()}
    scores = {
        name: {metric: float(values[0]) for metric, values in own.items()}
        for name, own in samples.items()
    }
    dumb = {title: scores.pop(title) for title in titles.values()}
    baseline_by = {metric: titles[name] for metric, name in baseline_by.items()}
    baseline_by = baseline_by or {metric: order(dumb, metric)[0] for metric in ranked if dumb}

    def leads(metric: str) -> Iterator[Data]:
        names = order(scores, metric)
        over_baseline = [(name, baseline_by[metric]) for name in names if dumb]
        for ahead, behind in [*combinations(names, 2), *over_baseline]:
            lead = samples[ahead][metric] - samples[behind][metric]
            low, high = np.percentile(lead[1:], [2.5, 97.5]).tolist()
            yield {
                "ahead": ahead,
                "behind": behind,
                "lead": float(lead[0]),
                "interval": [low, high],
                "may_be_luck": comparable(low) <= 0 <= comparable(high),
            }

    settings = settings | {"resamples": RESAMPLES, "seed": seed}
    signed = [f"{key}:{value}" for key, value in settings.items()]
    return {
        "systems": scores,
        "dumb_procedures": dumb,
        "baselines": {metric: dumb[name][metric] for metric, name in baseline_by.items()},
        "baseline_by": baseline_by,
        "rankings": {metric: ranks(scores, metric) for metric in ranked},
        "leads": {metric: list(leads(metric)) for metric in ranked},
        "settings": settings,
        "signature": "|".join([f"nlspec:{__version__}", *signed]),
    }


def unused_name(name: str, taken: Data) -> str:
    while name in taken:
        name += " (again)"
    return name


def resampled_sums(tallies: dict[str, Tallies], seed: int) -> dict[str, Samples]:
    """Sum every system's tallies over the same resamples, as products of matrices."""
    every = {(name, what): own[what] for name, own in tallies.items() for what in own}
    spans = {key: tally for key, tally in every.items() if isinstance(tally, Spans)}
    arrays = {key: tally for key, tally in every.items() if key not in spans}
    table = np.array(list(arrays.values()), np.float64)
    last_kind = max((each.kinds.max(initial=0) for each in spans.values()), default=-1)
    kind_tables = [kind_table(kind, list(spans.values())) for kind in range(last_kind + 1)]

    totals, by_kind = [], []
    for weights in resamples(table.shape[1], seed):
        totals.append(table @ weights)
        by_kind.append([counts @ weights.take(own, axis=0) for own, counts in kind_tables])
    rows = [*np.hstack(totals), *np.dstack(by_kind).swapaxes(0, 1)]
    sums = dict(zip([*arrays, *spans], rows, strict=True))
    return {name: {what: sums[name, what] for what in own} for name, own in tallies.items()}


def kind_table(kind: int, tallies: list[Spans]) -> tuple[Integers, NDArray[np.float32]]:
    """Return the few sentences that have a span of one kind, and each tally's count in each."""
    sentences = [spans.sentences[spans.kinds == kind] for spans in tallies]
    has_it = np.bincount(np.concatenate(sentences)) > 0
    counts = [np.bincount(own, minlength=len(has_it))[has_it] for own in sentences]
    return np.flatnonzero(has_it), np.array(counts, np.float32)


def resamples(size: int, seed: int) -> Iterator[NDArray[Any]]:
    """Yield matrices with a column for each sample, which says how often each item is in it."""
    yield np.ones((size, 1))
    generator = np.random.default_rng(seed)
    for _ in range(RESAMPLES // AT_ONCE):
        draws = (generator.integers(size, size=size) for _ in range(AT_ONCE))
        counts = [np.bincount(draw, minlength=size) for draw in draws]
        yield np.array(counts, np.float32).T.copy()  # the fastest type and layout to multiply
