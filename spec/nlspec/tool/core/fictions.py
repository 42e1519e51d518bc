"""Reading a fiction's file, with any changes that `--set KEY=VALUE` makes."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from nlref.fiction import Fiction, from_settings
from nlspec.contract.json_values import parse_path

from .display import shorten
from .errors import UserError, suggestion
from .fiction_problems import all_bad_settings
from .files import read_text
from .folders import PUBLISHED

# Habits that TOML rejects, as (what the line looks like, what to do).
SYNTAX_HINTS = [
    (
        r"=\s*-?\d{1,3}([, ]\d{3}){2,}|(size|offset)\s*=\s*\d+[,. ]\d{3}\b",
        "Write a whole number with no thousands separator.",
    ),
    (r"=\s*-?\d*,\d", "That is a decimal comma: write a point, as in 0.46."),
    (
        r"=\s*(%\s*[\d.]+|[\d.]+\s*%)",
        "That is a percentage: write a fraction of 1, such as 0.46 for 46%.",
    ),
    (r"=\s*\.\d", "Write a 0 before the point, as in 0.46."),
    (r"[“”‘’„«»]", 'Those are curly quotes: write straight ones (").'),
    (r"[\u00a0\u200b\u202f\ufeff]", "The line has an invisible character: retype its spaces."),
    (r"=\s*(?!true|false)[^\W\d]", 'Put text in quotes, as in name = "ordinary".'),
]

EXAMPLE = "as in thresholds.phrase=0.79 or kinds[0].share=0.4"


def read_fiction(
    path: Path, seed: int | None = None, changes: Sequence[str] = (), encoding: str | None = None
) -> Fiction:
    """Read and validate a fiction. `seed` and each KEY=VALUE of `changes` override the file."""
    settings = parse(read_text(path, encoding), path)
    for change in changes:
        apply_change(settings, change)
    if seed is not None:
        settings["seed"] = seed
    if bad := all_bad_settings(settings):
        lines = "".join(f"\n  {key}: {shorten(problem, 300)}" for key, problem in bad)
        flags = [f"--set {shorten(change, 80)}" for change in changes]
        flags += [] if seed is None else [f"--seed {seed}"]
        with_flags = f" with {' '.join(flags)}" if flags else ""
        raise UserError(f"{path}{with_flags} is not a valid fiction:{lines}")
    return from_settings(settings)


@cache
def published() -> Fiction:
    return read_fiction(PUBLISHED)


def parse(text: str, path: Path) -> dict[str, Any]:
    """Parse a fiction's TOML. A syntax error is explained, line by line."""
    try:
        settings: dict[str, Any] = composed(tomllib.loads(text))
    except RecursionError:
        raise UserError(
            f"{path} is nested too deeply to be a fiction. Is it the right file?"
        ) from None
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML: {error}{syntax_hints(text, error)}") from None
    if not settings:
        raise UserError(
            f"{path} has no settings. `nlspec init fiction` writes a file to start from."
        )
    return settings


def syntax_hints(text: str, error: Exception) -> str:
    """List the lines that seem to break TOML, each with a hint. The parser names only the first."""
    stopped_at = re.findall(r"at line (\d+)", str(error))
    found = ""
    for number, line in enumerate(text.split("\n"), 1):
        code = re.sub(r"""".*?"|'.*?'|#.*""", '""', line)
        hint = next((hint for pattern, hint in SYNTAX_HINTS if re.search(pattern, code)), "")
        if (hint or str(number) in stopped_at) and len(found) < 4000:
            found += f"\n  line {number}: {shorten(line.strip(), 80)}"
            found += f"\n    {hint}" if hint else ""
    return found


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
