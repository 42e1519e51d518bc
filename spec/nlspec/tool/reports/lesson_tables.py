"""The lessons' tables, with the lessons' own words and digits."""

from nlref.metrics import commonest_label
from nlspec.lessons.study import PROCEDURES, SYSTEMS, Study
from nlspec.lessons.tables import Data
from nlspec.tool.basics.display import Section

HEADINGS = {"bigram_balanced": "2-gram balanced"}


def digits(column: str, value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return format(
        value, ".2f" if "length" in column else "+.4f" if column == "difference" else ".4f"
    )


def wide(title: str, corner: str, data: Data, names: dict[str, str], remark: str = "") -> Section:
    """A table with a column for each key of its rows."""
    columns = list(next(iter(data.values())))
    rows = [
        [names.get(key, key), *(digits(c, row[c]) for c in columns)] for key, row in data.items()
    ]
    return Section(title, [corner, *(HEADINGS.get(c, c) for c in columns)], rows, remark)


def lesson_sections(study: Study, tables: Data) -> list[Section]:
    label = commonest_label(study.train_gold)
    dumbest = {
        "token": f"token accuracy: '{label}' on every token",
        "entity": "entity balanced form: no span",
        "document": f"document accuracy: always '{study.majority}'",
        "overlap": "overlap recall: mark everything",
    }
    held_out, content = tables["held_out"], tables["first_phrase_content"]
    shares = sorted(tables["training_labels"].items(), key=lambda item: -item[1])
    return [
        wide(f"Sample notes, seed {study.fiction['seed']}", "note", tables["sample_notes"], {}),
        Section(
            "The held-out notes",
            [column.replace("_", " ") for column in held_out],
            [[digits(column, value) for column, value in held_out.items()]],
        ),
        Section(
            "Gold labels in training", ["label", "share"], [[k, f"{v:.3f}"] for k, v in shares]
        ),
        wide(
            "Lesson 1: four procedures",
            "procedure",
            tables["procedures"],
            PROCEDURES,
            f"With the phrases shuffled, first phrase's content is {content['shuffled']:.4f}.",
        ),
        Section(
            "Lesson 1: rankings", ["metric", "ranking"], [*tables["procedure_rankings"].items()]
        ),
        wide(
            "Lesson 1: the copy with k filler words",
            "k",
            tables["filler"],
            PROCEDURES,
            "Notes on which the copy's recall is below 1: "
            f"{tables['procedure_counts']['copy']['recall_below_one']} of {held_out['notes']}.",
        ),
        wide("Lesson 2: four systems", "system", tables["systems"], SYSTEMS),
        Section("Lesson 2: rankings", ["metric", "ranking"], [*tables["system_rankings"].items()]),
        wide("Lesson 2: baselines", "metric: dumbest procedure", tables["baselines"], dumbest),
    ]
