"""The flags that the plugin adds to pytest, and the options that they make."""

import sys
from importlib.util import find_spec

import pytest

import nlref
from nlspec import WRITE_KNOWN
from nlspec.tool.check.options import CHECK_FLAGS, Options, field_of
from nlspec.tool.core.errors import UserError


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add our flags to pytest."""
    add = parser.getgroup("nlspec").addoption
    add("--impl", metavar="FILE_OR_MODULE", help="judge this Python code; write it as --impl=...")
    add("--cmd", "--impl-cmd", metavar="COMMAND", help="judge this program")
    add("--impl-in-process", action="store_true", help="load --impl into pytest's own process")
    add("--lesson", action="append", default=[], metavar="FILE", help="prove this lesson too")
    add("--pins", metavar="FILE", help="the pins of the lessons' sentences")
    # pytest has a --strict, which we read too. pytest-timeout has a --timeout, which we leave.
    names = {"--strict": ["--impl-strict"], "--timeout": ["--impl-timeout"]}
    if not find_spec("pytest_timeout"):
        names["--timeout"].append("--timeout")
    for flag, settings in CHECK_FLAGS.items():
        add(*names.get(flag, [flag]), **settings)


def options_of(config: pytest.Config) -> Options:
    """Return the options of this run. For the proof, the target is the module `nlref`."""
    option = config.option
    flags = {field_of(flag): getattr(option, field_of(flag), None) for flag in CHECK_FLAGS}
    flags["strict"] = bool(flags["strict"] or option.impl_strict)
    flags["timeout"] = option.impl_timeout
    # An xdist worker is told the seed, so that all use the one that is printed.
    flags["seed"] = getattr(config, "workerinput", {}).get("nlspec_seed", option.seed)
    if option.pins and not option.lesson:
        raise UserError("--pins goes with a lesson: add --lesson=FILE.")
    if option.impl is None and option.cmd is None:
        for flag in ("--known", "--own-tokens"):
            if flags[field_of(flag)]:
                raise UserError(f"{flag} goes with a target: add --impl=FILE or --cmd=COMMAND.")
        if not __debug__ and option.assertmode == "plain":
            raise UserError("under `python -O` and --assert=plain no law asserts. Drop either.")
        return Options.from_flags(flags, target=nlref, strict=True)
    if option.lesson:
        raise UserError("--lesson adds to the proof, which has no target: drop one of the two.")
    if regenerating(config):
        raise UserError(
            "only the reference can regenerate a snapshot: drop the target or the flag."
        )
    in_process = option.impl_in_process or is_watched(config)
    options = Options.from_flags(
        flags, target=option.impl, command=option.cmd, in_process=in_process
    )
    return options.recording() if config.getoption(WRITE_KNOWN, False) else options


def regenerating(config: pytest.Config) -> bool:
    """Tell whether pytest-regressions was asked to rewrite its files."""
    return any(config.getoption(flag, False) for flag in ("force_regen", "regen_all"))


def is_watched(config: pytest.Config) -> bool:
    """Tell whether a debugger or coverage is on. Either sees only this process."""
    coverage = sys.modules.get("coverage")  # pytest-cov imports it even when it is not used
    has_tracer = sys.gettrace() is not None or bool(coverage and coverage.Coverage.current())
    return has_tracer or any(config.getoption(f, False) for f in ("usepdb", "trace", "cov_source"))
