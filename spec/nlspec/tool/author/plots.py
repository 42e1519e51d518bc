"""The pictures of the lessons' tables and of a sweep."""

from pathlib import Path

from nlspec.lessons.study import METRICS, SUMMARY_METRICS
from nlspec.lessons.tables import Data
from nlspec.tool.core.drawing import COLOURS, draw_comparison, new_figure, save

from .lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES


def plot_tables(tables: Data, path: Path) -> None:
    """Draw both lessons' rankings, and their scores beside the baselines."""
    figure = new_figure(14, 6.4)
    first, second = figure.subfigures(1, 2)
    copy = {metric: tables["procedures"]["copy"][metric] for metric in SUMMARY_METRICS}
    dumbest = {metric: tables["baselines"][metric]["baseline"] for metric in METRICS}
    draw_comparison(first, tables["procedures"], copy, PROCEDURE_TITLES)
    draw_comparison(second, tables["systems"], dumbest, SYSTEM_TITLES)
    first.suptitle("Lesson 1")
    second.suptitle("Lesson 2")
    save(figure, path)


def plot_sweep(data: Data, path: Path) -> None:
    """Draw how often each claim holds, with its interval."""
    figure = new_figure(8, 6.5)
    axes = figure.subplots()
    for name, claim in sorted(data["claims"].items(), key=lambda item: -item[1]["held"]):
        colour = COLOURS[0] if claim["held"] == claim["of"] else COLOURS[1]
        axes.plot(claim["interval"], [name, name], color=colour)
        axes.plot(claim["held"] / claim["of"], name, "o", color=colour)
    axes.grid(color="0.92")
    axes.set(xlim=(-0.02, 1.02), xlabel="share of the seeds, with its 95% interval")
    axes.set_title(f"How often each claim holds on other seeds (n = {data['seeds']['count']:,})")
    save(figure, path)
