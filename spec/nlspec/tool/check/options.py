"""The options of a check, which are the same for the command, the plugin and the decorators."""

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

from .flags import CHECK_FLAGS

# These decide what is sent and how it is judged, so a file of known failures records them.
RECORDED = ("--quick", "--deep", "--seed", "--strict", "--tolerance", "--own-tokens", "--as-lesson")


def field_of(flag: str) -> str:
    """Return a flag's name in Python. For example, `--allow-partial` becomes `allow_partial`."""
    return flag.removeprefix("--").replace("-", "_")


@dataclass(frozen=True)
class Options:
    """What to check, and how. flags.py describes the fields that have no comment."""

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
    accept_recorded: bool = False  # treat the failures that are being recorded as known already
    in_process: bool = False  # import a named implementation into pytest's process
    in_order: bool = False  # all selected checks run in order, in one process, with no other test
    diagnose: bool = True  # explain failures, which takes more requests and a right reference
    fiction: Fiction | None = None  # the one that a lesson is written for, if not the published one
    classmates: tuple[str, ...] = ()  # files that the implementation may not import
    lent: tuple[str, ...] = ()  # its other functions call the reference for these operations

    @classmethod
    def from_flags(cls, flags: Mapping[str, Any], **others: Any) -> "Options":
        """Make options from the values of flags, in which None stands for the default."""
        names = map(field_of, CHECK_FLAGS)
        given = {name: flags[name] for name in names if flags.get(name) is not None}
        only = given.get("only", ())
        given["only"] = (only,) if isinstance(only, str) else tuple(map(str, only))
        if given.get("deep"):
            # The workers of an xdist run share this variable, so they all draw the same seed.
            given.setdefault("seed", Random(os.getenv("PYTEST_XDIST_TESTRUNUID")).randrange(2**32))
        return cls(**given | others)

    def __post_init__(self) -> None:
        if self.implementation is not None and self.command is not None:
            raise UserError("give Python code or a command, not both.")
        if self.quick and self.deep:
            raise UserError("give --quick or --deep, not both.")
        if (self.python or self.as_lesson) and not self.is_named:
            raise UserError("--python and --as-lesson need the name of a Python file or module.")
        if self.timeout is not None and self.is_in_process:
            raise UserError(
                "a module in pytest's own process cannot be given a timeout. Give the name of its "
                "file, which runs it in another process, or use pytest-timeout."
            )
        if not (is_number(self.seconds) and 0 < self.seconds < 1e6):
            raise UserError(f"--timeout must be a number of seconds above 0, not {self.timeout!r}.")
        if not (is_number(self.tolerance) and TOLERANCE <= self.tolerance <= 0.01):
            raise UserError(f"--tolerance must be from 1e-9 to 0.01, not {self.tolerance!r}.")
        if not isinstance(self.seed, int):
            raise UserError(f"--seed must be a whole number, not {self.seed!r}.")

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

    def flags(self, names: tuple[str, ...] = RECORDED) -> list[str]:
        """Write some of the options as flags, leaving out those that have their default."""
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
        return ["nlspec", "check", *words, *self.flags(RECORDED + others)]
