"""The shape of the project: what is imported, and which names are promised to stay.

import-linter holds the layers: see pyproject.toml.
"""

import ast
import hashlib
import re
import sys
from dataclasses import replace
from importlib.util import resolve_name
from itertools import islice

import pytest

import nlref
from nlref.fiction import from_settings
from nlspec import scoring
from nlspec.contract import compare, laws, mistakes
from nlspec.contract.operations import OPERATIONS, VARIANTS
from nlspec.inputs import Profile
from nlspec.inputs.families import MIXED
from nlspec.tool.check.suite import all_checks, versions_of_ids
from nlspec.tool.core.pages import RULE_ID, rules
from scripts.manual import unlisted_ids
from tests.helpers import ROOT, nlspec

SPEC = ROOT / "spec/nlspec"


def imports(folder, package):
    """The full name of everything that a folder's files import, relative imports too."""
    for path in folder.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def test_the_reference_uses_the_standard_library_alone():
    used = {name.split(".")[0] for name in imports(ROOT / "reference/nlref", "nlref")}
    assert used <= sys.stdlib_module_names | {"nlref"}


def test_the_host_uses_the_standard_library_alone():
    used = {name.split(".")[0] for name in imports(SPEC / "tool/check/host", "host")}
    assert used <= sys.stdlib_module_names | {"host"}


def test_what_the_released_manual_imports_is_still_there():
    from nlspec.tool.model.compare import same
    from nlspec.tool.model.laws import Implementation, law
    from nlspec.tool.model.mistakes import Mistake

    from nlspec.tool.scoring import score_labels, score_summaries

    assert [same, Implementation, law] == [compare.same, laws.Implementation, laws.law]
    assert Mistake is mistakes.Mistake
    assert [score_labels, score_summaries] == [scoring.score_labels, scoring.score_summaries]


def test_the_reference_offers_just_the_operations():
    assert sorted(nlref.__all__) == sorted(OPERATIONS), "declare it in tool/core/operations.py"


@pytest.mark.parametrize(
    ("folder", "pattern"), [("notes", r"NL\d+\.md"), ("fictions", r".+\.toml")]
)
def test_a_folder_of_the_specification_holds_nothing_else(folder, pattern):
    names = [path.name for path in (SPEC / folder).glob("[!._]*")]
    assert names and [name for name in names if not re.fullmatch(pattern, name)] == []


def test_a_law_takes_only_names_of_values_from_the_reference():
    used = [name for name in imports(SPEC / "laws", "nlspec.laws") if name.startswith("nlref")]
    used.remove("nlref")  # conftest.py hands it to them as `impl`
    assert used and [name for name in used if not name.startswith("nlref.values.")] == []


def test_no_operation_uses_a_later_one():
    names = list(OPERATIONS)
    assert all(
        operation.upstream <= set(names[:i]) for i, operation in enumerate(OPERATIONS.values())
    )


def test_the_file_of_ids_lists_every_check_and_none_has_gone():
    assert set(versions_of_ids()) <= {check.id for check in all_checks()}, (
        "ids are stable: bring these back"
    )
    assert unlisted_ids() == [], "run: python -m scripts.manual"


def test_the_file_of_ids_still_has_the_ids_of_the_first_release():
    first = sorted(name for name, version in versions_of_ids().items() if version == 1)
    assert (len(first), hashlib.sha256(" ".join(first).encode()).hexdigest()[:12]) == (
        704,
        "b2d7b18bec0d",
    )


def test_the_counterexample_that_a_law_cites_exists():
    checks = all_checks()
    cited = {i for check in checks for i in re.findall(rf"{RULE_ID}/[a-z-]+", check.remark)}
    assert len(cited) >= 6
    assert cited <= {check.id for check in checks if check.kind == "case"}


def test_every_rule_has_a_sentence_and_an_explained_example():
    with_cases = {check.rule for check in all_checks() if check.kind == "case"}
    lacking = [
        rule.id
        for rule in rules().values()
        if not (rule.sentence and rule.lead_in and rule.lesson and rule.id in with_cases)
    ]
    assert lacking == [], "give each a case under `### Example`, with words before and after it"


@pytest.mark.parametrize("command", ["--help", "tables"])
def test_light_commands_import_neither_pytest_nor_hypothesis(command):
    imported = nlspec(command, PYTHONPROFILEIMPORTTIME="1").stderr
    assert " argparse" in imported
    assert not re.search("pytest|hypothesis|matplotlib|IPython", imported)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_a_finding_shows_every_setting_that_the_reference_reads(variant):
    """The reference answers from those alone, when all else is left out of the fiction."""
    for request in islice(MIXED.requests(variant, Profile()), 10):
        if fiction := request.arguments.get("fiction"):
            keys = variant.settings_read
            record = from_settings(fiction)
            unread = {key: None for key in fiction if key not in (*keys, "kinds", "thresholds")}
            of_kinds = {key: None for key in fiction["kinds"][0] if key not in keys}
            thresholds = {x: None for x in fiction["thresholds"] if f"thresholds.{x}" not in keys}
            bare = replace(
                record,
                kinds=[replace(kind, **of_kinds) for kind in record.kinds],
                thresholds=replace(record.thresholds, **thresholds),
                **unread,
            )
            function = OPERATIONS[variant.operation].function
            assert function(**request.arguments | {"fiction": bare}) == request.reference_answer()
