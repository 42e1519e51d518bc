"""A notebook that IPython runs is run here too."""

import json
import venv

import pytest

from tests.helpers import check, save

# It is right only if an earlier cell has set k to 2.
BALANCED = "def balanced(p, r):\n    return k * p * r / (p + r) if p + r else 0"
ONE = "--only=NL59.balanced/perfect"

CELLS = {
    "a shell command": ["! echo hi\nk = 2"],
    "a shell command over two lines": ["!echo a \\\n  b\nk = 2"],
    "an install": ["!pip install -q 'numpy>=1' > /dev/null\n%pip install numpy\nk = 2"],
    "a variable": ["%env K=2\nimport os\nk = int(os.environ['K'])"],
    "a bare magic": ["pip install --help", "pip --version", "ls", "k = 2"],
    "a name that hides a magic": ["def run(): pass", "run", "time = 2", "k = time"],
    "a magic in a block": ["if True:\n    %matplotlib inline\nk = 2"],
    "a magic that assigns": ["%time k = 1", "j = %time k + 1\nk = j"],
    "a script that is run": ["%run helper.py"],
    "a script without its suffix": ["%run helper"],
    "a script that takes the names": ["j = 2", "%run -i 'takes j.py' --flag"],
    "a module that is run": ["%run -m helper"],
    "a notebook that is run": ["%run base.ipynb"],
    "a timed shell command": ["%time !ls\nk = 2"],
    "a timing that keeps no names": ["k = 2", "%%timeit\nk = 3"],
    "a capture": ["%%capture --no-display kept\nprint(2)", "k = int(kept.stdout)"],
    "a line separator in a string": ["k = len('a\u2028')", "%env A=1\nk = len('\u2028b') * k // 2"],
    "a cell that may raise": ["k = 2\n1 / 0\nk = 3  # raises-exception", "( # raises-exception"],
    "a cell that is skipped": ["k = 2", "k = 3  # skip-execution"],
    "a cell magic": ["\n%%time\nk = 2", "%%bash\nk=3  # skip-execution"],
    "a magic's look in a string": ["%env A=1\nk = len('''\n!a\n'''.strip())"],
    "a late future": ["k = 2", "from __future__ import annotations", "def f(x: Absent): pass"],
    "await": ["import asyncio\nk = await asyncio.sleep(0, 2)"],
    "an indented cell": ["  j = 1\n  k = 2"],
    "help": ["len?", "??len", "k = 2"],
    "names of IPython's": ["get_ipython().system('ls')\ndisplay(1, raw=True)\nk = 2"],
}


def notebook(path, *sources):
    """Save a notebook whose texts are cut as nbformat cuts them. A closing comment is a tag."""
    cells = [
        {
            "cell_type": "code",
            "source": source.splitlines(keepends=True),
            "metadata": {"tags": source.split("# ")[1:]},
        }
        for source in sources
    ]
    return save(path, json.dumps({"cells": cells, "nbformat": 4}))


@pytest.mark.parametrize("name", CELLS)
def test_it_runs_as_in_ipython(tmp_path, name):
    save(tmp_path / "helper.py", "k = 2")
    save(tmp_path / "takes j.py", "k = j")
    notebook(tmp_path / "base.ipynb", "!ls\n%run helper.py")
    done = check(tmp_path, notebook(tmp_path / "a.ipynb", *CELLS[name], BALANCED), ONE)
    assert done.returncode == 0, done.text


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("%%writefile helper.py\nk = 3", "%%writefile"),
        ("%%capture\n%%file helper.py\nk = 3", "%%file"),
        ("%%bash\necho k = 3 > helper.py", "%%bash"),
        ("!echo k = 3 > helper.py", "!echo"),
        ("!pip install x && cp new.py helper.py", "!pip"),
        ("if True:\n    !sed -i s/2/3/ helper.py", "!sed"),
        ("%cd new", "%cd"),
        ("cd new", "%cd"),
        ("%time %load new.py", "%load"),
        ("files = !ls", "files = !ls"),
        ("%run inner.ipynb", "%%writefile"),
    ],
)
def test_a_magic_that_could_change_the_code_is_rejected_by_name(tmp_path, cell, name):
    helper = save(tmp_path / "helper.py", "k = 2")
    notebook(tmp_path / "inner.ipynb", "%%writefile helper.py\nk = 3")
    notebook(tmp_path / "a.ipynb", cell, "from helper import k", BALANCED)
    done = check(tmp_path, "a.ipynb", ONE)
    assert (done.returncode, f"`{name}" in done.stderr) == (2, True), done.text
    assert ", cell 1, line" in done.stderr and helper.read_text() == "k = 2"


@pytest.mark.parametrize("name", ["absent", "absent.ipynb", "a.ipynb"])
def test_a_run_that_cannot_be_done_is_no_pass(tmp_path, name):
    done = check(tmp_path, notebook(tmp_path / "a.ipynb", f"k = 2\n%run {name}", BALANCED), ONE)
    assert (done.returncode, name in done.stderr) == (2, True), done.text


def test_the_targets_interpreter_needs_no_ipython(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    notebook(tmp_path / "a.ipynb", "!ls\n%time k = 2", BALANCED)
    assert check(tmp_path, "a.ipynb", ONE, "--python=bare/bin/python").returncode == 0


def test_it_is_loaded_alike_into_pytest(repo):
    notebook(repo.path / "a.ipynb", "!ls\n%time k = 2", BALANCED)
    assert repo.plugin("--impl=a.ipynb", "--impl-in-process", ONE).returncode == 0


def test_a_finding_and_an_error_name_the_cell_and_the_line(tmp_path):
    notebook(tmp_path / "a.ipynb", "%pwd", f"\n!echo a \\\n b\n{BALANCED}")
    done = check(tmp_path, "a.ipynb", ONE)
    assert done.report["findings"][0]["where"]["cell"] == 2
    assert "balanced at a.ipynb, cell 2, line 4" in done.stdout
    assert "'k' is not defined (a.ipynb, cell 2, line 5)" in done.stdout
