"""Mutation testing of the reference: `python -m scripts.mutation`.

Each mutant meets the proof, and the tests of the reference's Python type guards. The script fails
unless every survivor changes only a message or is listed in survivors.toml.
"""

import ast
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from nlspec.tool.core.display import grid
from scripts.manual import rewrite
from tests.helpers import ROOT

SETTINGS = """
[tool.mutmut]
source_paths = ["nlref"]
also_copy = ["nlspec", "conftest.py", "test_guards.py"]
pytest_add_cli_args_test_selection = ["nlspec", "test_guards.py"]
"""
# pytest exits with 2 if the mutant rejects a shipped fiction, and mutmut takes that for Ctrl-C.
KILLED = ("killed", "check was interrupted by user")
WORDING = "Only the wording of an error changes, and that is never tested."


class WithoutMessages(ast.NodeTransformer):
    def visit_Raise(self, node):
        node.exc.args = []
        return node

    def visit_Yield(self, node):  # a fault's key and text
        return ast.Yield()

    def visit_Assign(self, node):
        is_message = getattr(node.targets[0], "id", "") == "shape"
        return ast.Pass() if is_message else self.generic_visit(node)

    def visit_Call(self, node):
        if getattr(node.func, "id", "") == "require_known" and len(node.args) == 3:
            node.args.pop(0)
        if getattr(node.func, "id", "") == "require" and len(node.args) == 2:
            node.args.pop()
        return self.generic_visit(node)


def statuses(folder):
    """mutmut needs both packages side by side, in a folder that it may fill."""
    for package in ("reference/nlref", "spec/nlspec"):
        shutil.copytree(ROOT / package, folder / Path(package).name)
    for file in ("conftest.py", "tests/reference/test_guards.py"):
        shutil.copy(ROOT / file, folder)
    (folder / "pyproject.toml").write_text(SETTINGS)
    mutmut = str(Path(sys.executable).with_name("mutmut"))
    subprocess.run([mutmut, "run"], cwd=folder, check=True)
    listing = subprocess.check_output([mutmut, "results", "--all", "true"], cwd=folder, text=True)
    return dict(line.strip().split(": ") for line in listing.splitlines())


def change(folder, mutant):
    """What a mutant does beyond its messages, as `function: the changed lines`, or None."""
    _, module, name = mutant.split(".")
    tree = ast.parse((folder / f"mutants/nlref/{module}.py").read_text("utf-8"))
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    before, after = (
        ast.unparse(WithoutMessages().visit(functions[each]).body).splitlines()
        for each in (re.sub(r"\d+$", "orig", name), name)
    )
    lines = [line[2:].strip() for line in difflib.ndiff(before, after) if line[0] == "+"]
    return None if before == after else f"{name[2:].split('__mutmut')[0]}: {' '.join(lines)}"


def main():
    listed = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as name:
        results = statuses(Path(name))
        alive = [change(Path(name), m) for m, status in results.items() if status not in KILLED]
    reasons = Counter({("any", WORDING): alive.count(None)})
    unexplained = list(filter(None, alive))
    for entry in listed["equivalent"]:
        covered = [text for text in unexplained if re.search(entry["pattern"], text)]
        unexplained = [text for text in unexplained if text not in covered]
        reasons[entry["mutant"], entry["reason"]] = len(covered)
    if unexplained or not all(reasons.values()):
        stale = [f"no such survivor: {mutant}" for (mutant, _), n in reasons.items() if not n]
        sys.exit("\n".join(["Add a case, or a reason in survivors.toml:", *unexplained, *stale]))
    killed = len(results) - len(alive)
    text = (
        f"The tests catch {killed} of {len(results)} mutants ({killed / len(results):.1%}). The "
        f"other {len(alive)} are harmless."
    )
    print(
        grid(["survivors", "mutant", "why it is equivalent"], [[n, *x] for x, n in reasons.items()])
    )
    print(text)
    rewrite("mutation", text)


main()
