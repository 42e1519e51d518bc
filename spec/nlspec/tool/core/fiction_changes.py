"""`--set KEY=VALUE`: one setting of a fiction, changed on the command line."""

import tomllib
import unicodedata
from typing import Any

from .errors import UserError, suggestion
from .paths import parse_path

EXAMPLE = "as in thresholds.phrase=0.79 or kinds[0].share=0.4"


def apply_change(settings: dict[str, Any], change: str) -> None:
    """Change the settings in place, as one KEY=VALUE says.

    Refuse an unknown key, or a change that cannot be read.
    """
    key, equals, text = unicodedata.normalize("NFC", change).partition("=")
    steps = parse_path(key)
    if not equals or not steps:
        raise UserError(f"--set takes KEY=VALUE, {EXAMPLE}, not {change!r}.")
    holder: Any = settings
    for step in steps[:-1]:
        holder = holder[index_in(holder, step, key)]
    last = index_in(holder, steps[-1], key)
    holder[last] = value_of(text.strip(), is_text=isinstance(holder[last], str))


def index_in(holder: Any, step: str | int, key: str) -> Any:
    """Return a step of a key if the table or list has it. Otherwise refuse, and say what it has."""
    if isinstance(holder, dict):
        if step in holder:
            return step
        cure = suggestion(str(step), holder) or f" The keys there are {', '.join(holder)}."
    elif isinstance(holder, list):
        if step in range(len(holder)):
            return step
        cure = f" That is a list, with entries 0 to {len(holder) - 1}."
    else:
        cure = " What stands before it is a single value."
    raise UserError(f"--set {key}: the fiction has no {str(step)!r} there.{cure}")


def composed(value: Any) -> Any:
    """Put every string in a value into NFC, even one whose letters were written as escapes."""
    if isinstance(value, dict):
        return {key: composed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [composed(item) for item in value]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def value_of(text: str, is_text: bool) -> Any:
    """Read a VALUE as TOML would, but text needs no quotes.

    What is not TOML stays text, for the fiction's validation to judge.
    """
    try:
        value = composed(tomllib.loads(f"value = {text}")["value"])
    except (ValueError, RecursionError):
        return text
    return text if is_text and not isinstance(value, str) else value
