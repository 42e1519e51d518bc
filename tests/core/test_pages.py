"""Reading the notes' pages."""

import pytest

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pages import pages
from tests.helpers import save


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("NL73.md", "Some words.", "a page opens with its title"),
        ("NL73.md", "# NL73: Empty", "has no rule"),
        ("nl73.md", "# NL73: Small letters", "is not named as a note's page is"),
    ],
)
def test_a_page_that_is_not_whole_is_never_passed_over(tmp_path, monkeypatch, name, text, message):
    monkeypatch.setattr("nlspec.tool.core.pages.NOTES", save(tmp_path / name, text).parent)
    with pytest.raises(UserError, match=message):
        pages.__wrapped__()
