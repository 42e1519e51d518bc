"""The same fiction under many seeds: which conclusions are the fiction's, and which were luck."""

import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from math import inf, sqrt
from statistics import NormalDist

from tqdm import tqdm

from nlref.fiction import KEYS, Fiction
from nlspec.lessons.claims import judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.basics.display import Section
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.machine import cores
from nlspec.tool.model.cells import cells

SWEPT = ("held_out", "training_labels", "procedures", "filler", "systems", "baselines")

Outcome = tuple[dict[str, bool], dict[str, float]]  # the claims and the cells of one seed


def following_seeds(fiction: Fiction, count: int) -> range:
    """A step of one corpus, because seed + 1 would share all notes but one."""
    step = fiction.train_size + fiction.held_out_size
    room = (KEYS - fiction.seed - fiction.stream_offset) // step - 1
    if count > room:
        raise UserError(
            f"the stream keys would run out: after this fiction's seed there is room for {room:,} "
            f"more corpora, not {count:,}. Ask for fewer, or lower the seed."
        )
    return range(fiction.seed + step, fiction.seed + (count + 1) * step, step)


def outcome(fiction: Fiction, seed: int) -> Outcome:
    study = Study(replace(fiction, seed=seed))
    tables = {name: TABLES[name].build(study) for name in SWEPT}
    claims = {name: judgement.holds for name, judgement in judge_all(study).items()}
    return claims, {" / ".join(place): value for place, value in cells(tables)}


def outcomes(fiction: Fiction, seeds: range, workers: int) -> Iterator[Outcome]:
    """In the order of the seeds, so that no sum depends on the workers, and a batch at a time."""
    if workers == 1:
        yield from map(partial(outcome, fiction), seeds)
        return
    pool = ProcessPoolExecutor(workers, initializer=ignore_ctrl_c)
    try:
        for start in range(0, len(seeds), 100 * workers):
            yield from pool.map(partial(outcome, fiction), seeds[start : start + 100 * workers])
    finally:
        pool.shutdown(cancel_futures=True)


def ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@dataclass
class Spread:
    """Mean and variance in constant memory, by Welford's method."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0
    least: float = inf
    most: float = -inf

    def add(self, value: float) -> None:
        self.count += 1
        step = value - self.mean
        self.mean += step / self.count
        self.squares += step * (value - self.mean)
        self.least, self.most = min(self.least, value), max(self.most, value)

    def data(self) -> Data:
        deviation = sqrt(self.squares / (self.count - 1)) if self.count > 1 else None
        return {"mean": self.mean, "sd": deviation, "min": self.least, "max": self.most}


def interval(held: int, of: int) -> list[float]:
    """Wilson's 95% interval, which stays sensible when a claim always or never holds."""
    z = NormalDist().inv_cdf(0.975)
    middle, half = held + z * z / 2, z * sqrt(held * (of - held) / of + z * z / 4)
    low, high = ((middle + sign * half) / (of + z * z) for sign in (-1, 1))
    return [low if held else 0.0, high if held < of else 1.0]


def sweep(fiction: Fiction, count: int, workers: int | None = None) -> Data:
    seeds = following_seeds(fiction, count)
    own_claims, own_cells = outcome(fiction, fiction.seed)
    held, spreads = dict.fromkeys(own_claims, 0), {name: Spread() for name in own_cells}
    first_break: dict[str, int] = {}
    results = outcomes(fiction, seeds, min(workers or cores(), count))
    progress = tqdm(results, total=count, unit=" seeds", leave=False, disable=None)
    for seed, (claims, values) in zip(seeds, progress, strict=True):
        for name, holds in claims.items():
            if holds:
                held[name] += 1
            else:
                first_break.setdefault(name, seed)
        for name, value in values.items():
            spreads[name].add(value)
    return {
        "seeds": {"own": fiction.seed, "first": seeds[0], "step": seeds.step, "count": count},
        "claims": {
            name: {
                "held": times,
                "of": count,
                "interval": interval(times, count),
                "first_break": first_break.get(name),
                "own": own_claims[name],
            }
            for name, times in held.items()
        },
        "cells": {name: {"own": own_cells[name], **each.data()} for name, each in spreads.items()},
    }


def sweep_sections(data: Data) -> list[Section]:
    seeds, columns = data["seeds"], ("own", "mean", "sd", "min", "max")
    return [
        Section(
            f"Cells under the own seed, {seeds['own']}, and over {seeds['count']} other seeds",
            ["cell", *columns],
            [
                [name, *("" if cell[c] is None else f"{cell[c]:.4f}" for c in columns)]
                for name, cell in data["cells"].items()
            ],
        ),
        Section(
            "Claims over {count} other seeds, from {first} in steps of {step}".format(**seeds),
            ["claim", "own seed", "held", "share", "95% interval", "first seed that breaks it"],
            [
                [
                    name,
                    "holds" if each["own"] else "broken",
                    each["held"],
                    f"{each['held'] / each['of']:.1%}",
                    "{:.1%} to {:.1%}".format(*each["interval"]),
                    "" if each["first_break"] is None else each["first_break"],
                ]
                for name, each in data["claims"].items()
            ],
            "To see why a claim breaks, give that seed to `nlspec claims --seed`.",
        ),
    ]
