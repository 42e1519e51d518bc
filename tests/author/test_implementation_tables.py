"""`nlspec tables --impl` and `--cmd`: the lessons' tables as an implementation computes them."""

import json
import re
from types import SimpleNamespace

import pytest

import nlref
from nlspec.contract.operations import VARIANTS
from nlspec.lessons.study import Study
from nlspec.tool.author.implementation_tables import TargetTables, needs
from nlspec.tool.check.implementations.module import Module
from nlspec.tool.check.options import Options
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import FICTIONS, PUBLISHED
from tests.helpers import JS_PORT, command_for, needs_node, nlspec, save

SMALL = "--set=train_size=60", "--set=held_out_size=30"


def tables(folder, source, *flags):
    save(folder / "mine.py", f"import nlref\nfrom nlref import *\n{source}")
    return nlspec("tables", "--impl=mine.py", *SMALL, *flags, cwd=folder)


def row(done, name):
    return re.split(r"  +", re.search(f"^{name}.*", done.stdout, re.MULTILINE)[0])[1:]


@pytest.mark.parametrize(
    ("target", "flags"),
    [
        pytest.param(f"--cmd={command_for('node', JS_PORT)}", [], marks=needs_node),
        (
            "--impl=nlref",
            [f"--fiction={FICTIONS / 'helpdesk.toml'}", "--seed=5", "--format=markdown"],
        ),
    ],
    ids=["program", "module"],
)
def test_a_right_implementation_prints_the_references_tables(target, flags):
    done = nlspec("tables", target, *flags)
    own, _, last = done.stdout.strip().rpartition("\n\n")
    assert (done.returncode, own) == (0, nlspec("tables", *flags).stdout.strip())
    assert re.search(r"computes all \d+ cells as the reference does", last)


def test_a_cell_that_differs_has_the_right_figure_beside_it(tmp_path):
    done = tables(tmp_path, "def marked_recall(tokens, gold, predicted):\n    return 1")
    right = row(nlspec("tables", *SMALL), "C, narrow")
    assert row(done, "C, narrow") == [*right[:3], f"1.0000 (should be {right[3]})"]
    assert (done.returncode, row(done, "D, mark")[3]) == (1, "1.0000")


def test_a_slight_difference_gets_the_digits_that_show_it(tmp_path):
    done = tables(tmp_path, "marked_recall = lambda **x: nlref.marked_recall(**x) - 2e-7")
    assert (done.returncode, row(done, "D, mark")[3]) == (1, "0.9999998 (should be 1.0000000)")


def test_its_own_answers_feed_each_other(tmp_path):
    done = tables(tmp_path, "corpus = lambda fiction: nlref.corpus(fiction | {'seed': 7})")
    other = row(nlspec("tables", *SMALL, "--seed=7"), "A, phrase")
    assert [cell.split()[0] for cell in row(done, "A, phrase")] == other


def test_a_cell_says_which_operation_it_needs_and_no_other_cell_is_lost(tmp_path):
    source = (
        "del entity_scores\ndef label_tokens(system, **rest):\n    if system == 'B':\n"
        "        raise NotImplementedError\n    return nlref.label_tokens(system=system, **rest)"
    )
    done, right = tables(tmp_path, source), nlspec("tables", *SMALL)
    token, _, *rest = row(right, "A, phrase")
    assert row(done, "A, phrase") == [token, "needs entity_scores", *rest]
    assert row(done, "B, token") == ["needs label_tokens B"] * 4
    assert row(done, "token accuracy")[0] == row(right, "token accuracy")[0]
    assert (done.returncode, "Not written yet: label_tokens B, entity_scores." in done.text) == (
        1,
        True,
    )


def test_the_json_has_the_targets_figures_and_never_the_references_in_their_place(tmp_path):
    source = "del baselines\ntoken_accuracy = lambda gold, predicted: 0.5"
    data = json.loads(tables(tmp_path, source, "--format=json").stdout)
    right = json.loads(nlspec("tables", *SMALL, "--format=json").stdout)
    assert data["procedures"] == right["procedures"]
    assert data["baselines"]["token"] == {"baseline": None, "best": 0.5, "difference": None}
    wrong = {"cell": ["systems", "A", "token"], "expected": right["systems"]["A"]["token"]}
    assert data["differences"][0] == wrong | {"actual": 0.5}
    assert data["not_computed"][0] == {
        "cell": ["baselines", "token", "baseline"],
        "needs": "baselines",
    }


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def baselines(**x):\n    return 1 / 0", "baselines failed: ZeroDivisionError"),
        (
            "def corpus(fiction):\n    import os; os._exit(3)",
            "corpus failed: It exited with status 3",
        ),
        ("def overlap(**x):\n    return 1, 1", 'overlap failed: result should be {"precision"'),
        ("corpus = lambda fiction: {'train': [], 'held_out': []}", "no figure"),
        ("def label_tokens(**x):\n    return [['x']]", "token_accuracy failed"),
        ("def summarize(**x):\n    raise KeyError('\\x1b[2J' + chr(27))", "summarize copy failed"),
    ],
)
def test_a_target_that_goes_wrong_still_gets_its_tables(tmp_path, source, said):
    done = tables(tmp_path, source)
    assert (done.returncode, said in done.stdout, "\x1b" in done.text) == (1, True, False), (
        done.text
    )
    assert "Lesson 2: baselines" in done.stdout


def test_keys_beyond_the_contracts_change_nothing(tmp_path):
    assert (
        tables(tmp_path, "baselines = lambda **x: nlref.baselines(**x) | {'n': 1}").returncode == 0
    )


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--impl=absent.py"], "there is no file absent.py"),
        (["--impl=absent"], "No module named 'absent'"),
        (["--impl=nlref", "--cmd=x"], "not both"),
        (["--impl=nlref", "--plot=a.png"], "--with and --plot go with"),
    ],
)
def test_bad_usage(tmp_path, flags, said):
    done = nlspec("tables", *flags, *SMALL, cwd=tmp_path)
    assert (done.returncode, done.stdout, said in done.stderr) == (2, "", True)


def spoilt(value, kinds):
    """Another answer of the same shape."""
    if isinstance(value, dict):
        return {key: spoilt(item, kinds) for key, item in value.items()}
    if isinstance(value, list):
        return [spoilt(item, kinds) for item in value]
    if isinstance(value, str):
        return kinds[kinds.index(value) - 1] if value in kinds else value[::-1]
    return not value if isinstance(value, bool) else value / 2 - 0.01


@pytest.mark.parametrize("variant", [x for x in VARIANTS if x.operation != "corpus"], ids=str)
def test_a_cell_moves_only_with_an_operation_that_it_is_said_to_need(variant):
    """Or it would show the reference's figure as the target's, where that operation is missing."""
    study = Study(read_fiction(PUBLISHED, changes=["train_size=30", "held_out_size=12"]))

    def wrong(**arguments):
        answer = getattr(nlref, variant.operation)(**arguments)
        if variant.choice != arguments.get("system", arguments.get("procedure", "")):
            return answer
        if variant.operation == "tokenize":
            return [*answer, "more"]
        return spoilt(answer, ["none", *study.fiction.kind_named])

    target = Module(Options(SimpleNamespace(**vars(nlref) | {variant.operation: wrong})))
    cells = TargetTables(target, study).cells
    moved = {path for path, cell in cells.items() if cell.differs or cell.lack}
    needing = {path for path in cells if str(variant) in needs(path)}
    assert moved <= needing and bool(moved) == bool(needing)
