"""The shape of the project: which way imports run, and which names are promised to stay."""

import ast
import hashlib
import re
import sys
from importlib.util import resolve_name

import pytest

import nlref
from nlspec.tool.check.suite import all_checks
from nlspec.tool.check.versions import ledger
from nlspec.tool.core.operations import OPERATIONS
from nlspec.tool.core.pages import RULE_ID, rules

from .generated import unlisted_ids
from .helpers import ROOT, nlspec, save

SPEC = ROOT / "spec/nlspec"

# The layers are the folders in the table of docs/architecture.md, in its order.
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text("utf-8")
LAYERS = re.findall(r"^\| `((?:tool/)?\w+)/` \|", ARCHITECTURE, re.MULTILINE)


def imports(folder, package):
    """The full name of everything that a folder's files import, relative imports too."""
    for path in folder.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def package_of(layer):
    return "nlspec." + layer.replace("/", ".")


def test_relative_imports_are_seen(tmp_path):
    save(tmp_path / "a.py", "from ..commands import main\nfrom .. import plugin")
    found = set(imports(tmp_path, "nlspec.tool.model"))
    assert found == {"nlspec.tool.commands.main", "nlspec.tool.plugin"}


def test_the_reference_uses_the_standard_library_alone():
    used = {name.split(".")[0] for name in imports(ROOT / "reference/nlref", "nlref")}
    assert used <= sys.stdlib_module_names | {"nlref"}


def test_the_reference_offers_just_the_operations():
    assert sorted(nlref.__all__) == sorted(OPERATIONS), "declare it in tool/core/operations.py"


def test_every_folder_of_code_is_a_layer():
    folders = {path.parent.relative_to(SPEC).as_posix() for path in SPEC.rglob("*.py")}
    assert folders - {".", "tool"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_earlier_ones(layer):
    later = tuple(f"{package_of(name)}." for name in LAYERS[LAYERS.index(layer) + 1 :])
    used = imports(SPEC / layer, package_of(layer))
    assert [name for name in used if f"{name}.".startswith(later)] == []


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


def test_the_ledger_lists_every_check_and_none_has_gone():
    assert set(ledger()) <= {check.id for check in all_checks()}, "ids are stable: bring these back"
    assert unlisted_ids() == [], "run: python -m tests.generated"


def test_the_ledger_still_has_the_ids_of_the_first_release():
    first = sorted(name for name, version in ledger().items() if version == 1)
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
    assert not re.search("pytest|hypothesis|matplotlib", imported)
