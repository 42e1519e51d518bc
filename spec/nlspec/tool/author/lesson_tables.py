"""The lessons' tables, with the lessons' own words and digits, and the table of their claims."""

from collections.abc import Callable
from typing import Any

from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, dumbest
from nlspec.tool.core.cells import CellPath, with_cells
from nlspec.tool.core.display import Section, digits

HEADINGS = {"bigram_balanced": "2-gram balanced"}
PROCEDURE_TITLES = {name: procedure.title for name, procedure in PROCEDURES.items()}
SYSTEM_TITLES = {name: f"{name}, {system.title}" for name, system in SYSTEMS.items()}

MARGINS = (
    "A margin is how far a claim is from breaking, and is below 0 once it is broken. A claim of an "
    "exact value has 0 at best."
)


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


def claims_data(study: Study, made: list[str]) -> Data:
    """Judge every claim. Those that are not `made` are retracted."""
    claims = {
        name: {
            "holds": judged.holds,
            "margin": judged.margin,
            "unit": CLAIMS[name].unit,
            "law": CLAIMS[name].law,
            "retracted": name not in made,
            "says": CLAIMS[name].sentence,
            "evidence": judged.evidence,
        }
        for name, judged in judge_all(study).items()
    }
    return {"seed": study.fiction.seed, "claims": claims}


def outcome_of(claim: Data) -> str:
    if claim["retracted"]:
        return "retracted"
    outcome = "holds" if claim["holds"] else "BROKEN"
    return f"{outcome} (law)" if claim["law"] else outcome


def claims_section(data: Data) -> Section:
    """Lay out the result of `claims_data`."""
    claims = data["claims"]
    made = [claim for claim in claims.values() if not claim["retracted"]]
    held = sum(claim["holds"] for claim in made)
    title = f"Under seed {data['seed']}, {held} of the {len(made)} claims hold"
    if len(made) < len(claims):
        title += f", with {len(claims) - len(made)} more retracted"
    return Section(
        title,
        ["claim", "outcome", "margin", "unit", "it says", "evidence"],
        [
            [name, outcome_of(x), f"{x['margin']:+.4f}", x["unit"], x["says"], x["evidence"]]
            for name, x in claims.items()
        ],
        MARGINS,
        widths=[None, None, None, None, 34, 30],
    )
