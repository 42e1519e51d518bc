"""The specification inside your own pytest suite. It needs no conftest.

    @parametrize_with_checks(mine)
    def test_spec(check):
        check()

A relative path is looked for in the current folder and beside the test file.
Each function imports the machinery that it needs, so that importing this module costs nothing.
"""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from nlspec.tool.core.errors import UPGRADES, UserError

if TYPE_CHECKING:
    from nlref.fiction import Fiction
    from nlspec.tool.plugin.calling_file import CallingFile

__all__ = ["parametrize_with_checks", "parametrize_with_lessons", "parametrize_with_tables"]

FilePath = str | os.PathLike[str]


def parametrize_with_checks(
    target: Any = None,
    *,
    command: str | None = None,
    only: str | Iterable[str] = (),
    known: FilePath | None = None,
    quick: bool = False,
    deep: bool = False,
    strict: bool = False,
    allow_partial: bool = False,
    tolerance: float | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    python: str | None = None,
    as_lesson: bool = False,
    encoding: str | None = None,
    own_tokens: bool = False,
) -> pytest.MarkDecorator:
    """Give a test the parameter `check`, once for each check of the spec. Call it to run it.

    `target` is a module or any object with the operations, which is called in this process, or
    the name of a Python file or module, which gets a process of its own. In its place, `command`
    names a program in any language. The rest are the flags of `nlspec check`.
    """
    flags = dict(locals())
    from nlspec.pytest_plugin import is_writing_known
    from nlspec.tool.check.checker import Checker
    from nlspec.tool.check.options import Options
    from nlspec.tool.check.worker.loading import is_file
    from nlspec.tool.plugin import recording
    from nlspec.tool.plugin.checks import CheckTest

    here = _test_file()
    with _errors_as_failures():
        if target is None and command is None:
            raise UserError('give an implementation, such as a module, or command="node impl.js".')
        if isinstance(target, os.PathLike) or (isinstance(target, str) and is_file(target)):
            target = str(here.find(target))
        elif isinstance(target, str) and not python:
            target = _file_of(target)
        flags["known"] = here.find(known) if known else None
        options = Options.from_flags(flags, implementation=target, command=command)
        checker = Checker(
            recording(options) if is_writing_known() else options, here.repeat_command
        )
    tests = [CheckTest(checker, check) for check in checker.checks]
    parameters = [pytest.param(test, id=test.id, marks=[test.mark]) for test in tests]
    return pytest.mark.parametrize("check", parameters)


def parametrize_with_tables(
    *fictions: FilePath | Iterable[FilePath], seed: int | None = None, encoding: str | None = None
) -> pytest.MarkDecorator:
    """Give a test the parameter `table`, once for each table of each fiction, and for its claims.

    A table is a dictionary, ready for `data_regression.check`. Give files, or lists of them. With
    no argument, it pins nlspec's own published fiction. `seed` takes the place of a fiction's own.
    """
    from nlspec.lessons.study import Study
    from nlspec.tool.core.folders import PUBLISHED
    from nlspec.tool.core.snapshots import names_in_ids, snapshots_of

    here = _test_file()
    parameters = []
    with _errors_as_failures():
        groups = [[each] if isinstance(each, str | os.PathLike) else [*each] for each in fictions]
        if not all(groups):
            raise UserError("a list of fictions is empty. If it is a glob, check its pattern.")
        paths = [here.find(name) for group in groups for name in group] or [PUBLISHED]
        for path, prefix in zip(paths, names_in_ids(paths), strict=True):
            for name, table in snapshots_of(Study(_fiction_in(path, encoding, seed))).items():
                parameters.append(pytest.param(table, id=f"{prefix}-{name}"))
    if not fictions:
        from nlspec.pytest_plugin import announce

        announce(f"{here.path} names no fiction, so it pins the tables of the published one.")
    return pytest.mark.parametrize("table", parameters)


def parametrize_with_lessons(
    *lessons: FilePath,
    fiction: FilePath | None = None,
    pins: FilePath | None = None,
    retracted: str | Iterable[str] | None = None,
    only: str | Iterable[str] = (),
    quick: bool = False,
    deep: bool = False,
    tolerance: float | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    python: str | None = None,
    encoding: str | None = None,
) -> pytest.MarkDecorator:
    """Give a test the parameter `check`, once for each lesson. Call it to proofread the lesson.

    A lesson passes if it is what the template beside it renders. `fiction` is the file of the
    fiction that the lessons are written for, which is the published one by default. `pins` and
    `retracted` are rejected, with the upgrade step. The rest are the flags of `nlspec check`, and
    apply to the code.
    """
    flags = dict(locals())
    from nlspec.tool.author.templates.proofreading import check_lesson
    from nlspec.tool.check.options import Options
    from nlspec.tool.core.folders import PUBLISHED

    here = _test_file()
    with _errors_as_failures():
        for keyword in ("pins", "retracted"):
            if flags[keyword] is not None:
                raise UserError(f"{keyword}= has been removed. {UPGRADES[f'--{keyword}']}")
        if not lessons:
            raise UserError('give the file of a lesson, such as "lesson.md".')
        own = _fiction_in(here.find(fiction) if fiction else PUBLISHED, encoding)
        options = Options.from_flags(flags, implementation="lesson", fiction=own)
        checks = [partial(check_lesson, here.find(name), options) for name in lessons]
    return pytest.mark.parametrize("check", checks, ids=[os.fspath(name) for name in lessons])


def _test_file() -> "CallingFile":
    """Return the file that called one of the functions above."""
    from nlspec.tool.plugin.calling_file import CallingFile

    return CallingFile(Path(sys._getframe(2).f_globals.get("__file__", "test.py")).absolute())


def _file_of(module: str) -> str:
    """Return the file from which pytest would import a module, or else the module's name."""
    try:
        origin = getattr(find_spec(module), "origin", None) or ""
    except (ImportError, ValueError):
        return module
    return origin if origin.endswith(".py") else module


def _fiction_in(path: Path, encoding: str | None, seed: int | None = None) -> "Fiction":
    from nlspec.tool.core.display import plain
    from nlspec.tool.core.fiction_problems import warnings_about
    from nlspec.tool.core.fictions import read_fiction

    fiction = read_fiction(path, seed, encoding=encoding)
    for warning in warnings_about(fiction):
        warnings.warn(plain(f"{path}: {warning}"), stacklevel=3)
    return fiction


@contextmanager
def _errors_as_failures() -> Iterator[None]:
    """Turn bad usage into an error of collection that shows its message, and no traceback."""
    from nlspec.tool.core.failing import CheckFailed

    try:
        yield
    except UserError as error:
        raise CheckFailed(f"nlspec: {error}") from None
