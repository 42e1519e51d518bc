"""The flags that the plugin adds to pytest, and the target that they name."""

import os
import sys

import pytest

from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.flags import seconds, tolerance
from nlspec.tool.model.compare import TOLERANCE
from nlspec.tool.model.requests import Target
from nlspec.tool.targets.module import Module
from nlspec.tool.targets.program import Program


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("nlspec").addoption
    add("--impl", metavar="FILE_OR_MODULE", help="judge this Python code; write it as --impl=...")
    add("--impl-cmd", metavar="COMMAND", help="judge this program")
    add("--as-lesson", action="store_true", help="--impl has code in the lessons' own style")
    add("--impl-strict", action="store_true", help="require the target to refuse invalid input")
    add("--impl-timeout", type=seconds, default=DEFAULT_TIMEOUT, help="seconds for each request")
    add("--tolerance", type=tolerance, default=TOLERANCE, help="such as 1e-6, for float32")
    add("--impl-in-process", action="store_true", help="load --impl into pytest's own process")
    add("--lesson", action="append", default=[], metavar="FILE", help="prove this lesson too")
    add("--allow-partial", action="store_true", help="exit with 0 if the only faults are gaps")
    add("--only", action="append", default=[], help="a note, operation, rule or check; repeatable")
    add("--quick", action="store_true", help="run the worked cases alone")
    add("--deep", action="store_true", help="try ten times as much input, from a random seed")
    add("--seed", type=int, help="the seed of the generated input")


def regenerating(config: pytest.Config) -> bool:
    """These are pytest-regressions' flags."""
    return any(config.getoption(flag, False) for flag in ("force_regen", "regen_all"))


def target_flags(config: pytest.Config) -> list[str]:
    """The flags that name the target. There are none for the proof."""
    option = config.option
    if option.impl is not None and option.impl_cmd is not None:
        raise UserError("give --impl or --impl-cmd, not both.")
    if option.impl is None and option.impl_cmd is None:
        return []
    if option.lesson:
        raise UserError("--lesson adds to the proof, which has no target: drop one of the two.")
    if regenerating(config):
        raise UserError(
            "only the reference can regenerate a snapshot: drop the target or the flag."
        )
    flags = [
        f"--impl={option.impl}" if option.impl_cmd is None else f"--impl-cmd={option.impl_cmd}"
    ]
    if option.as_lesson:
        flags.append("--as-lesson")
    if option.impl_strict:
        flags.append("--impl-strict")
    if option.tolerance != TOLERANCE:
        flags.append(f"--tolerance={option.tolerance:g}")
    return flags


def separate_target(config: pytest.Config) -> Program:
    """The target in a process of its own, just as `nlspec check` starts it."""
    option = config.option
    if option.impl_cmd is not None:
        return Program.from_shell(option.impl_cmd, option.impl_timeout, option.tolerance)
    return Program.from_python(
        option.impl, None, option.impl_timeout, option.as_lesson, option.tolerance
    )


def chosen_target(config: pytest.Config) -> Target:
    if (
        config.option.impl is not None
        and not config.option.as_lesson
        and wants_it_in_process(config)
    ):
        forbid_exit()
        return Module.load(config.option.impl, config.option.tolerance)
    return separate_target(config)


def wants_it_in_process(config: pytest.Config) -> bool:
    """A debugger, or a measure of coverage, sees only this process."""
    flags = ("impl_in_process", "usepdb", "trace", "cov_source")
    watched = sys.gettrace() is not None or "coverage" in sys.modules
    return watched or any(config.getoption(flag, False) for flag in flags)


def forbid_exit() -> None:
    """A target that called os._exit(0) here would end pytest with the status of a pass."""
    real, own_pid = os._exit, os.getpid()
    patch = pytest.MonkeyPatch()
    patch.setattr(
        os, "_exit", lambda status: (sys.exit if os.getpid() == own_pid else real)(status)
    )
