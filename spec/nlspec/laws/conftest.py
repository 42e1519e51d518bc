"""Runs each law against the reference, as an ordinary hypothesis test."""

from functools import partial

import pytest

import nlref


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Give each law the reference as its `impl`, under the id of the law's check."""
    if law := getattr(metafunc.function, "law", None):
        impl = law.impl(partial(getattr, nlref))
        metafunc.parametrize(
            "impl", [pytest.param(impl, id=law.id, marks=pytest.mark.rule(law.rule))]
        )
