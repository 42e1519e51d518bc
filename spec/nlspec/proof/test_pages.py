"""The figures, conclusions and laws on the pages are today's."""

from difflib import unified_diff
from functools import cache

import pytest

from nlspec.lessons.tables import all_tables
from nlspec.tool.basics.display import Section, plain_lines
from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.files import FileKind, read_text, write
from nlspec.tool.basics.folders import PUBLISHED
from nlspec.tool.plugin.options import regenerating
from nlspec.tool.readers.pages import pages
from nlspec.tool.reports.lesson_tables import lesson_sections
from nlspec.tool.reports.page_blocks import current_text

from .studies import ACCEPT, param_for_rule, study_of


@cache
def published_sections() -> dict[str, Section]:
    study = study_of(PUBLISHED)
    return lesson_sections(study, all_tables(study))


@pytest.mark.parametrize(
    "note", [param_for_rule(page.rules[0].id, note, name=note) for note, page in pages().items()]
)
def test_page(note: str, pytestconfig: pytest.Config) -> None:
    page = pages()[note]
    try:
        current = current_text(page, study_of(PUBLISHED), published_sections())
    except UserError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    written = read_text(page.path)
    if written.rstrip() == current.rstrip():
        return
    if regenerating(pytestconfig):
        write(page.path, current, FileKind("a page", (".md",), "# NL"))
        return
    changes = list(unified_diff(written.splitlines(), current.splitlines(), lineterm="", n=0))
    shown = plain_lines("\n".join(changes[2:]))
    pytest.fail(f"notes/{page.path.name} is out of date:\n\n{shown}\n\n{ACCEPT}", pytrace=False)
