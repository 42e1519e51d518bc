"""From each candidate's tallies to the result: scores, baselines, rankings and leads."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from nlspec import __version__
from nlspec.lessons.ranking import comparable, order, ranks
from nlspec.lessons.study import Scores
from nlspec.lessons.tables import Data

from .bootstrap import RESAMPLES, Adder, Metrics, Tallies, interval
from .data import unused_name


class Comparison:
    """The scores of the systems and of the dumb procedures, on the data and on its resamples."""

    def __init__(
        self,
        systems: Mapping[str, Tallies],
        dumb: Mapping[str, Tallies],
        metrics: Metrics,
        seed: int,
    ) -> None:
        self.seed = seed
        self.title_of = {name: unused_name(f"({name})", systems) for name in dumb}
        tallies = dict(systems) | {self.title_of[name]: dumb[name] for name in dumb}
        adder = Adder(tallies)
        self.sums = adder.observed_sums()
        self.scores = {
            name: {metric: float(score[0]) for metric, score in metrics(sums).items()}
            for name, sums in self.sums.items()
        }
        self.systems: Scores = {name: self.scores[name] for name in systems}
        self.dumb: Scores = {name: self.scores[self.title_of[name]] for name in dumb}
        self.resampled = {name: metrics(sums) for name, sums in adder.resampled(seed).items()}

    def lead(self, metric: str, ahead: str, behind: str) -> Data:
        """Return one lead on a metric, with its interval and whether it may be luck."""
        low, high = interval(self.resampled[ahead][metric], self.resampled[behind][metric])
        return {
            "ahead": ahead,
            "behind": behind,
            "lead": self.scores[ahead][metric] - self.scores[behind][metric],
            "interval": [low, high],
            "may_be_luck": comparable(low) <= 0 <= comparable(high),
        }

    def leads(self, metric: str, baseline_by: str | None) -> list[Data]:
        """List the lead of each system over each that ranks below it, and over the baseline."""
        ranked = order(self.systems, metric)
        pairs = list(combinations(ranked, 2))
        if baseline_by:
            pairs += [(name, self.title_of[baseline_by]) for name in ranked]
        return [self.lead(metric, ahead, behind) for ahead, behind in pairs]

    def result(
        self, metrics: Sequence[str], baseline_by: Mapping[str, str], settings: Data
    ) -> Data:
        """Return the JSON of a score, with the systems ranked under each of `metrics`.

        `baseline_by` has, for each metric, the dumb procedure whose score is its baseline.
        """
        settings = settings | {"resamples": RESAMPLES, "seed": self.seed}
        signed = [f"{key}:{value}" for key, value in settings.items()]
        return {
            "systems": self.systems,
            "dumb_procedures": {self.title_of[name]: row for name, row in self.dumb.items()},
            "baselines": {metric: self.dumb[by][metric] for metric, by in baseline_by.items()},
            "baseline_by": {metric: self.title_of[by] for metric, by in baseline_by.items()},
            "rankings": {metric: ranks(self.systems, metric) for metric in metrics},
            "leads": {metric: self.leads(metric, baseline_by.get(metric)) for metric in metrics},
            "settings": settings,
            "signature": "|".join([f"nlspec:{__version__}", *signed]),
        }
