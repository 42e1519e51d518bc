"""The one error of `score`, and the wording of its lists."""

from collections.abc import Iterable

from nlspec.tool.core.display import shorten
from nlspec.tool.core.errors import UserError


class BadData(UserError, ValueError):
    """Input that cannot be scored."""


def some_of(names: Iterable[object]) -> str:
    """Join names with commas, and cut a long list short."""
    return shorten(", ".join(map(str, names)), 200)


def require_one_of(value: object, choices: Iterable[str], what: str) -> None:
    """Refuse a setting that is none of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise BadData(f"there is no {what} {value!r}. Use one of: {some_of(choices)}.")
