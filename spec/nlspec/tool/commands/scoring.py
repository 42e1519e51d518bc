"""`nlspec score`."""

import json
from argparse import Namespace
from pathlib import Path

from nlspec.tool.core import drawing
from nlspec.tool.core.files import require_outputs
from nlspec.tool.core.pool import cores
from nlspec.tool.core.shells import expanded
from nlspec.tool.scoring import score_labels, score_summaries
from nlspec.tool.scoring.plot import plot_scores
from nlspec.tool.scoring.report import report_text


def score(options: Namespace) -> None:
    """Run `nlspec score`."""
    systems = expanded(options.systems)
    if options.plot:
        require_outputs([(options.plot, drawing.PICTURE)], map(Path, systems))
        drawing.require_plottable(options.plot)
    if options.task == "labels":
        result = score_labels(
            options.gold,
            systems,
            options.train,
            options.strict,
            options.seed,
            options.encoding,
            options.scheme,
            options.layout,
            cores(),
        )
    else:
        result = score_summaries(
            systems,
            options.reference,
            options.source,
            options.tokens,
            options.stem,
            options.seed,
            options.encoding,
        )
    if options.plot:
        plot_scores(result, options.plot)
    if options.format == "json":
        print(json.dumps(result, indent=2))
    else:
        print(report_text(result, options.format, options.task == "labels" and options.by_kind))
