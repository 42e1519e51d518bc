"""The picture of `nlspec score`."""

from math import nan
from pathlib import Path

from nlspec.lessons.tables import Data
from nlspec.tool.core.drawing import as_label, draw_rankings, draw_scores, new_figure, save


def plot_scores(result: Data, path: Path) -> None:
    """Draw the rankings, and each score beside its baseline."""
    scores, metrics = result["systems"], tuple(result["rankings"])
    figure = new_figure(10, 7)
    above, below = figure.subplots(2)
    draw_rankings(above, scores, metrics)
    baselines = {metric: result["baselines"].get(metric, nan) for metric in metrics}
    draw_scores(below, scores, baselines, {name: as_label(name) for name in scores})
    above.set_title("The ranking under each metric", loc="left")
    below.set_title("Each score beside its baseline", loc="left")
    save(figure, path)
