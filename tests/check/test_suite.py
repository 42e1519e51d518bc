"""Every check belongs to a rule, and --quick selects a fixed subset."""

from dataclasses import replace

import pytest

from nlspec.tool.check.laws import law_checks
from nlspec.tool.check.suite import all_checks, own_checks, select
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pages import pages, read_page, rules
from tests.blind_bugs.checking import diagnosed
from tests.blind_bugs.faults import fault
from tests.helpers import edited, save
from tests.measures import required_cases


@pytest.mark.parametrize(
    ("note", "old", "new", "message"),
    [
        ("NL60", "## NL60.every-n", "## NL60.idle\nWords.\n\n## NL60.every-n", "check: NL60.idle"),
        ("NL59", "## NL59.balanced\n", "## NL59.renamed\n", "no page has them: NL59.balanced"),
        ("NL60", "case large-counts", "case repeat-in-the-reference", "appear twice"),
        ("NL60", "## NL60.smaller-count\n", "", "under a rule"),
        ("NL60", "su yok, n: 1}", "su yok}", r"NL60.md:\d\d:"),
        ("NL64", "Builds on NL65.own-kind", "Builds on NL65.gone", "NL65.gone"),
    ],
)
def test_every_check_is_traced_to_a_rule(tmp_path, monkeypatch, request, note, old, new, message):
    request.addfinalizer(rules.cache_clear)
    text = edited(pages()[note].path.read_text("utf-8"), (old, new))
    with pytest.raises(UserError, match=message):
        monkeypatch.setitem(pages(), note, read_page(save(tmp_path / f"{note}.md", text)))
        rules.cache_clear()
        own_checks.__wrapped__()


def test_a_law_must_name_a_rule(monkeypatch):
    laws = [replace(law_checks()[0], rule="NL59.gone")]
    monkeypatch.setattr("nlspec.tool.check.suite.law_checks", lambda: laws)
    with pytest.raises(UserError, match=r"no page has them: NL59\.gone"):
        own_checks.__wrapped__()


def test_quick_is_the_worked_cases_the_published_tables_and_the_ties():
    others = [x for x in all_checks() if x.name == "tables-published" or x.repeats_ties]
    assert select(all_checks(), [], strict=False, quick=True) == required_cases() + others


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["gold_labels", "label_tokens", "document_kind"])
def test_quick_catches_a_bug_that_changes_the_lessons_tables(operation):
    source = f"""
        def cut(x):
            return x[:9] if isinstance(x, str) else list(map(cut, x))
        def {operation}(**arguments):
            return cut(nlref.{operation}(**arguments))
    """
    checks = diagnosed(fault("cut", source, only=operation), quick=True).report["checks"]
    assert "fail" in [checks[name] for name in checks if name.endswith("/tables-published")]
