import pytest


@pytest.fixture
def few_resamples(monkeypatch):
    """For a test that scores many times, and never looks at the bootstrap."""
    monkeypatch.setattr("nlspec.tool.scoring.bootstrap.RESAMPLES", 20)
