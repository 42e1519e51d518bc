"""`nlspec score`."""

import json
import warnings
from argparse import Namespace
from collections.abc import Callable
from inspect import signature
from pathlib import Path

from nlspec.lessons.tables import Data
from nlspec.tool.core import drawing
from nlspec.tool.core.display import warn
from nlspec.tool.core.shells import expanded
from nlspec.tool.scoring.errors import DataWarning
from nlspec.tool.scoring.functions import score_labels, score_summaries
from nlspec.tool.scoring.report import report_text

TASKS: dict[str, Callable[..., Data]] = {"labels": score_labels, "summaries": score_summaries}


def score(options: Namespace) -> None:
    """Call the task's function with the flags that have the names of its parameters."""
    function, flags = TASKS[options.task], vars(options)
    flags |= {"systems": expanded(options.systems), "references": flags.get("reference")}
    if options.plot:
        drawing.require_plottable(options.plot, map(Path, options.systems))
    with warnings.catch_warnings(action="default", category=DataWarning):
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        result = function(**{name: flags[name] for name in signature(function).parameters})
    if options.plot:
        figure = drawing.new_figure(10, 7)
        baselines = {metric: result["baselines"].get(metric) for metric in result["rankings"]}
        drawing.draw_comparison(figure, result["systems"], baselines, {})
        drawing.save(figure, options.plot)
    if options.format == "json":
        print(json.dumps(result, indent=2))
    else:
        print(report_text(result, options.format, flags.get("by_kind", False)))
