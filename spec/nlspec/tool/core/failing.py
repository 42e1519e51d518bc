"""The exception by which one of our tests fails."""

import pytest

from .display import plain_lines


class CheckFailed(pytest.fail.Exception, AssertionError):  # type: ignore[misc,name-defined]
    """A failed test, which pytest shows as its message alone."""

    __module__ = "nlspec"  # pytest's summary has little room for the name

    def __init__(self, message: str) -> None:
        pytest.fail.Exception.__init__(self, plain_lines(message), pytrace=False)
