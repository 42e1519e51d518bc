"""The spec under pytest. Start at checks.py, the one test, and summary.py, the end of a run.

This package is also the plugin that a clone loads, and `-p nlspec.tool.plugin` elsewhere. It
collects the pages, and adds `--impl` and the flags of a check.
"""

import hypothesis
import pytest

from nlspec.tool.check.laws import DEEP_EXAMPLES, EXAMPLES, LAW_SETTINGS
from nlspec.tool.check.options import Options
from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.errors import UserError

from .options import options_of, pytest_addoption
from .proof_session import ProofSession
from .target_session import TargetSession

__all__ = ["pytest_addoption", "pytest_configure", "pytest_sessionstart"]

OPTIONS = pytest.StashKey[Options]()


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Read our flags, and set hypothesis's defaults before it reads its own."""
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
    examples = DEEP_EXAMPLES if options.deep else EXAMPLES
    hypothesis.settings.register_profile("nlspec", LAW_SETTINGS, max_examples=examples)
    if hypothesis.settings.get_current_profile_name() in ("default", "ci"):
        hypothesis.settings.load_profile("nlspec")
    if config.getoption("hypothesis_seed", None) is None:
        config.option.hypothesis_seed = options.seed
