"""The specification under pytest, which is the only thing that runs checks.

This package is also the plugin that a clone loads, and `-p nlspec.tool.plugin` elsewhere. It adds
`--impl` and the flags of a check, and collects the notes' pages as tests.

checks       one check as a test, which is the same in every front end
summary      the end of a run: the report, and the files of known failures
pages        collecting the checks from the pages, for the proof or for an implementation
proof        plain `pytest`, which tests the reference
new_edition  `pytest --new-edition`, which adopts a changed fiction
command      the pytest run behind `nlspec check`
"""

import pickle
import sys
from argparse import SUPPRESS
from dataclasses import replace
from importlib.util import find_spec

import pytest

from nlspec import WRITE_KNOWN
from nlspec.tool.check.flags import CHECK_FLAGS
from nlspec.tool.check.options import Options
from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.errors import UPGRADES, UserError

COMMAND = "nlspec-command"  # the name of the plugin by which `nlspec check` hands over its options


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("nlspec").addoption
    add("--impl", metavar="FILE_OR_MODULE", help="check this Python code (write --impl=FILE)")
    add("--cmd", "--impl-cmd", metavar="COMMAND", help="check this program")
    add("--impl-in-process", action="store_true", help="load --impl into pytest's own process")
    add("--lesson", action="append", default=[], metavar="FILE", help="also test this lesson")
    add("--pins", help=SUPPRESS)
    add("--new-edition", action="store_true", help="accept a changed published fiction")
    # pytest has a --strict, which we read too. pytest-timeout has a --timeout, which we leave.
    names = {"--strict": ["--impl-strict"], "--timeout": ["--impl-timeout"]}
    names["--timeout"] += [] if find_spec("pytest_timeout") else ["--timeout"]
    for flag, settings in CHECK_FLAGS.items():
        add(*names.get(flag, [flag]), **settings)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    """Start the proof, or the check of an implementation."""
    from .pages import ImplementationRun

    config = session.config
    config.addinivalue_line("markers", "rule(id): the rule that a test of the specification checks")
    try:
        options = options_of(config)
        if options.implementation is None and options.command is None:
            from .proof import ProofRun

            config.pluginmanager.register(ProofRun(config, options))
        else:
            config.pluginmanager.register(ImplementationRun(config, options))
    except UserError as error:
        if config.pluginmanager.has_plugin(COMMAND):
            raise
        config.pluginmanager.set_blocked("terminalreporter")  # or the message is printed twice
        pytest.exit(plain_lines(str(error)), returncode=2)


def options_of(config: pytest.Config) -> Options:
    """Return the options of this run. An xdist worker is given those of its controller."""
    option = config.option
    if command := config.pluginmanager.get_plugin(COMMAND):
        return command.options  # type: ignore[no-any-return]
    if hasattr(config, "workerinput"):
        return pickle.loads(config.workerinput["nlspec"])  # type: ignore[no-any-return]
    if option.pins:
        raise UserError(f"--pins has been removed. {UPGRADES['--pins']}")
    flags = vars(option) | {
        "strict": bool(vars(option).get("strict") or option.impl_strict),
        "timeout": option.impl_timeout,
    }
    if option.impl is None and option.cmd is None:
        if option.known or option.own_tokens:
            raise UserError("--known and --own-tokens need --impl=FILE or --cmd=COMMAND.")
        return Options.from_flags(flags)
    if option.lesson or option.new_edition or regenerating(config):
        raise UserError(
            "--lesson, --new-edition and --force-regen cannot be combined with --impl or --cmd."
        )
    in_process = option.impl_in_process or (is_watched(config) and option.impl_timeout is None)
    options = Options.from_flags(
        flags, implementation=option.impl, command=option.cmd, in_process=in_process
    )
    return recording(options) if config.getoption(WRITE_KNOWN, False) else options


def recording(options: Options) -> Options:
    """Return the options of a run that writes the file of known failures instead of obeying it."""
    path = options.known and options.known.absolute()  # a test may change folder
    return replace(options, known=None, write_known=path, accept_recorded=True)


def regenerating(config: pytest.Config) -> bool:
    """Tell whether pytest-regressions was asked to rewrite its files."""
    return any(config.getoption(flag, False) for flag in ("force_regen", "regen_all"))


def is_watched(config: pytest.Config) -> bool:
    """Tell whether a debugger or coverage is on. Either of them sees only this process."""
    coverage = sys.modules.get("coverage")  # pytest-cov imports it even when it is not used
    has_tracer = sys.gettrace() is not None or bool(coverage and coverage.Coverage.current())
    return has_tracer or any(config.getoption(f, False) for f in ("usepdb", "trace", "cov_source"))
