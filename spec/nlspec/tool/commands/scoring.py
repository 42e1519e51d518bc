"""`nlspec score`, and its picture."""

import json
import warnings
from argparse import Namespace
from math import nan
from pathlib import Path

from nlspec.lessons.tables import Data
from nlspec.tool.core import drawing
from nlspec.tool.core.display import warn
from nlspec.tool.core.drawing import as_label, draw_rankings, draw_scores, new_figure, save
from nlspec.tool.core.files import require_outputs
from nlspec.tool.core.shells import expanded
from nlspec.tool.scoring.errors import DataWarning
from nlspec.tool.scoring.functions import score_labels, score_summaries
from nlspec.tool.scoring.report import report_text


def score(options: Namespace) -> None:
    """Run `nlspec score`."""
    systems = expanded(options.systems)
    if options.plot:
        require_outputs([(options.plot, drawing.PICTURE)], map(Path, systems))
        drawing.require_plottable(options.plot)
    with warnings.catch_warnings(action="default", category=DataWarning):
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        result = scores(options, systems)
    if options.plot:
        plot_scores(result, options.plot)
    if options.format == "json":
        print(json.dumps(result, indent=2))
    else:
        print(report_text(result, options.format, options.task == "labels" and options.by_kind))


def scores(options: Namespace, systems: list[str]) -> Data:
    if options.task == "labels":
        return score_labels(
            options.gold,
            systems,
            options.train,
            options.strict,
            options.seed,
            options.encoding,
            options.scheme,
            options.layout,
            allow_mismatch=options.allow_mismatch,
        )
    return score_summaries(
        systems,
        options.reference,
        options.source,
        options.tokens,
        options.stem,
        options.seed,
        options.encoding,
        allow_mismatch=options.allow_mismatch,
    )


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
