import pytest

from nlspec.scoring import DataWarning


@pytest.fixture
def few_resamples(monkeypatch):
    """For a test that scores many times, and never looks at the bootstrap."""
    monkeypatch.setattr("nlspec.tool.scoring.bootstrap.RESAMPLES", 20)


@pytest.fixture(autouse=True)
def warned(recwarn):
    """A function that gives the warnings of the Python functions so far, one on each line."""
    return lambda: "".join(f"{x.message}\n" for x in recwarn if x.category is DataWarning)
