"""The lessons' tables, with the lessons' own words and decimals."""

from collections.abc import Callable
from typing import Any

from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, dumbest
from nlspec.tool.core.cells import CellPath, with_cells
from nlspec.tool.core.display import Section, digits

from .sections import keyed_section, records_section

PROCEDURE_TITLES = {name: procedure.title for name, procedure in PROCEDURES.items()}
SYSTEM_TITLES = {name: f"{name}, {system.title}" for name, system in SYSTEMS.items()}


def cell_text(path: CellPath, value: Any) -> str:
    """Write a cell with as many decimals as the lessons give it."""
    return f"{value:.3f}" if path[0] == "training_labels" else digits(path[-1], value)


def lesson_sections(
    study: Study, tables: Data, text_of: Callable[[CellPath, Any], str] = cell_text
) -> dict[str, Section]:
    """Lay out the lessons' tables, each under its name. `text_of` writes each cell."""
    texts, answers = with_cells(tables, text_of), dumbest(study)
    shares = tables["training_labels"]
    labels = sorted(shares, key=lambda label: -shares[label])
    held_out = {column.replace("_", " "): text for column, text in texts["held_out"].items()}
    shuffled = texts["first_phrase_content"]["shuffled"]
    below_one = texts["procedure_counts"]["copy"]["recall_below_one"]
    titles = PROCEDURE_TITLES | SYSTEM_TITLES
    titles["token"] = f"token accuracy: '{answers['token']}' on every token"
    titles["entity"] = "entity balanced form: no span"
    titles["document"] = f"document accuracy: always '{answers['document']}'"
    titles["overlap"] = "overlap recall: mark everything"
    sections = {}

    def add(name: str, title: str, heading: str, remark: str = "") -> None:
        sections[name] = keyed_section(title, heading, texts[name], titles, remark)

    add("sample_notes", f"Sample notes, seed {study.fiction.seed}", "note")
    sections["held_out"] = records_section("The held-out notes", [held_out])
    rows = [[label, texts["training_labels"][label]] for label in labels]
    sections["training_labels"] = Section("Gold labels in training", ["label", "share"], rows)
    remark = f"The content score of first phrase when the phrases are shuffled: {shuffled}."
    add("procedures", f"Lesson 1: {in_words(texts['procedures'])} procedures", "procedure", remark)
    sections["procedure_rankings"] = rankings("Lesson 1: rankings", texts["procedure_rankings"])
    remark = f"Notes on which the copy's recall is below 1: {below_one} of {len(study.held_out)}."
    add("filler", "Lesson 1: the copy with k filler words", "k", remark)
    add("systems", f"Lesson 2: {in_words(texts['systems'])} systems", "system")
    sections["system_rankings"] = rankings("Lesson 2: rankings", texts["system_rankings"])
    add("baselines", "Lesson 2: baselines", "metric: dumbest procedure")
    return sections


def in_words(rows: Data) -> str:
    """Spell out the number of rows, for a table's title."""
    return {4: "four", 5: "five", 6: "six"}.get(len(rows), str(len(rows)))


def rankings(title: str, by_metric: Data) -> Section:
    return Section(title, ["metric", "ranking"], list(by_metric.items()))
