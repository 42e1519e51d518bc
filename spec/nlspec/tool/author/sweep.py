"""`nlspec sweep`: the same fiction under many seeds, to see which conclusions were luck."""

from collections import Counter, defaultdict
from collections.abc import Collection, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt
from statistics import NormalDist, fmean, stdev

from nlref.fiction import KEYS, Fiction
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.core.cells import cells
from nlspec.tool.core.display import Section, counted
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.parallel import cores, in_parallel
from nlspec.tool.core.progress import Progress

from .claims import MARGINS, outcome
from .sections import keyed_section

SWEPT = ("held_out", "training_labels", "procedures", "filler", "systems", "baselines")


@dataclass(frozen=True)
class Sweep:
    """The claims and the tables to compute under each seed. A study computes nothing else."""

    fiction: Fiction
    claims: tuple[str, ...] = tuple(CLAIMS)
    tables: tuple[str, ...] = SWEPT

    def seeds(self, count: int) -> range:
        """Return the next seeds, a corpus apart, because seed + 1 would share all notes but one."""
        first, step = self.fiction.seed, self.fiction.train_size + self.fiction.held_out_size
        room = (KEYS - first - self.fiction.stream_offset) // step - 1
        if count > room:
            raise UserError(
                f"after this fiction's seed there is room for {room:,} more corpora, not "
                f"{count:,}. Ask for fewer seeds, or lower the fiction's seed."
            )
        return range(first + step, first + (count + 1) * step, step)

    def measure(self, seed: int) -> dict[str, float]:
        """Return the margin of each claim, and the value of each cell, under one seed."""
        study = Study(replace(self.fiction, seed=seed))
        margins = {name: judged.margin for name, judged in judge_all(study, self.claims).items()}
        tables = {name: TABLES[name].build(study) for name in self.tables}
        return margins | {" / ".join(path): value for path, value in cells(tables)}

    def results(
        self, count: int, workers: int | None = None, delay: float = 3
    ) -> Generator[dict[str, float], None, None]:
        """Measure other seeds, in order. A progress bar appears after `delay` seconds."""
        with closing(in_parallel(self.measure, self.seeds(count), workers or cores())) as results:
            yield from Progress(results, "Trying other seeds", count, mininterval=1, delay=delay)


def spread(own: float, others: list[float]) -> Data:
    """Describe a value under the fiction's own seed, and its spread under the others."""
    sd = stdev(others) if len(others) > 1 else None
    return {"own": own, "mean": fmean(others), "sd": sd, "min": min(others), "max": max(others)}


def interval(held: int, of: int) -> list[float]:
    """Return Wilson's 95% interval, which stays sensible when a claim always or never holds."""
    z = NormalDist().inv_cdf(0.975)
    middle, half = held + z * z / 2, z * sqrt(held * (of - held) / of + z * z / 4)
    low, high = (middle - half) / (of + z * z), (middle + half) / (of + z * z)
    return [low if held else 0.0, high if held < of else 1.0]


def run_sweep(
    sweep: Sweep,
    count: int,
    workers: int | None = None,
    share: Fraction | None = None,
    made: Collection[str] = tuple(CLAIMS),
) -> Data:
    """Try `count` other seeds, and return how often each claim held and how the values spread.

    The claims that are `made` must hold on a `share` of the seeds, if one is given. The sweep then
    stops as soon as that is settled.
    """
    seeds, own = sweep.seeds(count), sweep.measure(sweep.fiction.seed)
    values, required = defaultdict(list), None
    held: Counter[str] = Counter()
    with closing(sweep.results(count, workers)) as results:
        for done, result in enumerate(results, 1):
            for name, value in result.items():
                values[name].append(value)
            held.update(name for name in sweep.claims if result[name] >= 0)
            if share is not None:
                unmet = [name for name in made if held[name] + count - done < share * count]
                required = {"share": float(share), "of": count, "unmet": unmet}
                if unmet or all(held[name] >= share * count for name in made):
                    break
    claims = {
        name: {
            "held": held[name],
            "of": done,
            "interval": interval(held[name], done),
            "first_break": next((seeds[i] for i, x in enumerate(values[name]) if x < 0), None),
            "own": own[name] >= 0,
            "margin": spread(own[name], values[name]),
            "unit": CLAIMS[name].unit,
            "margin_at_most": CLAIMS[name].at_most,
            "retracted": name not in made,
        }
        for name in sweep.claims
    }
    return {
        "seeds": {"own": sweep.fiction.seed, "first": seeds[0], "step": seeds.step, "count": done},
        "claims": claims,
        "cells": {name: spread(own[name], values[name]) for name in own if name not in claims},
        "required": required,
    }


def compare_sweeps(old: Fiction, new: Fiction, count: int, workers: int | None) -> Data:
    """Count on how many other seeds each claim holds, in the old fiction and in the new."""
    before = run_sweep(Sweep(old, tables=()), count, workers)["claims"]
    after = run_sweep(Sweep(new, tables=()), count, workers)["claims"]
    return {
        name: {"old": before[name]["held"], "new": after[name]["held"], "of": count}
        for name in CLAIMS
    }


def sweep_sections(data: Data) -> list[Section]:
    """Lay out the result of `run_sweep`."""
    seeds, counts, margins = data["seeds"], {}, {}
    for name, claim in data["claims"].items():
        counts[name] = {
            "own seed": outcome(claim["own"], claim["retracted"]),
            "held": claim["held"],
            "share": f"{claim['held'] / claim['of']:.1%}",
            "95% interval": "{:.1%} to {:.1%}".format(*claim["interval"]),
            "first seed that breaks it": claim["first_break"],
        }
        margins[name] = {**claim["margin"], "limit": claim["margin_at_most"], "unit": claim["unit"]}
    tried = counted(seeds["count"], "other seed")
    title = f"Claims over {tried}, from {seeds['first']} in steps of {seeds['step']}"
    remark = "To see why a claim breaks, give that seed to `nlspec claims --seed`."
    sections = [
        keyed_section(title, "claim", counts, {}, remark),
        keyed_section(
            "Margins, under the fiction's own seed and others", "claim", margins, {}, MARGINS
        ),
    ]
    if data["cells"]:
        sections.append(keyed_section("Cells under the same seeds", "cell", data["cells"], {}))
    if required := data["required"]:
        share = f"{100 * required['share']:g}% of {counted(required['of'], 'seed')}"
        result = f"Met: every claim that is not retracted holds on at least {share}."
        if required["unmet"]:
            result = f"Not met: {', '.join(required['unmet'])} cannot hold on {share}."
        sections.append(Section(f"{result} That was settled after {seeds['count']}."))
    return sections
