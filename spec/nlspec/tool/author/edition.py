"""A new edition of figures.toml, which `pytest --new-edition` writes for a changed fiction."""

import json
from dataclasses import asdict
from decimal import Decimal
from hashlib import sha256
from typing import Any

import tomlkit

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.study import Study
from nlspec.lessons.tables import PRINTED, PRINTED_WHOLE, TABLES, Data
from nlspec.tool.core.cells import CellPath, cells
from nlspec.tool.core.fictions import published
from nlspec.tool.core.files import read_text
from nlspec.tool.core.folders import FIGURES
from nlspec.tool.core.snapshots import rounded
from nlspec.tool.core.writing import write

from .figures import figures, rounded_like
from .lesson_tables import cell_text
from .sweep import SWEPT, Sweep


def fingerprint_of(value: Any) -> str:
    """Hash a fiction, or JSON values that may contain one."""
    return sha256(json.dumps(value, sort_keys=True, default=asdict).encode()).hexdigest()[:16]


def fiction_has_changed() -> bool:
    """Tell whether the published fiction is not the one that figures.toml was written for."""
    return figures().get("written_for") != fingerprint_of(published())


def counts_fingerprint(study: Study, counts: Data) -> str:
    """Hash the counts over other seeds, with the fiction and the tables that they were made for."""
    tables = {name: rounded(TABLES[name].build(study)) for name in SWEPT}
    numbers = sorted((path, str(count)) for path, count in cells(counts | {"counted_for": ""}))
    return fingerprint_of([study.fiction, tables, numbers])


def counts_over_other_seeds(study: Study, count: int) -> Data:
    """Count on how many other seeds each claim holds, and show a progress bar meanwhile."""
    results = list(Sweep(study.fiction, tables=("procedures",)).results(count, delay=0))
    counts = {
        "of": count,
        "copy_alone_first_on_recall": sum(x["procedures / selector / recall"] < 1 for x in results),
        "held": {name: sum(result[name] >= 0 for result in results) for name in CLAIMS},
    }
    return counts | {"counted_for": counts_fingerprint(study, counts)}


def write_new_edition() -> None:
    """Put the published fiction's numbers, retractions and counts into figures.toml.

    The file keeps its comments, and each number keeps its count of decimals.
    """
    study, old = Study(published()), figures()
    document: Any = tomlkit.parse(read_text(FIGURES))
    document["written_for"] = fingerprint_of(published())
    document["retracted_claims"] = [name for name, x in judge_all(study).items() if not x.holds]
    for name in dict.fromkeys([*old["tables"], *PRINTED_WHOLE]):
        computed, printed = PRINTED[name].build(study), old["tables"].get(name, {})
        rows = computed if name in PRINTED_WHOLE else only_those_in(printed, computed)
        replace_rows(document["tables"].setdefault(name, {}), rows, printed, name)
    errata = {name: erratum.measure(study).figures for name, erratum in ERRATA.items()}
    replace_rows(document["errata"], errata, old["errata"], "errata")
    counts = counts_over_other_seeds(study, old["other_seeds"]["of"])
    replace_rows(document["other_seeds"]["held"], counts.pop("held"), {}, "held")
    document["other_seeds"].update(counts)
    write(FIGURES, tomlkit.dumps(document), None, keeps_edits=True)
    figures.cache_clear()


def only_those_in(printed: Any, computed: Any) -> Any:
    """Keep those cells of a computed table that the lessons print."""
    if not isinstance(printed, dict):
        return computed
    return {key: only_those_in(printed[key], computed[key]) for key in printed if key in computed}


def replace_rows(table: Any, rows: Data, printed: Data, name: str) -> None:
    """Give a TOML table these rows, in this order."""
    if list(table) != list(rows):
        for key in list(table):
            del table[key]
    for key, row in rows.items():
        table[key] = tomlkit.value(as_toml(row, printed.get(key), (name, key)))


def as_toml(value: Any, printed: Any, path: CellPath) -> str:
    """Write a row or a cell. A number that was not printed before gets its column's decimals."""
    if isinstance(value, dict):
        pairs = [f"{x} = {as_toml(value[x], (printed or {}).get(x), (*path, x))}" for x in value]
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, str):
        return tomlkit.item(value).as_string()
    if isinstance(printed, Decimal):
        sign = "+" if path[-1] == "difference" else ""
        return f"{rounded_like(printed, value):{sign}zf}"
    return str(printed) if value == printed else cell_text(path, value)
