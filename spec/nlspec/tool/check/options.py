"""The options of a check, and the flags that set them in every front end."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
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

SWITCHES = {
    "--strict": "also send invalid input, which must be rejected",
    "--as-lesson": "the file has code in the lessons' own style",
    "--allow-partial": "exit with 0 if everything that is implemented is right",
    "--own-tokens": "give the reference the implementation's `tokenize`, and do not judge that",
    "--quick": "run only the worked cases, the lessons' tables and ties, while you edit",
    "--deep": "try ten times as much input, from a random seed",
    "--one-process": "never start a process of the implementation while another is running",
}
VALUES = [
    ("--python", str, "PATH", "the implementation's interpreter, which does not need nlspec"),
    ("--timeout", float, "SECONDS", f"for each request ({DEFAULT_TIMEOUT:g} by default)"),
    ("--tolerance", float, "X", "for scores, such as 1e-6 for float32"),
    ("--seed", int, "N", "the seed of the generated input"),
    ("--encoding", str, "NAME", "of any file that is not Unicode, such as cp1254"),
    ("--known", Path, "FILE", "accept the failures in this file, and no others"),
]
CHECK_FLAGS: dict[str, dict[str, Any]] = {
    "--only": {
        "action": "append",
        "default": [],
        "metavar": "NAME",
        "help": "a note, operation, rule or check; repeatable",
    },
    **{flag: {"action": "store_true", "help": text} for flag, text in SWITCHES.items()},
    **{flag: {"type": of, "metavar": name, "help": text} for flag, of, name, text in VALUES},
}
# These decide what is sent and how it is judged, so a file of known failures records them.
RECORDED = ("--quick", "--deep", "--seed", "--strict", "--tolerance", "--own-tokens", "--as-lesson")


def field_of(flag: str) -> str:
    """Return a flag's name in Python: `--allow-partial` is `allow_partial`."""
    return flag.removeprefix("--").replace("-", "_")


@dataclass(frozen=True)
class Options:
    """What to check, and how. The flags above say what most of the fields mean."""

    implementation: Any = None  # the name of a Python file or module, or an object
    command: str | None = None
    only: tuple[str, ...] = ()
    strict: bool = False
    as_lesson: bool = False
    allow_partial: bool = False
    own_tokens: bool = False
    quick: bool = False
    deep: bool = False
    one_process: bool = False
    python: str | None = None
    timeout: float | None = None
    tolerance: float = TOLERANCE
    seed: int = 0
    encoding: str | None = None
    known: Path | None = None
    write_known: Path | None = None
    in_process: bool = False  # import a named implementation into pytest's process
    in_order: bool = False  # all selected checks run in order, in one process, with no other test
    diagnose: bool = True  # run experiments on failures
    fiction: Fiction | None = None  # that a lesson is written for, if not the published one
    classmates: tuple[str, ...] = ()  # files that it may not import
    lent: tuple[str, ...] = ()  # operations for which its other functions get the reference's

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any], **others: Any) -> "Options":
        """Make options from values by the flags' names, where None stands for the default."""
        names = map(field_of, CHECK_FLAGS)
        given = {name: flags[name] for name in names if flags.get(name) is not None}
        only = given.get("only", ())
        given["only"] = (only,) if isinstance(only, str) else tuple(map(str, only))
        if given.get("deep"):
            # The workers of an xdist run share this variable, and so draw the same seed.
            given.setdefault("seed", Random(os.getenv("PYTEST_XDIST_TESTRUNUID")).randrange(2**32))
        return cls(**given | others)

    def __post_init__(self) -> None:
        if self.implementation is not None and self.command is not None:
            raise UserError("give Python code or a command, not both.")
        if self.quick and self.deep:
            raise UserError("give --quick or --deep, not both.")
        if (self.python or self.as_lesson) and not self.is_named:
            raise UserError("--python and --as-lesson go with the name of a Python file or module.")
        if self.timeout is not None and self.is_in_process:
            raise UserError(
                "a module in pytest's own process cannot be given a timeout. Give the name of its "
                "file, which runs it in another process, or use pytest-timeout."
            )
        if not (is_number(self.seconds) and 0 < self.seconds < 1e6):
            raise UserError(f"--timeout: give a number of seconds above 0, not {self.timeout!r}.")
        if not (is_number(self.tolerance) and TOLERANCE <= self.tolerance <= 0.01):
            raise UserError(
                f"--tolerance: give a number from 1e-9 to 0.01, not {self.tolerance!r}."
            )
        if not isinstance(self.seed, int):
            raise UserError(f"--seed: give a whole number, not {self.seed!r}.")

    @property
    def is_named(self) -> bool:
        return isinstance(self.implementation, str)

    @property
    def is_in_process(self) -> bool:
        if self.is_named:
            return self.in_process and not (self.as_lesson or self.python)
        return self.command is None

    @property
    def name(self) -> str:
        """What a report calls the implementation."""
        given = self.implementation if self.command is None else self.command
        return given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__)

    @property
    def seconds(self) -> float:
        return DEFAULT_TIMEOUT if self.timeout is None else self.timeout

    @property
    def profile(self) -> Profile:
        return Profile(self.seed, self.deep)

    def flags(self, *names: str) -> list[str]:
        """Write some of the options as flags. Those that have their default are left out."""
        words = []
        for flag in names:
            value = getattr(self, field_of(flag))
            if value != getattr(Options, field_of(flag)) or (flag == "--seed" and self.deep):
                words.append(flag if value is True else f"{flag}={value}")
        return words

    def command_line(self) -> list[str]:
        """Return the `nlspec check` command that repeats this run, once --only is added."""
        words = [as_argument(self.name)] if self.command is None else ["--cmd", self.command]
        others = "--python", "--encoding", "--one-process", "--timeout", "--known"
        return ["nlspec", "check", *words, *self.flags(*RECORDED, *others)]
