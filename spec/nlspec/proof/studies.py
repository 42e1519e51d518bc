"""What the tests of the proof share."""

from functools import cache
from pathlib import Path
from typing import Any

import pytest

from nlspec.lessons.study import Study
from nlspec.tool.basics.display import grid, plain_lines
from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.cells import MOVE_HEADERS, Move
from nlspec.tool.readers.fictions import read_fiction

SHOWN_MOVES = 40
ACCEPT = "Accept with `pytest --force-regen`, then review `git diff`."


@cache
def study_or_error(path: Path) -> Study | str:
    try:
        return Study(read_fiction(path))
    except UserError as error:
        return plain_lines(str(error))


def study_of(path: Path) -> Study:
    study = study_or_error(path)
    if isinstance(study, str):
        pytest.exit(study, returncode=2)  # one message, not one for each table
    return study


def param_for_rule(rule: str, *values: Any, name: str) -> Any:
    """One set of a test's parameters, traced to its rule."""
    return pytest.param(*values, id=name, marks=pytest.mark.rule(rule))


def moves_text(moved: list[Move], headers: tuple[str, ...] = MOVE_HEADERS) -> str:
    more = f"\nand {len(moved) - SHOWN_MOVES} more" if len(moved) > SHOWN_MOVES else ""
    return grid(headers, [move.row() for move in moved[:SHOWN_MOVES]]) + more
