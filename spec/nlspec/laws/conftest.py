"""Runs each law against the reference, as an ordinary hypothesis test."""

import pytest

import nlref


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Give each law `nlref` as its `impl`, under the id of the law's check."""
    if law := getattr(metafunc.function, "law", None):
        reference = pytest.param(nlref, id=law.id, marks=pytest.mark.rule(law.rule))
        metafunc.parametrize("impl", [reference])
