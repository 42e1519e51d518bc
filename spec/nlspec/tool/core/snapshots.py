"""Snapshots of tables: where they lie under golden/, and what they hold."""

from pathlib import Path
from typing import Any

import yaml

from nlspec.lessons.claims import SNAPSHOTS
from nlspec.lessons.study import Study

from .files import read_text
from .folders import GOLDEN

SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # the compiled one, if there is one


def snapshot_path(fiction: Path, table: str) -> Path:
    return GOLDEN / fiction.stem / f"{table}.yml"


def read_snapshot(path: Path) -> Any:
    """Read a snapshot. One that is not YAML reads as empty."""
    try:
        return yaml.load(read_text(path), SafeLoader)
    except yaml.YAMLError:
        return {}  # every cell then shows as new


def snapshots_of(study: Study) -> dict[str, Any]:
    """Return every table of a study, and the outcomes of its claims, as a snapshot holds them."""
    return {name: rounded(table.build(study)) for name, table in SNAPSHOTS.items()}


def rounded(data: Any) -> Any:
    """Round every number to ten digits: within the tolerance, but clear of noise that clutters a
    diff.
    """
    if isinstance(data, dict):
        return {key: rounded(value) for key, value in data.items()}
    if isinstance(data, float):
        return round(data, 10) + 0.0  # the sum turns -0.0 into 0.0
    return data
