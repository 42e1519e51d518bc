"""The flags that the plugin adds to pytest, and the target that they name."""

import os
import sys

import pytest

import nlref
from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.requests import Target
from nlspec.tool.targets.module import Module
from nlspec.tool.targets.program import Program


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("nlspec").addoption
    add("--impl", metavar="FILE_OR_MODULE", help="judge this Python code; write it as --impl=...")
    add("--impl-cmd", metavar="COMMAND", help="judge this program")
    add("--impl-strict", action="store_true", help="require the target to refuse invalid input")
    add("--impl-timeout", type=float, default=DEFAULT_TIMEOUT, help="seconds for each request")
    add("--allow-partial", action="store_true", help="exit with 0 if the only faults are gaps")
    add("--only", action="append", default=[], help="a note, operation, rule or check; repeatable")
    add("--deep", action="store_true", help="try the laws on many more examples, at random")
    add("--seed", type=int, help="the seed of the laws' examples")


def regenerating(config: pytest.Config) -> bool:
    """These are pytest-regressions' flags."""
    return any(config.getoption(flag, False) for flag in ("force_regen", "regen_all"))


def chosen_target(config: pytest.Config) -> tuple[Target, list[str]]:
    """The target, and the options that name it. There are none for the reference."""
    option = config.option
    if option.impl is None and option.impl_cmd is None:
        return Module(nlref), []
    if option.impl is not None and option.impl_cmd is not None:
        raise UserError("give --impl or --impl-cmd, not both.")
    if regenerating(config):
        raise UserError(
            "only the reference can regenerate a snapshot: drop the target or the flag."
        )
    strict = ["--impl-strict"] if option.impl_strict else []
    if option.impl is not None:
        forbid_exit()
        return Module.load(option.impl), [f"--impl={option.impl}", *strict]
    program = Program.from_shell(option.impl_cmd, option.impl_timeout)
    return program, [f"--impl-cmd={option.impl_cmd}", *strict]


def forbid_exit() -> None:
    """A target that called os._exit(0) here would end pytest with the status of a pass."""
    real, own_pid = os._exit, os.getpid()
    patch = pytest.MonkeyPatch()
    patch.setattr(
        os, "_exit", lambda status: (sys.exit if os.getpid() == own_pid else real)(status)
    )
