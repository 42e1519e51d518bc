"""Commands as people type them, which on Windows is not as on other systems."""

import glob
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable


def on_windows() -> bool:
    return sys.platform == "win32"


def quoted(words: Iterable[str]) -> str:
    """A command to be copied. cmd.exe and PowerShell share only double quotes."""
    if not on_windows():
        return shlex.join(words)
    return " ".join(map(quoted_for_windows, words))


def runnable(command: list[str]) -> list[str]:
    """Return a command of a Python package in a form that runs, even if it is not on PATH."""
    return command if shutil.which(command[0]) else [sys.executable, "-m", *command]


def quoted_for_windows(word: str) -> str:
    """The two shells escape a double quote differently. In a --cmd, a single one does as well."""
    if re.fullmatch(r"[\w.:/\\=+-]+", word):
        return word
    return '"' + word.replace('"', "'") + '"'


def command_words(command: str) -> list[str]:
    """As a POSIX shell would split it. On Windows a backslash belongs to a path, and stays."""
    splitter = shlex.shlex(command, posix=True)
    splitter.whitespace_split = True
    splitter.commenters = ""
    if on_windows():
        splitter.escape = ""
    return list(splitter)


def program_path(name: str) -> str:
    """Unless it is told, Windows finds `node.exe` but not `npx.cmd`."""
    return (shutil.which(name) or name) if on_windows() else name


def expanded(names: Iterable[str]) -> list[str]:
    """The shells of Windows leave a pattern such as *.py to the program."""
    found = []
    for name in names:
        is_pattern = on_windows() and not os.path.lexists(name)
        matches = glob.glob(name) if is_pattern else []  # noqa: PTH207 (it may be absolute)
        found += sorted(matches) or [name]
    return found
