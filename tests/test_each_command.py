"""One short use of each command and decorator. CI runs these on the lowest declared versions too.

So they need nothing but the dependencies that a user gets, with the extras `plot` and `stem`.
"""

import json
import shlex
import shutil
import sys

import pytest

from nlspec.tool.commands.arguments import COMMANDS

from .helpers import ROOT, heavy_imports, nlspec, run, save
from .sources import RAISING, UNCLIPPED

SMALL = "--set train_size=40 --set held_out_size=20"
# A command, its exit status, and words that it prints.
USES = [
    (f"tables {SMALL} --plot tables.png", 0, "Lesson 2: four systems"),
    ("explain overlap candidate=a reference=a n=1", 0, "recall = 1/1 = 1"),
    (f"trace 25 {SMALL}", 0, "Note 25"),
    (f"claims {SMALL}", 0, "holds (law)"),
    ("score labels gold.txt system.txt", 0, "entity"),
    ("score summaries texts.txt --reference texts.txt --stem", 0, "lcs_f1"),
    ("init python", 0, "Next: nlspec check impl.py"),
    ("show NL60", 0, "NL60.smaller-count"),
    ("check wrong.py --only NL60.every-n --seed 1", 1, "(unclipped-counts)"),
    ("check wrong.py cells.ipynb --only tokenize --quick --workers 2", 0, "quick subset passed"),
    ("cases --only NL60.every-n", 0, '"method": "overlap"'),
    ("diff --set thresholds.phrase=0.4", 1, "b-leads-tokens"),
    (f"sweep --seeds 2 --workers 2 {SMALL}", 0, "Claims over 2 other seeds"),
    ("init template plain.txt", 0, "Wrote plain.txt.jinja"),
    (f"render primer.md.jinja {SMALL}", 0, "Wrote primer.md"),
    (f"proofread primer.md {SMALL}", 1, "+These results are for 20"),
]


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "wrong.py", UNCLIPPED)
    save(tmp_path / "gold.txt", "Oslo B-LOC\nis O\n")
    save(tmp_path / "system.txt", "Oslo O\nis O\n")
    save(tmp_path / "texts.txt", "The pumps failed.\nIt rained.\n")
    save(tmp_path / "plain.txt", "The copy has a precision of 0.6362.")
    for name in ("primer.md", "primer.md.jinja"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    sources = "%time x = 'a'", "from nlref import tokenize"
    cells = [{"cell_type": "code", "source": source} for source in sources]
    save(tmp_path / "cells.ipynb", json.dumps({"nbformat": 4, "cells": cells}))
    return tmp_path


@heavy_imports
@pytest.mark.parametrize(("command", "status", "words"), USES, ids=[use[0] for use in USES])
def test_a_command(folder, command, status, words):
    done = nlspec(*shlex.split(command), cwd=folder)
    assert (done.returncode, words in done.stdout) == (status, True), done.text


def test_serve():
    request = {"id": 1, "method": "tokenize", "params": {"text": "A b"}}
    assert json.loads(nlspec("serve", stdin=json.dumps(request)).stdout)["result"] == ["a", "b"]


def test_no_command_is_left_out():
    listed = {name for name, *_ in COMMANDS} | {"score"}
    assert listed == {command.split()[0] for command, _, _ in USES} | {"serve"}


def test_the_decorators(folder):
    tests = """
        from nlspec.testing import *

        @parametrize_with_checks("raising.py", only="NL60.every-n/repeated-bigram")
        def test_checks(check):
            check()

        @parametrize_with_tables()
        def test_table(table):
            assert table

        @parametrize_with_lessons("primer.md", only="NL60.every-n", quick=True)
        def test_lesson(check):
            check()
    """
    save(folder / "test_it.py", tests)
    save(folder / "raising.py", RAISING)
    done = run(sys.executable, "-m", "pytest", "-Werror", "-k", "overlap or not checks", cwd=folder)
    assert "KeyError" in done.stdout and "= 1 failed, 16 passed" in done.stdout, done.text
