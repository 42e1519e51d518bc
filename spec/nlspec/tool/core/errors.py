"""Errors that are the user's to mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Shown as it is, with no traceback, and with exit status 2. It names a cause and a cure."""


def closest(word: str, choices: Iterable[str]) -> str | None:
    by_lower = {choice.lower(): choice for choice in choices}
    return next((by_lower[found] for found in get_close_matches(word.lower(), by_lower, 1)), None)


def suggestion(word: str, choices: Iterable[str]) -> str:
    found = closest(word, choices)
    return f" Did you mean {found}?" if found else ""
