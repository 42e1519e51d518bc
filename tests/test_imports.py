"""What is imported, and which import paths stay. import-linter holds the layers."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest

from .helpers import ROOT, run

SPEC = ROOT / "spec/nlspec"
SMALL = "--set=train_size=40 --set=held_out_size=20"


def imports(folder, package):
    """The full name of everything that a folder's files import, relative imports too."""
    for path in folder.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", [ROOT / "reference/nlref", SPEC / "tool/check/worker"])
def test_the_reference_and_the_worker_use_the_standard_library_alone(folder):
    used = {name.split(".")[0] for name in imports(folder, folder.name)}
    assert used <= sys.stdlib_module_names | {folder.name}


def test_a_law_takes_only_names_of_values_from_the_reference():
    used = [name for name in imports(SPEC / "laws", "nlspec.laws") if name.startswith("nlref")]
    used.remove("nlref")  # conftest.py hands it to them as `impl`
    assert used and [name for name in used if not name.startswith("nlref.values.")] == []


@pytest.mark.parametrize(
    ("commands", "unneeded"),
    [
        (["init fiction", "serve", "--help"], "numpy|yaml|markdown_it|tabulate"),
        (["init python"], "numpy|tabulate"),
        (["explain tokenize text=a"], "numpy|markdown_it"),
        (["explain NL60.every-n", "show"], "numpy"),
        (
            [f"tables {SMALL}", f"tables --format=markdown {SMALL}", f"claims {SMALL}"],
            r"multiprocessing|nlspec\.tool\.(check\.(?!flags)|core\.drawing)",
        ),
    ],
)
def test_light_commands_import_only_what_they_need(tmp_path, commands, unneeded):
    script = "import atexit, sys\nfrom nlspec.tool.commands import main\n"
    script += "atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    script += f"for command in {commands}: assert main(command.split()) == 0"
    done = run(sys.executable, "-c", script, cwd=tmp_path)
    assert done.returncode == 0 and "nlspec.tool.core.errors" in done.stderr
    unneeded += "|pytest|hypothesis|matplotlib|jinja2"
    assert [name for name in done.stderr.split() if re.match(unneeded, name)] == []


def test_every_library_that_is_imported_is_declared_and_by_public_names():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    wanted = project["dependencies"] + extras["plot"] + extras["stem"]
    declared = {re.match(r"[\w-]+", each)[0] for each in wanted}

    used = {
        name
        for folder in (path.parent for path in SPEC.rglob("__init__.py"))
        for name in imports(folder, ".".join(folder.relative_to(SPEC.parent).parts))
        if name.split(".")[0] not in {*sys.stdlib_module_names, "nlspec", "nlref"}
    }
    providers = packages_distributions()
    libraries = {providers[name.split(".")[0]][0].lower().replace("_", "-") for name in used}
    assert libraries | {"pytest-xdist"} == declared  # which is loaded by name, as a plugin
    assert [name for name in used if re.search(r"\b(_|internal\b)", name)] == []


@pytest.mark.parametrize(
    ("call", "unneeded"),
    [
        ("__all__", "nlref|hypothesis|yaml|tabulate|nlspec.tool.check"),
        ("parametrize_with_tables()", "hypothesis|nlspec.mistakes|nlspec.tool.author"),
        ("parametrize_with_checks('nlref')", "numpy|jinja2|tomlkit|nlspec.tool.author"),
    ],
)
def test_the_decorators_load_only_what_they_need(call, unneeded):
    script = f"import sys, nlspec.testing; nlspec.testing.{call}; print(*sys.modules)"
    loaded = run(sys.executable, "-c", script).stdout.split()
    assert "pytest" in loaded and [name for name in loaded if re.match(unneeded, name)] == []
