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
    """Join words into a command that can be pasted into this system's shell."""
    return " ".join(map(quoted_for_windows if on_windows() else quoted_for_posix, words))


def quoted_for_posix(word: str) -> str:
    """Quote a word. One with invisible characters is written in octal, for `printf` to expand."""
    if word.isprintable():
        return shlex.quote(word)
    octal = re.sub(rb"[^\w./=]", lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(word))
    return f"\"$(printf '{octal.decode()}')\""


def quoted_for_windows(word: str) -> str:
    """Quote a word for both cmd.exe and PowerShell.

    They escape a double quote differently, so it becomes a single quote, which --cmd also accepts.
    """
    return word if re.fullmatch(r"[\w.:/\\=+-]+", word) else '"' + word.replace('"', "'") + '"'


def runnable(command: list[str]) -> str:
    """Write the command of a Python package in a form that runs even if it is not on PATH."""
    return quoted(command if shutil.which(command[0]) else [sys.executable, "-m", *command])


def as_argument(name: str) -> str:
    """Return a file's name in a form that is not taken for a flag."""
    return f"./{name}" if name.startswith("-") else name


def command_text(words: list[str]) -> str:
    """Join words into a value for --cmd. It is read by `command_words`, and not by a shell."""
    return quoted(words) if on_windows() else shlex.join(words)


def command_words(command: str) -> list[str]:
    """Split a command as a POSIX shell would. On Windows, a backslash is part of a path."""
    splitter = shlex.shlex(command, posix=True)
    splitter.whitespace_split, splitter.commenters = True, ""
    splitter.escape = "" if on_windows() else "\\"
    return list(splitter)


def program_path(name: str) -> str:
    """Return the name by which to start a program. By itself, Windows would not find `npx.cmd`."""
    return (shutil.which(name) or name) if on_windows() else name


def expanded(names: Iterable[str]) -> list[str]:
    """Expand patterns such as *.py, which the shells of Windows leave to the program."""
    found = []
    for name in names:
        is_pattern = on_windows() and not os.path.lexists(name)
        matches = glob.glob(name) if is_pattern else []  # noqa: PTH207 (it may be absolute)
        found += sorted(matches) or [name]
    return found
