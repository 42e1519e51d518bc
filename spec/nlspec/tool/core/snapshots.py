"""Snapshots of tables: where they are in golden/, and what they hold."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import Any
from zlib import crc32

import yaml

from nlspec.lessons.claims import SNAPSHOTS
from nlspec.lessons.study import Study

from .files import read_text
from .folders import GOLDEN

SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # the compiled one, if there is one


def snapshot_path(fiction: Path, table: str) -> Path:
    return GOLDEN / fiction.stem / f"{table}.yml"


def names_in_ids(fictions: list[Path]) -> list[str]:
    """Name each fiction for the ids of its tests, from which the snapshots' files are named.

    pytest-regressions turns all punctuation into `_`, so names that would then clash get a
    checksum. pytest itself numbers those that are the same.
    """
    stems = [path.stem for path in fictions]
    plain = {stem: re.sub(r"\W", "_", stem.encode("unicode_escape").decode()) for stem in stems}
    uses = Counter(plain.values())
    return [f"{x}-{crc32(os.fsencode(x)):08x}" if uses[plain[x]] > 1 else x for x in stems]


def read_snapshot(path: Path) -> Any:
    """Read a snapshot. One that is not YAML reads as empty."""
    try:
        return yaml.load(read_text(path), SafeLoader)
    except yaml.YAMLError:
        return {}  # Every cell then shows as new.


def snapshots_of(study: Study) -> dict[str, Any]:
    """Return every table of a study, and the outcomes of its claims, as a snapshot holds them."""
    return {name: rounded(table.build(study)) for name, table in SNAPSHOTS.items()}


def rounded(data: Any) -> Any:
    """Round every number to ten decimals, so that floating-point noise never shows in a diff."""
    if isinstance(data, dict):
        return {key: rounded(value) for key, value in data.items()}
    if isinstance(data, float):
        return round(data, 10) + 0.0  # the sum turns -0.0 into 0.0
    return data
