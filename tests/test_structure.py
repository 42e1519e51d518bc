"""The shape of the project: which way imports run, and which names are promised to stay."""

import ast
import re
import sys

import pytest

import nlref
from nlspec.tool.checking.suite import all_checks
from nlspec.tool.checking.versions import ledger
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.readers.pages import RULE_ID, rules

from .helpers import ROOT, nlspec

LAYERS = [
    "core",
    "fictions",
    "notes",
    "lessons",
    "properties",
    "mistakes",
    "review",
    "starters",
    "proof",
    "harness",
    "cli",
]


def imports(folder):
    for path in folder.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_reference_uses_the_standard_library_alone():
    assert {
        name.split(".")[0] for name in imports(ROOT / "reference/nlref")
    } <= sys.stdlib_module_names


def test_the_reference_offers_just_the_operations():
    assert sorted(nlref.__all__) == sorted(OPERATIONS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_earlier_ones(layer):
    used = {
        n.split(".")[1] for n in imports(ROOT / "spec/nlspec" / layer) if n.startswith("nlspec.")
    }
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_no_operation_uses_a_later_one():
    names = list(OPERATIONS)
    assert all(
        operation.upstream <= set(names[:i]) for i, operation in enumerate(OPERATIONS.values())
    )


def test_the_ledger_lists_every_check_and_none_has_gone():
    ids = {check.id for check in all_checks()}
    assert set(ledger()) <= ids, "ids are stable: bring these back"
    assert {i for i in ids if "/tables-" not in i} <= set(ledger()), (
        "add these under a new `spec N`"
    )


def test_the_counterexample_that_a_law_cites_exists():
    checks = all_checks()
    cited = {i for check in checks for i in re.findall(rf"{RULE_ID}/[a-z-]+", check.remark)}
    assert len(cited) >= 6
    assert cited <= {check.id for check in checks if check.kind == "case"}


def test_every_rule_has_a_sentence_and_a_case():
    with_cases = {check.rule for check in all_checks() if check.kind == "case"}
    assert [
        rule.id for rule in rules().values() if not rule.sentence or rule.id not in with_cases
    ] == []


@pytest.mark.parametrize("command", ["--help", "tables"])
def test_light_commands_import_neither_pytest_nor_hypothesis(command):
    imported = nlspec(command, PYTHONPROFILEIMPORTTIME="1").stderr
    assert " argparse" in imported
    assert not re.search("pytest|hypothesis|matplotlib", imported)
