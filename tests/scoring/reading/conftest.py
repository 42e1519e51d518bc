import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, few_resamples, recwarn):
    """`recwarn` keeps the warnings of --allow-mismatch out of pytest's summary."""
    monkeypatch.chdir(tmp_path)
