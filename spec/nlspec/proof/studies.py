"""What the tests of the proof share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import pytest

from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import all_tables
from nlspec.tool.author.lesson_tables import lesson_sections
from nlspec.tool.author.sections import claim_record
from nlspec.tool.core.display import Section, plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.failing import CheckFailed
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.files import read_text
from nlspec.tool.core.folders import PUBLISHED, SPEC
from nlspec.tool.plugin import regenerating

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


@cache
def published_sections() -> dict[str, Section]:
    """Return the lessons' tables as they are shown, on the pages and at the end of the proof."""
    study = study_of(PUBLISHED)
    return lesson_sections(study, all_tables(study))


def param_for_rule(rule: str, *values: Any, name: str) -> Any:
    """One set of a test's parameters, traced to its rule."""
    return pytest.param(*values, id=name, marks=pytest.mark.rule(rule))


def changed_claim(fiction: Path, name: str) -> tuple[str, dict[str, str]]:
    """Describe a claim that broke or came true, as a property of a test, for the review."""
    judged = CLAIMS[name].judge(study_of(fiction))
    change = "came true" if judged.holds else "broke"
    return "changed claim", {"fiction": fiction.stem} | claim_record(name, change, judged.evidence)


def fail_as_stale(what: str, message: str, request: pytest.FixtureRequest) -> NoReturn:
    """Fail because a "snapshot" or the "edition" is out of date. The run ends with a review."""
    request.node.user_properties.append(("stale", what))
    raise CheckFailed(message) from None


@contextmanager
def golden(path: Path, request: pytest.FixtureRequest) -> Iterator[Path]:
    """Yield the file for a check of pytest-regressions, which is gentler here in three ways.

    No file is created without a flag. A file that was saved with a byte order mark or with loose
    accents is read as a clean one. And `--force-regen` passes the tests whose files it rewrites.
    """
    __tracebackhide__ = True
    if regenerating(request.config):
        request.node.user_properties.append(("regenerated", True))
        with suppress(pytest.fail.Exception):
            yield path
        return
    if not path.exists():
        name = Path(os.path.relpath(path, SPEC)).as_posix()
        fail_as_stale("snapshot", f"There is no snapshot {name}. {ACCEPT}", request)
    text = read_text(path)
    if text != path.read_text("utf-8", "replace"):
        path = request.getfixturevalue("tmp_path") / path.name
        path.write_text(text, "utf-8")
    try:
        yield path
    except AssertionError as difference:
        fail_as_stale("snapshot", f"{difference}\n{ACCEPT}", request)
