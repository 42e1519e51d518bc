"""Pictures of the rankings, the baselines and a sweep. They need the extra `plot`."""

import warnings
from importlib.util import find_spec
from io import BytesIO
from itertools import cycle
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING

from nlspec.lessons.ranking import ranks
from nlspec.lessons.study import METRICS, SUMMARY_METRICS, Scores
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import plain, shorten
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, write

from .lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
PICTURE = FileKind("a picture", FORMATS, r".PNG|%PDF|<\?xml(?s:.*)<svg")
# Okabe and Ito's colours, for colour-blind readers. Both lists start again when they run out.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442", "#000000")
MARKERS = "osD^vP*"


def require_plottable(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"cannot draw {path}: end its name with {', '.join(FORMATS)}.")
    if not find_spec("matplotlib"):
        raise UserError(
            '--plot needs matplotlib: `pip install matplotlib`, or ".[plot]" in a clone.'
        )


def new_figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def save(figure: "Figure", path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    picture = BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=110)
    write(path, picture.getvalue(), PICTURE)


def draw_rankings(axes: "Axes", scores: Scores, metrics: tuple[str, ...]) -> None:
    """Tied names stand close together, midway between the places that they share."""
    heights: dict[str, list[float]] = {name: [] for name in scores}
    for x, metric in enumerate(metrics):
        above = 0
        for group in ranks(scores, metric):
            middle = above + (len(group) + 1) / 2
            for i, name in enumerate(group):
                heights[name].append(middle + 0.14 * (i - (len(group) - 1) / 2))
            if len(group) > 1:
                axes.annotate("tie", (x, middle), (0, 14), textcoords="offset points", ha="center")
            above += len(group)
    for line, colour, marker in zip(heights.values(), cycle(COLOURS), cycle(MARKERS)):
        axes.plot(metrics, line, color=colour, marker=marker, markersize=8, linewidth=2)
    axes.set(yticks=range(1, len(scores) + 1), ylim=(len(scores) + 0.4, 0.6), ylabel="place")


def draw_scores(
    axes: "Axes", scores: Scores, baselines: dict[str, float], names: dict[str, str]
) -> None:
    width = 0.8 / len(scores)
    for i, (name, colour) in enumerate(zip(scores, cycle(COLOURS))):
        offset = width * (i - (len(scores) - 1) / 2)
        places = [x + offset for x in range(len(baselines))]
        heights = [scores[name][metric] for metric in baselines]
        axes.bar(places, heights, 0.9 * width, color=colour, label=names[name])
    xs = range(len(baselines))
    starts, ends = [x - 0.45 for x in xs], [x + 0.45 for x in xs]
    axes.hlines(
        [*baselines.values()], starts, ends, "black", "dashed", label="baseline", clip_on=False
    )
    axes.set(xticks=xs, xticklabels=[*baselines], ylim=(0, 1.05), ylabel="score")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def plot_tables(tables: Data, path: Path) -> None:
    figure = new_figure(11, 6.4)
    copy = {metric: tables["procedures"]["copy"][metric] for metric in SUMMARY_METRICS}
    dumbest = {metric: tables["baselines"][metric]["baseline"] for metric in METRICS}
    lessons = [
        (1, tables["procedures"], copy, PROCEDURE_TITLES),
        (2, tables["systems"], dumbest, SYSTEM_TITLES),
    ]
    for (left, right), (number, scores, baselines, names) in zip(
        figure.subplots(2, 2), lessons, strict=True
    ):
        draw_rankings(left, scores, tuple(baselines))
        draw_scores(right, scores, baselines, names)
        left.set_title(f"Lesson {number}: the ranking under each metric", loc="left")
        right.set_title(f"Lesson {number}: each score beside its baseline", loc="left")
    save(figure, path)


def plot_scores(result: Data, path: Path) -> None:
    """The result of `nlspec score`."""
    scores, metrics = result["systems"], tuple(result["rankings"])
    figure = new_figure(10, 7)
    above, below = figure.subplots(2)
    draw_rankings(above, scores, metrics)
    baselines = {metric: result["baselines"].get(metric, nan) for metric in metrics}
    draw_scores(below, scores, baselines, {name: as_label(name) for name in scores})
    above.set_title("The ranking under each metric", loc="left")
    below.set_title("Each score beside its baseline", loc="left")
    save(figure, path)


def as_label(name: str) -> str:
    """matplotlib would take $ for mathematics, and hide a label that starts with _."""
    return " " + shorten(plain(name), 40).replace("$", r"\$")


def plot_sweep(data: Data, path: Path) -> None:
    figure = new_figure(8, 6.5)
    axes = figure.subplots()
    for name, claim in sorted(data["claims"].items(), key=lambda item: -item[1]["held"]):
        colour = COLOURS[0] if claim["held"] == claim["of"] else COLOURS[1]
        axes.plot([100 * end for end in claim["interval"]], [name, name], color=colour, linewidth=2)
        axes.plot(100 * claim["held"] / claim["of"], name, "o", color=colour)
    axes.grid(color="0.92")
    axes.set(xlim=(-2, 102), xlabel="share of the seeds, in per cent, with its 95% interval")
    axes.set_title(
        f"How often each claim holds on {data['seeds']['count']} other seeds", loc="left"
    )
    save(figure, path)
