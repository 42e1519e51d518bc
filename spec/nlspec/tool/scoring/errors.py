"""The error and the warning that scoring can give."""

from collections.abc import Iterable

from nlspec.tool.core.display import shorten
from nlspec.tool.core.errors import UserError


class BadData(UserError, ValueError):
    """The input cannot be scored."""


class DataWarning(UserWarning):
    """The input is suspect, and is scored only because the caller allows a mismatch."""


def some_of(names: Iterable[str]) -> str:
    """Join names with commas, and cut a long list short."""
    return shorten(", ".join(names), 200)


def require_one_of(value: object, choices: Iterable[str], what: str) -> None:
    if not isinstance(value, str) or value not in choices:
        raise BadData(f"there is no {what} {value!r}. Use one of: {some_of(choices)}.")
