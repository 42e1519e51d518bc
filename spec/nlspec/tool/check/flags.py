"""The flags of a check, as keyword arguments for argparse. The command and pytest share them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

Flag = dict[str, Any]


def switch(text: str) -> Flag:
    return {"action": "store_true", "help": text}


def value(parse: Callable[[str], Any], name: str, text: str) -> Flag:
    return {"type": parse, "metavar": name, "help": text}


def repeatable(name: str, text: str) -> Flag:
    return {"action": "append", "default": [], "metavar": name, "help": f"{text} (repeatable)"}


CHECK_FLAGS = {
    "--only": repeatable("NAME", "select a note such as NL60, an operation, a rule or a check"),
    "--quick": switch("run only the worked cases, the lessons' tables and ties"),
    "--deep": switch("send ten times as much input, from a random seed"),
    "--seed": value(int, "N", "the seed of the generated input (default: 0)"),
    "--strict": switch("also send invalid input, which must be rejected"),
    "--allow-partial": switch("exit with 0 if everything that is implemented is right"),
    "--known": value(Path, "FILE", "accept the known failures in this file, and no others"),
    "--tolerance": value(float, "X", "how far off a score may be, such as 1e-6 for float32"),
    "--own-tokens": switch("give the reference the implementation's tokenize function"),
    "--as-lesson": switch("the file has code that is written in the lessons' own style"),
    "--timeout": value(float, "SECONDS", "the time limit for each request (default: 10)"),
    "--python": value(str, "PATH", "run the implementation with this Python interpreter"),
    "--encoding": value(str, "NAME", "the encoding of files that are not Unicode, such as cp1254"),
    "--one-process": switch("never run two processes of the implementation at once"),
}
