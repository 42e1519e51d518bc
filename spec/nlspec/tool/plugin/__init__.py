"""The spec under pytest. Start at checks.py, the one test, and summary.py, the end of a run.

This package is also the plugin that a clone loads, and `-p nlspec.tool.plugin` elsewhere. It
collects the pages, and adds `--impl` and the flags of a check. `nlspec.testing` uses only some of
its modules, so each hook imports its own.
"""

from importlib.util import find_spec

import pytest

from nlspec.tool.check.options import CHECK_FLAGS, Options
from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.errors import UserError

OPTIONS = pytest.StashKey[Options]()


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


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Read our flags, and set hypothesis's defaults before it reads its own."""
    from .session import options_of

    config.addinivalue_line("markers", "rule(id): the rule that a test of the spec bears out")
    try:
        options = config.stash[OPTIONS] = options_of(config)
    except UserError as error:
        pytest.exit(plain_lines(str(error)), returncode=2)
    if is_the_proof(options):
        set_hypothesis_defaults(config, options)


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    """Start the proof, or the check of a target.

    A law takes its settings as it is imported, so this waits until hypothesis has read its flags.
    """
    from .proof_session import ProofSession
    from .target_session import TargetSession

    options = session.config.stash[OPTIONS]
    try:
        run = (ProofSession if is_the_proof(options) else TargetSession)(session.config, options)
    except UserError as error:
        session.config.pluginmanager.set_blocked("terminalreporter")  # or it is said twice
        pytest.exit(plain_lines(str(error)), returncode=2)
    session.config.pluginmanager.register(run, "nlspec-run")


def is_the_proof(options: Options) -> bool:
    """Tell whether this run tests the reference itself, because it names no target."""
    return options.command is None and not options.is_named


def set_hypothesis_defaults(config: pytest.Config, options: Options) -> None:
    """Make the laws quick and seeded. A profile or a seed that the user gives hypothesis wins."""
    import hypothesis

    from nlspec.tool.check.laws import DEEP_EXAMPLES, EXAMPLES, LAW_SETTINGS

    examples = DEEP_EXAMPLES if options.deep else EXAMPLES
    hypothesis.settings.register_profile("nlspec", LAW_SETTINGS, max_examples=examples)
    if hypothesis.settings.get_current_profile_name() in ("default", "ci"):
        hypothesis.settings.load_profile("nlspec")
    if config.getoption("hypothesis_seed", None) is None:
        config.option.hypothesis_seed = options.seed
