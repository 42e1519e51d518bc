"""A new edition of figures.toml, as a patch for the author to review. Nothing here writes it."""

from dataclasses import asdict
from decimal import Decimal
from difflib import unified_diff
from typing import Any

import tomlkit

from nlref.fiction import Fiction
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import TABLES, Data
from nlspec.tool.check.worker.lesson import fingerprint_of
from nlspec.tool.core.cells import CellPath, cells
from nlspec.tool.core.folders import FIGURES
from nlspec.tool.core.parallel import cores
from nlspec.tool.core.snapshots import rounded

from .sweep import SWEPT, Question, following_seeds, outcomes

SELECTOR_RECALL = "procedures / selector / recall"

Correction = tuple[CellPath, str | None]  # a place in figures.toml, and its value in TOML, if any


def fingerprint(study: Study, counts: Data) -> str:
    """Hash the counts over other seeds, with the fiction and the tables that they were made for."""
    tables = {name: rounded(TABLES[name].build(study)) for name in SWEPT}
    figures = sorted((path, str(count)) for path, count in cells(counts | {"counted_for": ""}))
    return fingerprint_of([asdict(study.fiction), tables, figures])


def counts_over_other_seeds(fiction: Fiction, seeds: int, workers: int | None = None) -> Data:
    """Count what stands under [other_seeds] in figures.toml."""
    question = Question(fiction, tuple(CLAIMS), tables=("procedures",))
    found = list(outcomes(question, following_seeds(fiction, seeds), workers or cores()))
    counts = {
        "of": seeds,
        "copy_alone_first_on_recall": sum(values[SELECTOR_RECALL] < 1 for _, values in found),
        "held": {name: sum(claims[name].holds for claims, _ in found) for name in CLAIMS},
    }
    return counts | {"counted_for": fingerprint(Study(fiction), counts)}


def as_toml(value: Any) -> str | None:
    """Write a value as TOML. A figure that is new gets four digits."""
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return None if value is None else tomlkit.item(value).as_string()


def corrected_text(text: str, corrections: list[Correction], retractions: list[str]) -> str:
    """Apply corrections and retractions to the text of figures.toml, and keep its layout."""
    document: Any = tomlkit.parse(text)
    for path, value in corrections:
        table = document
        for depth, key in enumerate(path[:-1]):
            if key not in table:
                table[key] = tomlkit.table() if depth < 2 else tomlkit.inline_table()
            table = table[key]
        old = table.get(path[-1])
        if value is None:
            del table[path[-1]]
        else:
            is_signed = old is not None and old.as_string().startswith("+") and value[0] != "-"
            table[path[-1]] = tomlkit.value(f"+{value}" if is_signed else value)
    document["retracted_claims"].extend(sorted(retractions))
    return tomlkit.dumps(document)


def patch(corrections: list[Correction], retractions: list[str], name: str) -> str:
    """Return the corrections as a unified diff.

    `name` is the path of figures.toml from where the patch will be applied.
    """
    old = FIGURES.read_bytes().decode()
    new = corrected_text(old, corrections, retractions)
    sides = (old.splitlines(keepends=True), new.splitlines(keepends=True))
    return "".join(unified_diff(*sides, f"a/{name}", f"b/{name}", n=1))
