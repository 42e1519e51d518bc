"""The options of a check, and the flags that set them in every front end."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from nlref.fiction import Fiction
from nlspec import DEFAULT_TIMEOUT
from nlspec.contract.compare import TOLERANCE
from nlspec.contract.json_values import is_number
from nlspec.inputs import Profile
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import as_argument

LARGEST_TOLERANCE = 0.01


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
    "--allow-partial": switch("exit with 0 if all that is implemented is right"),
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


@dataclass(frozen=True)
class Options:
    """What to check, and how. Making one validates it. CHECK_FLAGS says what the fields mean."""

    target: Any = None  # the name of a Python file or module, or an object with the operations
    command: str | None = None
    only: tuple[str, ...] = ()
    strict: bool = False
    as_lesson: bool = False
    python: str | None = None
    allow_partial: bool = False
    timeout: float = DEFAULT_TIMEOUT
    tolerance: float = TOLERANCE
    own_tokens: bool = False
    quick: bool = False
    deep: bool = False
    seed: int = 0
    one_process: bool = False
    known: Path | None = None
    write_known: Path | None = None  # where today's failing and missing checks are to be recorded
    encoding: str | None = None
    in_process: bool = False  # load a named Python target into this process
    fiction: Fiction | None = None  # that a lesson is written for, if not the published one

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any], **others: Any) -> "Options":
        """Make the options from values by the flags' names, where None stands for the default."""
        names = [field_of(flag) for flag in CHECK_FLAGS]
        given = {name: flags[name] for name in names if flags.get(name) is not None}
        only = given.get("only", ())
        given["only"] = (only,) if isinstance(only, str) else tuple(map(str, only))
        if given.get("deep"):
            # The workers of one xdist run share this variable, and so draw the same seed.
            given.setdefault("seed", Random(os.getenv("PYTEST_XDIST_TESTRUNUID")).randrange(2**32))
        return cls(**given | others)

    def __post_init__(self) -> None:
        if self.target is not None and self.command is not None:
            raise UserError("give a Python target or a command, not both.")
        if self.quick and self.deep:
            raise UserError("give --quick or --deep, not both.")
        if self.python and not self.is_named:
            raise UserError(
                "--python goes with the name of a Python file or module. For a program, put the "
                "interpreter in its command."
            )
        if self.as_lesson and not self.is_named:
            raise UserError("--as-lesson goes with the name of a file of Python code.")
        if not (is_number(self.timeout) and 0 < self.timeout < 1e6):
            raise UserError(f"--timeout: give a number of seconds above 0, not {self.timeout!r}.")
        if not (is_number(self.tolerance) and TOLERANCE <= self.tolerance <= LARGEST_TOLERANCE):
            raise UserError(
                f"--tolerance: give a tolerance from 1e-9 to 0.01, not {self.tolerance!r}."
            )
        if not isinstance(self.seed, int):
            raise UserError(f"--seed: give a whole number, not {self.seed!r}.")

    @property
    def is_named(self) -> bool:
        """Whether the target is Python code that is given by its name."""
        return isinstance(self.target, str)

    @property
    def name(self) -> str:
        """What a report calls the target."""
        if self.is_named or self.command is not None:
            return str(self.target or self.command)
        return str(getattr(self.target, "__name__", type(self.target).__name__))

    @property
    def profile(self) -> Profile:
        return Profile(self.seed, self.deep)

    @property
    def profile_flags(self) -> list[str]:
        """The flags that ask for the same generated input again."""
        flags = ["--deep"] if self.deep else []
        if self.deep or self.seed != 0:
            flags.append(f"--seed={self.seed}")
        return flags

    def recording(self) -> "Options":
        """Return the options of a run that writes the file of known failures, and obeys none."""
        return replace(self, known=None, write_known=self.known)

    def command_line(self) -> list[str]:
        """Return the `nlspec check` that makes the same requests, once a selection is added."""
        words = [as_argument(self.name)] if self.command is None else ["--cmd", self.command]
        words += ["--as-lesson"] if self.as_lesson else []
        words += ["--python", self.python] if self.python else []
        words += ["--encoding", self.encoding] if self.encoding else []
        words += ["--strict"] if self.strict else []
        words += ["--own-tokens"] if self.own_tokens else []
        words += self.profile_flags
        words += ["--one-process"] if self.one_process else []
        words += [f"--timeout={self.timeout:g}"] if self.timeout != DEFAULT_TIMEOUT else []
        words += [f"--tolerance={self.tolerance:g}"] if self.tolerance != TOLERANCE else []
        return ["nlspec", "check", *words]
