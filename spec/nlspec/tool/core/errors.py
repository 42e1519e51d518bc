"""Errors that the user can fix."""

from collections.abc import Iterable
from difflib import get_close_matches

FROM_PINS = (
    "A lesson now has a template that names its numbers. Make it once, with `nlspec init template "
    "LESSON --pins FILE`, and then leave the pins out. CHANGELOG.md has the steps."
)
# What to do in place of each flag or keyword that lessons had before they had templates.
UPGRADES = {
    "--pins": FROM_PINS,
    "--write-pins": FROM_PINS,
    "--write": "Make a template with `nlspec init template LESSON`, and use `nlspec render`.",
    "--retracted": (
        "To retract a claim, reword or delete its claim() in the lesson's template. If there is "
        "no template yet, make one with `nlspec init template LESSON`."
    ),
}


class UserError(Exception):
    """An error whose message names the cause and the fix. It is shown without a traceback."""


class NotRun(UserError):
    """A check cannot be run here, so it neither passes nor fails. The message says why."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean X?" for the closest choice, or "" if none is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower, 1)
    return f" Did you mean {by_lower[close[0]]}?" if close else ""
