"""A new edition of figures.toml, which `pytest --new-edition` writes for a changed fiction."""

from contextlib import closing
from dataclasses import asdict
from decimal import Decimal
from typing import Any

import tomlkit

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.errata import ERRATA
from nlspec.lessons.study import Study
from nlspec.lessons.tables import PRINTED, PRINTED_WHOLE, TABLES, Data
from nlspec.tool.check.worker.lesson import fingerprint_of
from nlspec.tool.core.cells import CellPath, cells
from nlspec.tool.core.fictions import published
from nlspec.tool.core.files import FileKind, read_text, write
from nlspec.tool.core.folders import FIGURES
from nlspec.tool.core.parallel import cores, in_parallel
from nlspec.tool.core.progress import Progress
from nlspec.tool.core.snapshots import rounded

from .figures import figures
from .lesson_tables import spelt
from .sweep import SWEPT, Question, following_seeds


def fiction_has_changed() -> bool:
    """Tell whether the published fiction is not the one that figures.toml was written for."""
    return figures().get("written_for") != fingerprint_of(asdict(published()))


def fingerprint(study: Study, counts: Data) -> str:
    """Hash the counts over other seeds, with the fiction and the tables that they were made for."""
    tables = {name: rounded(TABLES[name].build(study)) for name in SWEPT}
    numbers = sorted((path, str(count)) for path, count in cells(counts | {"counted_for": ""}))
    return fingerprint_of([asdict(study.fiction), tables, numbers])


def counts_over_other_seeds(study: Study, count: int) -> Data:
    """Count on how many other seeds each claim holds, and show a progress bar meanwhile."""
    question = Question(study.fiction, tables=("procedures",))
    seeds = following_seeds(study.fiction, count)
    with closing(in_parallel(question.outcome, seeds, cores())) as outcomes:
        found = list(Progress(outcomes, "Trying other seeds", count, unit=" seeds", mininterval=1))
    selector_recalls = [values["procedures / selector / recall"] for _, values in found]
    counts = {
        "of": count,
        "counted_for": "",
        "copy_alone_first_on_recall": sum(recall < 1 for recall in selector_recalls),
        "held": {name: sum(claims[name].holds for claims, _ in found) for name in CLAIMS},
    }
    return counts | {"counted_for": fingerprint(study, counts)}


def write_new_edition() -> None:
    """Put the published fiction's figures, retractions and counts into figures.toml."""
    study = Study(published())
    text = edition_text(study, counts_over_other_seeds(study, figures()["other_seeds"]["of"]))
    write(FIGURES, text, FileKind("the lessons' figures", is_users_own=True), keeps_edits=True)
    figures.cache_clear()


def edition_text(study: Study, counts: Data) -> str:
    """Return figures.toml for a study. Its comments stay, and each figure keeps its digits."""
    document: Any = tomlkit.parse(read_text(FIGURES))
    document["written_for"] = fingerprint_of(asdict(study.fiction))
    document["retracted_claims"] = [name for name, x in judge_all(study).items() if not x.holds]
    for name in dict.fromkeys([*document["tables"], *PRINTED_WHOLE]):
        computed, printed = PRINTED[name].build(study), figures()["tables"].get(name, {})
        rows = computed if name in PRINTED_WHOLE else only_those_in(printed, computed)
        replace_rows(document["tables"].setdefault(name, {}), rows, printed, (name,))
    errata = {name: erratum.measure(study).figures for name, erratum in ERRATA.items()}
    replace_rows(document["errata"], errata, figures()["errata"], ("errata",))
    replace_rows(document["other_seeds"]["held"], counts["held"], {}, ("held",))
    document["other_seeds"].update({key: counts[key] for key in counts if key != "held"})
    return tomlkit.dumps(document)


def only_those_in(printed: Any, computed: Any) -> Any:
    """Keep the cells of a computed table that the lessons print."""
    if not isinstance(printed, dict):
        return computed
    return {key: only_those_in(printed[key], computed[key]) for key in printed if key in computed}


def replace_rows(table: Any, rows: Data, printed: Data, path: CellPath) -> None:
    """Give a TOML table these rows, in this order."""
    if list(table) != list(rows):
        for key in list(table):
            del table[key]
    for key, row in rows.items():
        table[key] = tomlkit.value(as_toml(row, printed.get(key), (*path, key)))


def as_toml(value: Any, printed: Any, path: CellPath) -> str:
    """Write a row or a figure. One that was not printed before gets its column's usual digits."""
    if isinstance(value, dict):
        cells = [f"{x} = {as_toml(value[x], (printed or {}).get(x), (*path, x))}" for x in value]
        return f"{{ {', '.join(cells)} }}"
    if isinstance(value, str):
        return tomlkit.item(value).as_string()
    if isinstance(printed, Decimal):
        sign = "+" if path[-1] == "difference" else ""
        return f"{Decimal(value).quantize(printed):{sign}zf}"
    return str(printed) if value == printed else spelt(path, value)
