"""What is imported, and which import paths stay. import-linter holds the layers."""

import ast
import re
import sys
from importlib.util import resolve_name

import pytest

from nlspec import scoring
from nlspec.contract import compare, laws, mistakes

from .helpers import ROOT, nlspec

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


def test_a_law_takes_only_names_of_values_from_the_reference():
    used = [name for name in imports(SPEC / "laws", "nlspec.laws") if name.startswith("nlref")]
    used.remove("nlref")  # conftest.py hands it to them as `impl`
    assert used and [name for name in used if not name.startswith("nlref.values.")] == []


@pytest.mark.parametrize("command", ["--help", "tables"])
def test_light_commands_import_neither_pytest_nor_hypothesis(command):
    imported = nlspec(command, PYTHONPROFILEIMPORTTIME="1").stderr
    assert " argparse" in imported
    assert not re.search("pytest|hypothesis|matplotlib|IPython", imported)
