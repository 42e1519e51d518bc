"""The pytest front: pages are collected, checks are items, and a run ends with a table by note."""

import pytest

from nlspec.tool.basics.display import plain_lines
from nlspec.tool.basics.errors import UserError

from .judging import Judging
from .options import pytest_addoption, target_flags
from .proving import Proving

__all__ = ["pytest_addoption", "pytest_configure"]


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rule(id): the rule that a test in proof/ bears out")
    try:
        flags = target_flags(config)
        config.pluginmanager.register(
            Judging(config, flags) if flags else Proving(config), "nlspec-run"
        )
    except UserError as error:
        pytest.exit(plain_lines(str(error)), returncode=2)
