"""Implementations that were written without sight of the spec's cases or generators.

Each file of a batch has a list `WRONG`. An entry has a `name`, an `idea`, a `make` that returns
its functions by the operations' names, and a `witness`: calls, the last of which it gets wrong.
The list `RIGHT` of right.py has right ones in unusual styles, which need no witness.
"""

from importlib import import_module
from pathlib import Path

BATCHES = sorted(path.stem for path in Path(__file__).parent.glob("batch_*.py"))


def list_name(batch):
    return "RIGHT" if batch == "right" else "WRONG"


def entries(batch):
    return getattr(import_module(f"{__name__}.{batch}"), list_name(batch))


def source_of(batch, name):
    """A target with just the entry's operations."""
    return (
        f"import sys\nsys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        f"from {batch} import {list_name(batch)} as ALL\n"
        f"globals().update(next(e for e in ALL if e['name'] == {name!r})['make']())\n"
    )
