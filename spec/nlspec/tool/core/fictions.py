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
from .fiction_problems import problems_with
from .files import read_text
from .folders import PUBLISHED

TOML_ADVICE = (
    'In TOML, text goes in straight quotes, as in "ordinary". Numbers are written as 1100 or 0.46, '
    "with no comma, space or per cent sign."
)
SET_ADVICE = "Write KEY=VALUE, as in thresholds.phrase=0.79 or kinds[0].share=0.4."


def read_fiction(
    path: Path, seed: int | None = None, changes: Sequence[str] = (), encoding: str | None = None
) -> Fiction:
    """Read and validate a fiction. `seed` and each KEY=VALUE of `changes` override the file."""
    settings = parse(read_text(path, encoding), path)
    flags = []
    for change in changes:
        apply_change(settings, change)
        flags.append(f"--set {shorten(change, 80)}")
    if seed is not None:
        settings["seed"] = seed
        flags.append(f"--seed {seed}")
    if problems := problems_with(settings):
        source = f"{path} with {' '.join(flags)}" if flags else path
        lines = "".join(f"\n  {shorten(problem, 300)}" for problem in problems)
        raise UserError(f"{source} is not a valid fiction:{lines}")
    return from_settings(settings)


@cache
def published() -> Fiction:
    return read_fiction(PUBLISHED)


def parse(text: str, path: Path) -> Any:
    """Parse a fiction's TOML. A syntax error is shown with its line."""
    try:
        settings = in_nfc(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        message = f"{path} is not valid TOML: {error}"
        if found := re.search(r"at line (\d+), column \d+\)$", message):
            message += "\n  " + shorten(text.split("\n")[int(found[1]) - 1], 80)
        raise UserError(f"{message}\n{TOML_ADVICE}") from None
    if not settings:
        raise UserError(f"{path} has no settings. `nlspec init fiction` writes an example.")
    return settings


def apply_change(settings: Any, change: str) -> None:
    """Change one setting in place, as a KEY=VALUE says. The setting must already exist."""
    key, equals, text = change.partition("=")
    steps = parse_path(key)
    if not equals or not steps:
        raise UserError(f"cannot read --set {change}. {SET_ADVICE}")
    holder = settings
    try:
        for step in steps[:-1]:
            holder = holder[step]
        holder[steps[-1]] = in_nfc(value_of(text.strip(), holder[steps[-1]]))
    except (LookupError, TypeError):
        hint = suggestion(str(steps[-1]), holder) if isinstance(holder, dict) else ""
        raise UserError(f"--set: the fiction has no setting {key}.{hint} {SET_ADVICE}") from None


def value_of(text: str, old: Any) -> Any:
    """Read a VALUE as TOML. If it is not TOML, or replaces text, it needs no quotes."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text
    return text if isinstance(old, str) and not isinstance(value, str) else value


def in_nfc(value: Any) -> Any:
    """Normalize every string in a value, since TOML's escapes can spell a decomposed letter."""
    if isinstance(value, dict):
        return {key: in_nfc(item) for key, item in value.items()}
    if isinstance(value, list):
        return [in_nfc(item) for item in value]
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value
