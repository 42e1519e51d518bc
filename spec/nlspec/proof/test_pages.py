"""The generated parts of the notes' pages, the manual and the example are up to date."""

from pathlib import Path

import pytest
from pytest_regressions.file_regression import FileRegressionFixture

from nlspec.tool.author.page_blocks import current_manual_page, current_note_page
from nlspec.tool.author.templates.proofreading import finding_text, template_of
from nlspec.tool.author.templates.rendering import Rendering
from nlspec.tool.check.options import Options
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.folders import CLONE, PUBLISHED
from nlspec.tool.core.pages import pages

from .studies import golden, param_for_rule, published_sections, study_of


def require_text(path: Path, text: str, request: pytest.FixtureRequest) -> None:
    file_regression: FileRegressionFixture = request.getfixturevalue("file_regression")
    with golden(path, request) as file:
        file_regression.check(text, "utf-8", ".md", newline="\n", fullpath=file)


@pytest.mark.parametrize(
    "note", [param_for_rule(page.rules[0].id, note, name=note) for note, page in pages().items()]
)
def test_page(note: str, request: pytest.FixtureRequest) -> None:
    page = pages()[note]
    try:
        current = current_note_page(page.path, study_of(PUBLISHED), published_sections())
    except UserError as error:
        raise pytest.fail.Exception(f"{page.path}: {error}", pytrace=False) from None
    require_text(page.path, current, request)


@pytest.mark.rule("NL72.any-order")
@pytest.mark.parametrize("name", ["README.md", "docs/claims.md"])
def test_manual_page(name: str, request: pytest.FixtureRequest) -> None:
    assert CLONE
    current = current_manual_page(CLONE / name, study_of(PUBLISHED), published_sections())
    require_text(CLONE / name, current, request)


@pytest.mark.rule("NL61.recall-is-free")
def test_example_lesson(request: pytest.FixtureRequest) -> None:
    assert CLONE
    lesson = CLONE / "examples" / "primer.md"
    rendering = Rendering(template_of(lesson), Options("primer"))
    assert [finding_text(finding) for finding in rendering.findings] == []
    require_text(lesson, rendering.text, request)


if not CLONE:  # An installed package has neither the manual nor the example.
    del test_manual_page, test_example_lesson
