"""The one error of `score` and its one warning, and the wording of their lists."""

import inspect
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from nlspec.tool.core.display import plain, shorten
from nlspec.tool.core.errors import UserError


class BadData(UserError, ValueError):
    """Input that cannot be scored."""


class DataWarning(UserWarning):
    """Suspect input, which is scored only because the caller allows a mismatch."""


@contextmanager
def as_bad_data() -> Iterator[None]:
    """Turn an error about a file into BadData, so that callers need only catch ValueError."""
    try:
        yield
    except UserError as error:
        raise BadData(str(error)) from None


def warn(text: str) -> None:
    """Issue a DataWarning, at the line that called this package."""
    frames = traceback.walk_stack(inspect.currentframe())
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    ours = takewhile(lambda module: module.startswith((__package__, "contextlib")), modules)
    warnings.warn(plain(text), DataWarning, stacklevel=len(list(ours)) + 1)


def some_of(names: Iterable[object]) -> str:
    """Join names with commas, and cut a long list short."""
    return shorten(", ".join(map(str, names)), 200)


def require_one_of(value: object, choices: Iterable[str], what: str) -> None:
    """Refuse a setting that is none of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise BadData(f"there is no {what} {value!r}. Use one of: {some_of(choices)}.")
