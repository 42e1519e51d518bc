"""The flags that `nlspec check` and the pytest plugin share. Each is a field of `Options`."""

from pathlib import Path
from typing import Any

from nlspec import DEFAULT_TIMEOUT


def switch(text: str) -> dict[str, Any]:
    """Describe a flag that takes no value."""
    return {"action": "store_true", "help": text}


CHECK_FLAGS: dict[str, dict[str, Any]] = {
    "--only": {
        "action": "append",
        "default": [],
        "metavar": "NAME",
        "help": "a note, operation, rule or check; repeatable",
    },
    "--strict": switch("include the input that must be refused"),
    "--as-lesson": switch("the file has code in the lessons' own style"),
    "--python": {"metavar": "PATH", "help": "the target's interpreter; it needs no nlspec"},
    "--allow-partial": switch("exit with 0 if the only faults are gaps"),
    "--timeout": {
        "type": float,
        "metavar": "SECONDS",
        "help": f"for each request ({DEFAULT_TIMEOUT:g}); the first gets three times as long",
    },
    "--tolerance": {"type": float, "metavar": "X", "help": "for scores, such as 1e-6 for float32"},
    "--own-tokens": switch("use the target's `tokenize` in the reference, and do not judge it"),
    "--quick": switch("run only the worked cases, the lessons' tables and ties, while you edit"),
    "--deep": switch("try ten times as much input, from a random seed"),
    "--seed": {"type": int, "metavar": "N", "help": "the seed of the generated input"},
    "--one-process": switch("never run two of the target's processes at once"),
    "--encoding": {"metavar": "NAME", "help": "of any file that is not Unicode, such as cp1254"},
    "--known": {
        "type": Path,
        "metavar": "FILE",
        "help": "exit with 0 if just these fail or are missing",
    },
}


def field_of(flag: str) -> str:
    """Return a flag's name in Python: `--allow-partial` is `allow_partial`."""
    return flag.removeprefix("--").replace("-", "_")
