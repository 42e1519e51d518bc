"""The same fiction under many seeds: which conclusions are the fiction's, and which were luck."""

import sys
import time
from collections.abc import Collection, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt
from statistics import NormalDist, fmean, stdev

from nlref.fiction import KEYS, Fiction
from nlspec.lessons.claims import CLAIMS, Judgement, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.core.cells import cells
from nlspec.tool.core.display import Section, counted
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.parallel import cores, in_parallel

SWEPT = ("held_out", "training_labels", "procedures", "filler", "systems", "baselines")

SPREAD = ("own", "mean", "sd", "min", "max")
PROGRESS_EVERY = 3.0  # seconds
READING_MARGINS = (
    "A claim of a range has a margin of at most half its width. If its sd is more than that, "
    "centring it cannot help: it needs a larger sample. If the mean of any other margin is near 0 "
    "or below, the fiction itself is on the edge: change a setting, such as a threshold."
)

Outcome = tuple[dict[str, Judgement], dict[str, float]]  # the claims and the cells of one seed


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
        values = {" / ".join(place): value for place, value in cells(tables)}
        return judge_all(study, self.claims), values


def outcomes(question: Question, seeds: range, workers: int) -> Generator[Outcome, None, None]:
    """Yield each seed's outcome, in the seeds' order, so that no sum depends on the workers.

    Progress goes to standard error in whole lines, so that a log shows it too.
    """
    told = time.monotonic()
    with closing(in_parallel(question.outcome, seeds, workers)) as results:
        for done, outcome in enumerate(results, 1):
            if time.monotonic() - told >= PROGRESS_EVERY:
                print(f"{done:,} of {counted(len(seeds), 'seed')}", file=sys.stderr, flush=True)
                told = time.monotonic()
            yield outcome


def spread(own: float, others: list[float]) -> Data:
    """Set a value under the fiction's own seed beside its values under the others."""
    deviation = stdev(others) if len(others) > 1 else None
    return dict(zip(SPREAD, (own, fmean(others), deviation, min(others), max(others)), strict=True))


def interval(held: int, of: int) -> list[float]:
    """Return Wilson's 95% interval, which stays sensible when a claim always or never holds."""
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
    made: Collection[str] = tuple(CLAIMS),
) -> Data:
    """Run `count` other seeds. Return how often each claim held, and how margins and cells spread.

    The claims that are not `made` are marked as retracted.
    """
    fiction = question.fiction
    seeds = following_seeds(fiction, count)
    own_claims, own_cells = question.outcome(fiction.seed)
    held = dict.fromkeys(own_claims, 0)
    values: dict[str, list[float]] = {name: [] for name in [*own_claims, *own_cells]}
    first_break: dict[str, int] = {}
    done = 0
    with closing(outcomes(question, seeds, workers or cores())) as results:
        for seed, (claims, numbers) in zip(seeds, results, strict=True):
            done += 1
            for name, judged in claims.items():
                values[name].append(judged.margin)
                if judged.holds:
                    held[name] += 1
                else:
                    first_break.setdefault(name, seed)
            for name, value in numbers.items():
                values[name].append(value)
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
                "own": own_claims[name].holds,
                "margin": spread(own_claims[name].margin, values[name]),
                "unit": CLAIMS[name].unit,
                "margin_at_most": CLAIMS[name].at_most,
                "retracted": name not in made,
            }
            for name, times in held.items()
        },
        "cells": {name: spread(own, values[name]) for name, own in own_cells.items()},
        "required": required,
    }


def sweep_sections(data: Data) -> list[Section]:
    """Lay out the result of `sweep`."""
    sections = [claims_section(data), margins_section(data)]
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
                "retracted" if each["retracted"] else "holds" if each["own"] else "broken",
                each["held"],
                f"{each['held'] / each['of']:.1%}",
                "{:.1%} to {:.1%}".format(*each["interval"]),
                "" if each["first_break"] is None else each["first_break"],
            ]
            for name, each in data["claims"].items()
        ],
        "To see why a claim breaks, give that seed to `nlspec claims --seed`.",
    )


def with_digits(*values: float | None) -> list[str]:
    return ["" if value is None else f"{value:.4f}" for value in values]


def margins_section(data: Data) -> Section:
    """Lay out the spread of each claim's margin."""
    return Section(
        "Margins: how far each claim is from breaking",
        ["claim", *SPREAD, "at most", "unit"],
        [
            [name, *with_digits(*each["margin"].values(), each["margin_at_most"]), each["unit"]]
            for name, each in data["claims"].items()
        ],
        READING_MARGINS,
    )


def cells_section(data: Data) -> Section:
    """Lay out the spread of each cell."""
    seeds = data["seeds"]
    return Section(
        f"Cells under the own seed, {seeds['own']}, and over "
        f"{counted(seeds['count'], 'other seed')}",
        ["cell", *SPREAD],
        [[name, *with_digits(*cell.values())] for name, cell in data["cells"].items()],
    )


def requirement_text(data: Data) -> str:
    """Say whether --require is met."""
    required, done = data["required"], data["seeds"]["count"]
    share = f"{100 * required['share']:g}% of {counted(required['of'], 'seed')}"
    early = f" That was settled after {done}." if done < required["of"] else ""
    if required["unmet"]:
        return f"Not met: {', '.join(required['unmet'])} cannot hold on {share}.{early}"
    return f"Met: each claim that is made holds on at least {share}.{early}"
