import warnings

import pytest

from nlspec.scoring import DataWarning


@pytest.fixture(autouse=True)
def quickly_in_an_empty_folder(request, tmp_path, monkeypatch):
    """Use only 20 resamples, unless the test asks for `all_resamples`."""
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore", DataWarning)
    if "all_resamples" not in request.fixturenames:
        monkeypatch.setattr("nlspec.tool.scoring.comparison.RESAMPLES", 20)


@pytest.fixture
def all_resamples():
    """Run the real bootstrap."""
