"""Drawing pictures with matplotlib, which the `plot` extra installs."""

import warnings
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

from nlspec.lessons.ranking import place
from nlspec.lessons.study import Scores

from .display import plain, shorten
from .errors import UserError
from .writing import require_outputs, write

FORMATS = (".png", ".svg", ".pdf")
METADATA = {"Creator": "Drawn by nlspec"}
# Okabe and Ito chose these colours for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442", "#000000")
MARKERS = "osD^vP*"


def require_plottable(path: Path, inputs: Iterable[Path | None]) -> None:
    """Before any long work, reject a picture that cannot be drawn or written."""
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"cannot draw {path}: end its name with .png, .svg or .pdf.")
    if not find_spec("matplotlib"):
        raise UserError("--plot needs matplotlib. Install it with `pip install matplotlib`.")
    require_outputs([(path, path.suffix.lower())], inputs)


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=110, layout="constrained")


def save(figure: Any, path: Path) -> None:
    """Write a figure in the format that the path's suffix names."""
    picture = BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about letters that the font lacks
        figure.savefig(picture, format=path.suffix[1:].lower(), metadata=METADATA)
    write(path, picture.getvalue(), path.suffix.lower())


def draw_comparison(
    figure: Any, scores: Scores, baselines: Mapping[str, float | None], titles: Mapping[str, str]
) -> None:
    """Draw each system's rank under each metric, and below that its scores and the baselines."""
    above, below = figure.subplots(2, sharex=True)
    metrics, width = list(baselines), 0.8 / len(scores)
    for number, (name, colour, marker) in enumerate(zip(scores, cycle(COLOURS), cycle(MARKERS))):
        # Each system is shifted sideways a little, so that tied systems do not hide each other.
        shifted = [middle - 0.4 + width * (number + 0.5) for middle in range(len(metrics))]
        places = [place(scores, metric, name) for metric in metrics]
        above.plot(shifted, places, color=colour, marker=marker)
        heights = [scores[name][metric] for metric in metrics]
        below.bar(shifted, heights, width, color=colour, label=titles.get(name, as_label(name)))
    below.plot([*baselines.values()], "k_", markersize=60, label="baseline")
    above.set(ylabel="rank", yticks=range(1, len(scores) + 1), ylim=(len(scores) + 0.4, 0.6))
    below.set(ylabel="score", ylim=(0, 1.05), xticks=range(len(metrics)), xticklabels=metrics)
    below.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=0.3)


def as_label(name: str) -> str:
    """Escape a name. Matplotlib reads $ as mathematics, and hides a label that starts with _."""
    return " " + shorten(plain(name), 40).replace("$", r"\$")
