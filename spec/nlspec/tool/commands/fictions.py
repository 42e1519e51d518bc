"""The fiction that a command's flags choose."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from nlref.fiction import Fiction
from nlspec.tool.core.display import shorten, warn
from nlspec.tool.core.fiction_problems import warnings_about
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED


def load(
    path: Path | None, encoding: str | None, seed: int | None = None, changes: Sequence[str] = ()
) -> Fiction:
    """Read a fiction, or the published one, and print any warnings about it."""
    fiction = read_fiction(path or PUBLISHED, seed, changes, encoding)
    for warning in warnings_about(fiction):
        warn(f"{path or 'the fiction'}: {shorten(warning, 300)}")
    return fiction


def chosen_fiction(options: Namespace) -> Fiction:
    return load(options.fiction, options.encoding, options.seed, options.set)
