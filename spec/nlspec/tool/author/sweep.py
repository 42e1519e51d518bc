"""The same fiction under many seeds: which conclusions are the fiction's, and which were luck."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf, sqrt
from statistics import NormalDist

from tqdm import tqdm

from nlref.fiction import KEYS, Fiction
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.core.cells import cells
from nlspec.tool.core.display import Section, counted
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pool import cores, in_parallel

SWEPT = ("held_out", "training_labels", "procedures", "filler", "systems", "baselines")

Outcome = tuple[dict[str, bool], dict[str, float]]  # the claims and the cells of one seed


def following_seeds(fiction: Fiction, count: int) -> range:
    """Return the next seeds, a corpus apart, because seed + 1 would share all notes but one.

    Refuse a count that runs past the last seed.
    """
    step = fiction.train_size + fiction.held_out_size
    room = (KEYS - fiction.seed - fiction.stream_offset) // step - 1
    if count > room:
        raise UserError(
            f"the stream keys would run out: after this fiction's seed there is room for {room:,} "
            f"more corpora, not {count:,}. Ask for fewer, or lower the seed."
        )
    return range(fiction.seed + step, fiction.seed + (count + 1) * step, step)


@dataclass(frozen=True)
class Question:
    """What is wanted of each seed. A study computes only what these claims and tables need."""

    fiction: Fiction
    claims: tuple[str, ...] = tuple(CLAIMS)
    tables: tuple[str, ...] = SWEPT

    def outcome(self, seed: int) -> Outcome:
        """Judge the claims and compute the cells under one seed."""
        study = Study(replace(self.fiction, seed=seed))
        tables = {name: TABLES[name].build(study) for name in self.tables}
        claims = {name: each.holds for name, each in judge_all(study, self.claims).items()}
        return claims, {" / ".join(place): value for place, value in cells(tables)}


def outcomes(question: Question, seeds: range, workers: int) -> Generator[Outcome, None, None]:
    """Yield each seed's outcome, in the seeds' order, so that no sum depends on the workers."""
    with closing(in_parallel(question.outcome, seeds, workers)) as results:
        yield from tqdm(results, total=len(seeds), unit=" seeds", leave=False, disable=None)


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
        """Return the mean, the standard deviation and the range."""
        deviation = sqrt(self.squares / (self.count - 1)) if self.count > 1 else None
        return {"mean": self.mean, "sd": deviation, "min": self.least, "max": self.most}


def interval(held: int, of: int) -> list[float]:
    """Return wilson's 95% interval, which stays sensible when a claim always or never holds."""
    z = NormalDist().inv_cdf(0.975)
    middle, half = held + z * z / 2, z * sqrt(held * (of - held) / of + z * z / 4)
    low, high = ((middle + sign * half) / (of + z * z) for sign in (-1, 1))
    return [low if held else 0.0, high if held < of else 1.0]


@dataclass(frozen=True)
class Requirement:
    """These claims must each hold on at least this share of the seeds."""

    share: Fraction
    claims: tuple[str, ...]

    def unmet(self, held: dict[str, int], done: int, count: int) -> list[str]:
        """List the claims that cannot reach the share, even if they hold on all the seeds that are
        left.
        """
        return [name for name in self.claims if held[name] + count - done < self.share * count]

    def is_decided(self, held: dict[str, int], done: int, count: int) -> bool:
        """Tell whether the remaining seeds can no longer change the outcome."""
        is_met = all(held[name] >= self.share * count for name in self.claims)
        return is_met or bool(self.unmet(held, done, count))


def sweep(
    question: Question,
    count: int,
    workers: int | None = None,
    requirement: Requirement | None = None,
) -> Data:
    """Run `count` other seeds, and return how often each claim held and how each cell spread."""
    fiction = question.fiction
    seeds = following_seeds(fiction, count)
    own_claims, own_cells = question.outcome(fiction.seed)
    held, spreads = dict.fromkeys(own_claims, 0), {name: Spread() for name in own_cells}
    first_break: dict[str, int] = {}
    done = 0
    with closing(outcomes(question, seeds, workers or cores())) as results:
        for seed, (claims, values) in zip(seeds, results, strict=True):
            done += 1
            for name, holds in claims.items():
                if holds:
                    held[name] += 1
                else:
                    first_break.setdefault(name, seed)
            for name, value in values.items():
                spreads[name].add(value)
            if requirement and requirement.is_decided(held, done, count):
                break
    required = None
    if requirement:
        unmet = requirement.unmet(held, done, count)
        required = {"share": float(requirement.share), "of": count, "unmet": unmet}
    return {
        "seeds": {"own": fiction.seed, "first": seeds[0], "step": seeds.step, "count": done},
        "claims": {
            name: {
                "held": times,
                "of": done,
                "interval": interval(times, done),
                "first_break": first_break.get(name),
                "own": own_claims[name],
            }
            for name, times in held.items()
        },
        "cells": {name: {"own": own_cells[name], **each.data()} for name, each in spreads.items()},
        "required": required,
    }


def sweep_sections(data: Data) -> list[Section]:
    """Lay out the result of `sweep`."""
    sections = [claims_section(data)]
    if data["cells"]:
        sections.append(cells_section(data))
    if data["required"]:
        sections.append(Section(requirement_text(data)))
    return sections


def claims_section(data: Data) -> Section:
    """Lay out how often each claim held."""
    seeds = data["seeds"]
    return Section(
        f"Claims over {counted(seeds['count'], 'other seed')}, from {seeds['first']} in steps of "
        f"{seeds['step']}",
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
    )


def cells_section(data: Data) -> Section:
    """Lay out the spread of each cell."""
    seeds, columns = data["seeds"], ("own", "mean", "sd", "min", "max")
    return Section(
        f"Cells under the own seed, {seeds['own']}, and over "
        f"{counted(seeds['count'], 'other seed')}",
        ["cell", *columns],
        [
            [name, *("" if cell[c] is None else f"{cell[c]:.4f}" for c in columns)]
            for name, cell in data["cells"].items()
        ],
    )


def requirement_text(data: Data) -> str:
    """Say whether --require is met."""
    required, done = data["required"], data["seeds"]["count"]
    share = f"{100 * required['share']:g}% of {counted(required['of'], 'seed')}"
    early = f" That was settled after {done}." if done < required["of"] else ""
    if required["unmet"]:
        return f"Not met: {', '.join(required['unmet'])} cannot hold on {share}.{early}"
    return f"Met: each claim that is made holds on at least {share}.{early}"
