"""The lessons' printed figures (figures.toml), and which of them a study does not bear out."""

import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from nlref.metrics import commonest_label
from nlspec.lessons.claims import misses_of_c
from nlspec.lessons.ranking import order
from nlspec.lessons.study import METRICS, Study
from nlspec.lessons.tables import SUMMARY_METRICS, TABLES, Data, Table
from nlspec.tool.basics.files import read_text
from nlspec.tool.model.cells import Move, cells

FIGURES = Path(__file__).parents[2] / "lessons" / "figures.toml"


@cache
def figures() -> Data:
    """Decimals, because a figure's digits say how it was rounded."""
    return tomllib.loads(read_text(FIGURES), parse_float=Decimal)


def printed_rankings(study: Study) -> Data:
    return {metric: ", ".join(order(study.procedures, metric)) for metric in SUMMARY_METRICS} | {
        metric: ", ".join(order(study.systems, metric)) for metric in METRICS
    }


def prose(study: Study) -> Data:
    entity = {system: scores["entity"] for system, scores in study.systems.items()}
    return {
        "b_behind_a": entity["A"] - entity["B"],
        "best_ahead_of_d": max(entity.values()) - entity["D"],
        "spans_that_c_misses": sum(misses_of_c(study)[0]),
    }


def dumbest(study: Study) -> Data:
    return {"token": commonest_label(study.train_gold), "document": study.majority}


# What can stand under [tables] in figures.toml.
PRINTED = TABLES | {
    "printed_rankings": Table("NL66.rows", printed_rankings),
    "prose": Table("NL67.pooled", prose),
    "dumbest": Table("NL70.document", dumbest),
}


def stale(printed: Data, computed: Data) -> list[Move]:
    """The printed cells that are not what the computed ones round to."""
    now = dict(cells(computed))
    found = (Move(place, old, as_printed(now.get(place), old)) for place, old in cells(printed))
    return [move for move in found if move.old != move.new]


def as_printed(value: Any, like: Any) -> Any:
    if isinstance(like, Decimal) and isinstance(value, int | float):
        return Decimal(value).quantize(like)
    return value
