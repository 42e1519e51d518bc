"""The lessons' tables, with the lessons' own words and digits."""

from collections.abc import Callable
from typing import Any

from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, dumbest
from nlspec.tool.core.cells import CellPath, with_cells
from nlspec.tool.core.display import Section, digits

HEADINGS = {"bigram_balanced": "2-gram balanced"}
PROCEDURE_TITLES = {name: procedure.title for name, procedure in PROCEDURES.items()}
SYSTEM_TITLES = {name: f"{name}, {system.title}" for name, system in SYSTEMS.items()}


def in_words(count: int) -> str:
    """Spell out a small count, for a table's title."""
    return {4: "four", 5: "five", 6: "six"}.get(count, str(count))


def wide(title: str, corner: str, data: Data, names: dict[str, str], remark: str = "") -> Section:
    """Lay out a table with a column for each key of its rows."""
    columns = list(next(iter(data.values())))
    rows = [
        [names.get(key, key), *(digits(c, row[c]) for c in columns)] for key, row in data.items()
    ]
    return Section(title, [corner, *(HEADINGS.get(c, c) for c in columns)], rows, remark)


def spelt(path: CellPath, value: Any) -> str:
    """Write a cell with the digits that the lessons give it."""
    return f"{value:.3f}" if path[0] == "training_labels" else digits(path[-1], value)


def lesson_sections(
    study: Study, tables: Data, text_of: Callable[[CellPath, Any], str] = spelt
) -> dict[str, Section]:
    """Lay out the lessons' tables, each under its name. `text_of` writes each cell."""
    labels = sorted(tables["training_labels"], key=lambda label: -tables["training_labels"][label])
    tables = with_cells(tables, text_of)
    shuffled = tables["first_phrase_content"]["shuffled"]
    below_one = tables["procedure_counts"]["copy"]["recall_below_one"]
    answers = dumbest(study)
    baseline_titles = {
        "token": f"token accuracy: '{answers['token']}' on every token",
        "entity": "entity balanced form: no span",
        "document": f"document accuracy: always '{answers['document']}'",
        "overlap": "overlap recall: mark everything",
    }
    return {
        "sample_notes": wide(
            f"Sample notes, seed {study.fiction.seed}", "note", tables["sample_notes"], {}
        ),
        "held_out": Section(
            "The held-out notes",
            [column.replace("_", " ") for column in tables["held_out"]],
            [list(tables["held_out"].values())],
        ),
        "training_labels": Section(
            "Gold labels in training",
            ["label", "share"],
            [[label, tables["training_labels"][label]] for label in labels],
        ),
        "procedures": wide(
            f"Lesson 1: {in_words(len(tables['procedures']))} procedures",
            "procedure",
            tables["procedures"],
            PROCEDURE_TITLES,
            f"With the phrases shuffled, first phrase's content is {shuffled}.",
        ),
        "procedure_rankings": Section(
            "Lesson 1: rankings", ["metric", "ranking"], list(tables["procedure_rankings"].items())
        ),
        "filler": wide(
            "Lesson 1: the copy with k filler words",
            "k",
            tables["filler"],
            PROCEDURE_TITLES,
            f"Notes on which the copy's recall is below 1: {below_one} of {len(study.held_out)}.",
        ),
        "systems": wide(
            f"Lesson 2: {in_words(len(tables['systems']))} systems",
            "system",
            tables["systems"],
            SYSTEM_TITLES,
        ),
        "system_rankings": Section(
            "Lesson 2: rankings", ["metric", "ranking"], list(tables["system_rankings"].items())
        ),
        "baselines": wide(
            "Lesson 2: baselines", "metric: dumbest procedure", tables["baselines"], baseline_titles
        ),
    }
