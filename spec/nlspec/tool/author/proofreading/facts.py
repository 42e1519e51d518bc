"""Everything that a lesson might print, and the value that it has in one edition."""

from dataclasses import dataclass
from itertools import permutations
from typing import Any, Literal

from nlref.fiction import Fiction
from nlspec.lessons.study import METRICS, Study
from nlspec.lessons.tables import PRINTED
from nlspec.tool.core.cells import CellPath, cells

PROOFREAD_TABLES = (
    "held_out",
    "training_labels",
    "procedures",
    "filler",
    "systems",
    "baselines",
    "printed_rankings",
    "dumbest",
)
COUNTS = {"notes": "notes", "tokens": "tokens", "marked": "marked", "unmarked": "not"}
PHRASES_OF_A_KIND = ("fiction", "phrases of a kind")  # it has a value only if all have as many
THRESHOLD_OF = {"selector": "selector", "phrase": "A", "token": "B"}

Values = dict[CellPath, Any]


@dataclass(frozen=True)
class Fact:
    """A number, with the topics (see words.py) of a sentence that speaks of it."""

    path: CellPath
    category: Literal["score", "margin", "count", "setting"]
    subjects: tuple[str, ...] = ()
    measures: tuple[str, ...] = ()
    digits: int = 0  # after the point, as the lessons print it

    @property
    def topics(self) -> tuple[str, ...]:
        """What the fact is about: its subjects and its measures."""
        return self.subjects + self.measures


def values_of(study: Study) -> Values:
    """Compute every value that a lesson might print, by its path."""
    tables = {name: PRINTED[name].build(study) for name in PROOFREAD_TABLES}
    below_one = sum(scores["recall"] < 1 for scores in study.overlaps("copy"))
    how_many = {
        "copy's recall below 1": below_one,
        "procedures": len(study.procedures),
        "systems": len(study.systems),
        "metrics": len(METRICS),
    }
    return with_margins(dict(cells(tables | {"count": how_many})) | settings_of(study.fiction))


def settings_of(fiction: Fiction) -> Values:
    """Return a fiction's numbers, and the lengths of its lists, by their paths."""
    numbers = {key: value for key, value in vars(fiction).items() if isinstance(value, int)}
    numbers["size"] = fiction.train_size + fiction.held_out_size
    numbers |= {key: len(getattr(fiction, key)) for key in ("kinds", "noise", "line_markers")}
    numbers["filler"] = len(fiction.filler)
    lengths = {len(kind.phrases) for kind in fiction.kinds}
    if len(lengths) == 1:
        numbers[PHRASES_OF_A_KIND[1]] = lengths.pop()
    shares = {str(i): kind.share for i, kind in enumerate(fiction.kinds)}
    tables = {"chances": vars(fiction.chances), "thresholds": vars(fiction.thresholds)}
    return dict(cells({"fiction": numbers | tables | {"shares": shares}}))


def with_margins(values: Values) -> Values:
    """Add how far each procedure or system is ahead of each other, the best and the baseline."""
    columns: dict[str, dict[str, float]] = {}
    for (table, *rest), value in values.items():
        if table in ("procedures", "systems") and rest[1] != "length":
            columns.setdefault(rest[1], {})[rest[0]] = value
        elif table == "baselines" and rest[1] != "difference":
            columns.setdefault(rest[0], {})[rest[1]] = value
    margins = {
        ("margin", metric, ahead, behind): scores[ahead] - scores[behind]
        for metric, scores in columns.items()
        for ahead, behind in permutations(scores, 2)
    }
    return values | margins


def measures_of(column: str) -> tuple[str, ...]:
    """Return the measures by which prose can name a column."""
    return {"bigram_balanced": ("bigram", "balanced")}.get(column, (column,))


def fact_at(path: CellPath) -> Fact | None:
    """Describe the value at a path, or return None if no sentence would print it as a number."""
    match path:
        case ("procedures" | "systems", name, column):
            return Fact(path, "score", (name,), measures_of(column), digits_of(column))
        case ("filler", count, column) if count not in ("0", "generator") and column != "recall":
            return Fact(path, "score", ("filler", "copy"), (column,), digits_of(column))
        case ("baselines", metric, "difference"):
            return Fact(path, "margin", ("best", "baseline", "margin"), (metric,), 4)
        case ("baselines", metric, column):
            return Fact(path, "score", (column,), (metric,), 4)
        case ("margin", metric, ahead, behind) if (ahead, behind) != ("best", "baseline"):
            return Fact(path, "margin", (ahead, behind, "margin"), measures_of(metric), 4)
        case ("training_labels", label):
            return Fact(path, "score", (f"label {label}",), (), 3)
        case ("held_out", "note_length"):
            return Fact(path, "score", ("notes",), (), 2)
        case ("held_out", "summary_length"):
            return Fact(path, "score", ("summary",), (), 2)
        case ("held_out", name):
            return Fact(path, "count", (COUNTS[name],))
        case ("count", "copy's recall below 1"):
            return Fact(path, "count", ("copy", "recall", "notes"))
        case ("count", name) | ("fiction", "kinds" | "filler" as name):
            return Fact(path, "count", (name,))
        case ("fiction", "seed" | "stream_offset"):
            return Fact(path, "count", ("seed",))
        case ("fiction", "train_size"):
            return Fact(path, "count", ("training",))
        case ("fiction", "size"):
            return Fact(path, "count", ("notes",))
        case ("fiction", "thresholds", name):
            return Fact(path, "setting", (THRESHOLD_OF[name],), ("threshold",))
        case ("fiction", "chances" | "shares", _):
            return Fact(path, "setting", (), ("chance",))
    return None


def name_of(path: CellPath) -> str:
    """Write a value's path as a finding or a pin has it."""
    if path[0] == "margin":
        return f"{path[1]}: {path[2]} minus {path[3]}"
    return " / ".join(path)


def usual_digits(path: CellPath) -> int | None:
    """Return how many decimals the lessons give a value, or None for a setting, which is exact."""
    if path[0] == "fiction":
        return None
    return 3 if path[0] == "training_labels" else digits_of(path[-1])


def digits_of(column: str) -> int:
    """Return how many decimals the lessons print in a column."""
    return 2 if column.endswith("length") else 4
