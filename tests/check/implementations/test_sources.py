"""The code of a notebook runs as it does in IPython, or its magics are rejected by name."""

import json
import sys
import venv

import pytest

from nlspec.tool.check.implementations.sources import notebook_code
from nlspec.tool.check.worker.loading import load
from nlspec.tool.core.errors import UserError
from tests.helpers import check, save

BALANCED = "def balanced(p, r):\n    return k * p * r / (p + r) if p + r else 0"
ONE = "--only=NL59.balanced/perfect"
SETTING_K_TO_2 = {
    "shell commands": ["! echo hi\n!echo a \\\n  b\nk = 2"],
    "an install": ["!pip install -q 'numpy>=1' > /dev/null\n%pip install numpy\nk = 2"],
    "a variable": ["%env K=2\nimport os\nk = int(os.environ.pop('K'))"],
    "bare magics": ["pip install --help", "pip --version", "ls", "k = 2"],
    "names that look like magics": ["cat = 3", "cat -= 1", "k = cat"],
    "a magic in a block": ["if True:\n    %matplotlib inline\nk = 2"],
    "timings": ["%time !ls\n%time k = 1", "j = %time k + 1\nk = j", "%%timeit\nk = 3"],
    "a script": ["%run helper"],
    "a script that uses our names": ["j = 2", "%run -i 'uses j.py' --flag"],
    "a module": ["%run -m helper"],
    "a notebook": ["k = 3\nif k:\n    %run base.ipynb"],
    "a capture": ["%%capture --no-display kept\nprint(2)", "k = int(kept.stdout)"],
    "cells that may raise": ["k = 2\n1 / 0\nk = 3  # raises-exception", "( # raises-exception"],
    "a skipped cell": ["\n%%time\nk = 2", "%%bash\nk=3  # skip-execution"],
    "strings": ["%pwd\nk = len('''\n!a\n'''.strip()) * len('\u2028')"],
    "a late future": ["k = 2", "from __future__ import annotations", "def f(x: Absent): pass"],
    "await": ["import asyncio\nk = await asyncio.sleep(0, 2)"],
    "an indented cell": ["  j = 1\n  k = 2"],
    "help": ["len?", "??len", "k = 2"],
    "exported magics": ["get_ipython().run_line_magic('run','helper.py')"],
    "IPython's functions": ["get_ipython().system('ls')\ndisplay(1, raw=True)\nk = 2"],
}


def notebook(path, *sources):
    """Save a notebook as nbformat does. A comment at the end of a cell becomes its tag."""
    cells = [
        {"cell_type": "code", "source": x.splitlines(True), "metadata": {"tags": x.split("# ")[1:]}}
        for x in sources
    ]
    return str(save(path, json.dumps({"cells": cells, "nbformat": 4})))


@pytest.mark.parametrize("name", SETTING_K_TO_2)
def test_a_notebook_runs_as_in_ipython(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sys, "path", list(sys.path))
    save(tmp_path / "helper.py", "k = 2")
    save(tmp_path / "uses j.py", "k = j")
    notebook(tmp_path / "base.ipynb", "!ls\n%run helper.py")
    path = notebook(tmp_path / "a.ipynb", *SETTING_K_TO_2[name])
    assert load(path, notebook_code(path, None)).k == 2


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("%%writefile helper.py\nk = 3", "a.ipynb, cell 1, line 1: `%%writefile helper.py`"),
        ("%%capture\n%%file helper.py\nk = 3", "line 2: `%%file"),
        ("!echo k = 3 > helper.py", "`!echo"),
        ("!pip install x && cp new.py helper.py", "`!pip"),
        ("if True:\n    !sed -i s/2/3/ helper.py", "line 2: `!sed"),
        ("cd new", "`%cd"),
        ("%time %load new.py", "`%load"),
        ("%env K=$k", "`%env"),
        ("%run 'a", "`%run"),
        ("files = !ls", "`files = !ls`"),
        ("get_ipython().run_cell_magic('time', '', 'k = 3')", "`%%time"),
        ("get_ipython().system(command)", "`get_ipython"),
        ("%run inner.ipynb", "inner.ipynb, cell 1, line 1: `%%bash`"),
        ("%run a.ipynb", "a.ipynb runs itself"),
        ("%run absent.ipynb", "cannot read .*absent.ipynb"),
    ],
)
def test_a_magic_that_could_change_the_code_is_rejected_by_name(tmp_path, cell, said):
    notebook(tmp_path / "inner.ipynb", "%%bash\necho k = 3 > helper.py")
    with pytest.raises(UserError, match=said):
        notebook_code(notebook(tmp_path / "a.ipynb", cell), None)


def test_another_interpreter_needs_no_nlspec_and_a_notebook_needs_no_ipython(repo):
    venv.create(repo.path / "bare", symlinks=True)
    is_bare = "import importlib.util\nassert not importlib.util.find_spec('hypothesis')"
    notebook(repo.path / "a.ipynb", "!ls\n%time k = 2", BALANCED)
    save(repo.path / "a.py", f"{is_bare}\nk = 2\n{BALANCED}")
    assert check(repo.path, "a.py", ONE, "--python=bare/bin/python").returncode == 0
    assert check(repo.path, "a.ipynb", ONE, "--python=bare/bin/python").returncode == 0
    assert repo.plugin("--impl=a.ipynb", "--impl-in-process", ONE).returncode == 0
    notebook(repo.path / "a.ipynb", "k = 2\n%run absent", BALANCED)
    assert "absent.py" in check(repo.path, "a.ipynb", ONE).report["error"]


def test_a_finding_and_an_error_name_the_cell_and_the_line(tmp_path):
    notebook(tmp_path / "a.ipynb", "%pwd", f"\n!echo a \\\n b\n{BALANCED}")
    done = check(tmp_path, "a.ipynb", ONE)
    assert done.report["findings"][0]["where"]["cell"] == 2
    assert "balanced at a.ipynb, cell 2, line 4" in done.stdout
    assert "'k' is not defined (a.ipynb, cell 2, line 5)" in done.stdout
