"""Drawing rankings and scores with matplotlib, which the extra `plot` installs."""

import warnings
from importlib.util import find_spec
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from nlspec.lessons.ranking import ranks
from nlspec.lessons.study import Scores

from .display import plain, shorten
from .errors import UserError
from .files import FileKind, write

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
CREATOR = "Drawn by nlspec"  # in a picture's metadata
PICTURE = FileKind("a picture", FORMATS)
# Okabe and Ito's colours, for colour-blind readers. Both lists start again when they run out.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442", "#000000")
MARKERS = "osD^vP*"


def require_plottable(path: Path) -> None:
    """Refuse a picture in an unknown format, or without matplotlib."""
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
    """Write a figure, in the format that its suffix names."""
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    picture = BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        figure.savefig(
            picture, format=path.suffix[1:].lower(), dpi=110, metadata={"Creator": CREATOR}
        )
    write(path, picture.getvalue(), PICTURE)


def draw_rankings(axes: "Axes", scores: Scores, metrics: tuple[str, ...]) -> None:
    """Draw a line for each name, through its rank under each metric.

    Tied names stand close together.
    """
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
    """Draw each score as a bar, with its metric's baseline as a dashed line."""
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


def as_label(name: str) -> str:
    """Escape a name for matplotlib, which takes $ for mathematics and hides a label that starts
    with _.
    """
    return " " + shorten(plain(name), 40).replace("$", r"\$")
