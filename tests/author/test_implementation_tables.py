"""`nlspec tables --impl` and `--cmd`: the lessons' tables as an implementation computes them."""

import json

import pytest

from nlspec.tool.core.folders import FICTIONS
from tests.helpers import JS_PORT, command_for, needs_node, nlspec, save

SMALL = "--set=train_size=60", "--set=held_out_size=30"
FLAWED = """\
del content_ok
marked_recall = lambda **x: nlref.marked_recall(**x) - 2e-7
token_accuracy = lambda gold, predicted: 0.5
def baselines(**x):
    raise KeyError(chr(27))
"""


def tables(folder, source, *flags):
    save(folder / "mine.py", f"import nlref\nfrom nlref import *\n{source}")
    return nlspec("tables", "--impl=mine.py", *SMALL, *flags, cwd=folder)


@pytest.mark.parametrize(
    "flags",
    [
        pytest.param([f"--cmd={command_for('node', JS_PORT)}", *SMALL], marks=needs_node),
        ["--impl=nlref", f"--fiction={FICTIONS}/helpdesk.toml", "--seed=5", "--format=markdown"],
    ],
)
def test_a_right_implementation_prints_the_references_tables(flags):
    done = nlspec("tables", *flags)
    own, _, last = done.stdout.strip().rpartition("\n\n")
    assert (done.returncode, own) == (0, nlspec("tables", *flags[1:]).stdout.strip())
    assert last.endswith("cells as the reference does.")


def test_wrong_missing_and_failing_operations(tmp_path, file_regression):
    done = tables(tmp_path, FLAWED)
    assert done.returncode == 1
    file_regression.check(done.stdout, basename="flawed")
    data = json.loads(tables(tmp_path, FLAWED, "--format=json").stdout)
    assert data["baselines"]["token"] == {"baseline": None, "best": None, "difference": None}
    assert data["differences"][0]["actual"] == data["systems"]["A"]["token"] == 0.5
    assert data["not_computed"][0]["needs"] == "content_ok" and [*data["errors"]] == ["baselines"]


def test_its_own_answers_feed_each_other_and_extra_keys_are_ignored(tmp_path):
    source = "corpus = lambda fiction: nlref.corpus(fiction | {'seed': 7}) | {'extra': 1}"
    own = json.loads(tables(tmp_path, source, "--format=json").stdout)
    other = json.loads(nlspec("tables", *SMALL, "--seed=7", "--format=json").stdout)
    assert own["systems"] == other["systems"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def corpus(fiction):\n    import os; os._exit(3)", "corpus failed: "),
        ("def overlap(**x):\n    return 1, 1", 'overlap failed: result should be {"precision"'),
        ("corpus = lambda fiction: {'train': [], 'held_out': []}", " not computed  "),
    ],
)
def test_an_implementation_that_goes_wrong_still_gets_its_tables(tmp_path, source, message):
    done = tables(tmp_path, source)
    assert (done.returncode, message in done.stdout) == (1, True), done.text
