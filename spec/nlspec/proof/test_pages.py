"""The figures, conclusions and laws on the pages are today's."""

import pytest
from pytest_regressions.file_regression import FileRegressionFixture

from nlspec.tool.author.page_blocks import current_text
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.folders import PUBLISHED
from nlspec.tool.core.pages import pages

from .studies import golden, param_for_rule, published_sections, study_of


@pytest.mark.parametrize(
    "note", [param_for_rule(page.rules[0].id, note, name=note) for note, page in pages().items()]
)
def test_page(
    note: str, file_regression: FileRegressionFixture, request: pytest.FixtureRequest
) -> None:
    page = pages()[note]
    try:
        current = current_text(page, study_of(PUBLISHED), published_sections())
    except UserError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    with golden(page.path, request) as path:
        file_regression.check(current, "utf-8", ".md", newline="\n", fullpath=path)
