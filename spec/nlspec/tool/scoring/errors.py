"""The one error of `score` and its one warning, and the wording of their lists."""

import inspect
import traceback
import warnings
from collections.abc import Iterable

from nlspec.tool.core.display import plain, shorten
from nlspec.tool.core.errors import UserError


class BadData(UserError, ValueError):
    """Input that cannot be scored."""


class DataWarning(UserWarning):
    """Input that is scored, but perhaps not as it was meant."""


def warn(text: str) -> None:
    """Issue a DataWarning, at the line that called this package."""
    frames = traceback.walk_stack(inspect.currentframe())
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    ours = sum(module.startswith(__package__) for module in modules)
    warnings.warn(plain(text), DataWarning, stacklevel=ours + 1)


def some_of(names: Iterable[object]) -> str:
    """Join names with commas, and cut a long list short."""
    return shorten(", ".join(map(str, names)), 200)


def require_one_of(value: object, choices: Iterable[str], what: str) -> None:
    """Refuse a setting that is none of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise BadData(f"there is no {what} {value!r}. Use one of: {some_of(choices)}.")
