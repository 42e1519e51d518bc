"""The pictures of the lessons' tables and of a sweep."""

from pathlib import Path

from nlspec.lessons.study import METRICS, SUMMARY_METRICS
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import counted
from nlspec.tool.core.drawing import COLOURS, as_label, draw_rankings, draw_scores, new_figure, save

from .lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES


def plot_tables(tables: Data, path: Path) -> None:
    """Draw both lessons' rankings, and their scores beside the baselines."""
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
        draw_scores(right, scores, baselines, {x: names.get(x) or as_label(x) for x in scores})
        left.set_title(f"Lesson {number}: the ranking under each metric", loc="left")
        right.set_title(f"Lesson {number}: each score beside its baseline", loc="left")
    save(figure, path)


def plot_sweep(data: Data, path: Path) -> None:
    """Draw how often each claim holds, with its interval."""
    figure = new_figure(8, 6.5)
    axes = figure.subplots()
    for name, claim in sorted(data["claims"].items(), key=lambda item: -item[1]["held"]):
        colour = COLOURS[0] if claim["held"] == claim["of"] else COLOURS[1]
        axes.plot([100 * end for end in claim["interval"]], [name, name], color=colour, linewidth=2)
        axes.plot(100 * claim["held"] / claim["of"], name, "o", color=colour)
    axes.grid(color="0.92")
    axes.set(xlim=(-2, 102), xlabel="share of the seeds, in per cent, with its 95% interval")
    axes.set_title(
        f"How often each claim holds on {counted(data['seeds']['count'], 'other seed')}", loc="left"
    )
    save(figure, path)
