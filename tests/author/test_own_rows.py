"""`nlspec tables --with`."""

import json
import re

import pytest

from tests.helpers import nlspec, save

SMALL = "--set=train_size=40", "--set=held_out_size=20"
MINE = """\
import numpy as np
from nlref.learning import spread
from nlref.systems import SYSTEMS as THEIRS

def last(fiction, train, notes):
    print("working")
    train.clear()
    return (phrases.pop() for phrases in notes)

def nothing(fiction, train, notes):
    return [np.array(spread(phrases, ["none"] * len(phrases))) for phrases in notes]

PROCEDURES = {"last $phrase$": last}
SYSTEMS = THEIRS | {"idle": nothing, "as C": THEIRS["C"]}
"""


def tables(folder, source, *flags):
    return nlspec(
        "tables", "--with", save(folder / "own_rows.py", source), *SMALL, *flags, cwd=folder
    )


def test_own_rows_stand_beside_the_lessons_and_change_none_of_them(tmp_path):
    data = json.loads(tables(tmp_path, MINE, "--format=json").stdout)
    plain = json.loads(nlspec("tables", *SMALL, "--format=json").stdout)
    assert data["systems"].pop("as C") == plain["systems"]["C"]
    assert data["systems"].pop("idle")["entity"] == 0
    assert 0 < data["procedures"].pop("last $phrase$")["recall"] < 1
    assert (data["systems"], data["procedures"]) == (plain["systems"], plain["procedures"])
    assert "C = as C" in data["system_rankings"]["token"]
    assert data["standings"]["systems"]["idle"]["overlap"] == {
        "score": 0,
        "baseline": 1,
        "place": 6,
    }


def test_the_report_says_where_each_stands_and_the_plot_has_it(tmp_path):
    done = tables(tmp_path, MINE, "--plot=a.svg")
    idle = done.stdout.partition("idle, against each metric's baseline")[2]
    assert re.search(r"entity +0.0000 +0.0000 +\+0.0000 +level with the baseline +6", idle)
    assert re.search(r"overlap +0.0000 +1.0000 +-1.0000 +below the baseline", idle)
    assert "Lesson 2: six systems" in done.stdout and "working" not in done.stdout
    assert "idle" in (tmp_path / "a.svg").read_text()


def one(table, body):
    return f"import nlref\n\ndef f(fiction, train, notes):\n    {body}\n\n{table} = {{'mine': f}}\n"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (
            one("PROCEDURES", "return notes[0]['text']"),
            r"mine failed: TypeError: .*\(own_rows.py, line 4\)",
        ),
        (
            one("PROCEDURES", "return nlref.tokenize(notes)"),
            r"ValueError: .*\(own_rows.py, line 4\)",
        ),
        (one("PROCEDURES", "exit()"), r"mine failed: SystemExit.*own_rows.py, line 4"),
        (one("PROCEDURES", "pass"), r"mine \(own_rows.py, line 3\) gave None. Return a list"),
        (one("PROCEDURES", "return ['a']"), "gave 1 answer. .* each of the 20 notes"),
        (one("PROCEDURES", "return notes"), r"for notes\[0\]. A summary is one string"),
        (
            one("SYSTEMS", "return [[] for _ in notes]"),
            r"line 3\) gave \[\] for notes\[0\], which has",
        ),
        (
            one("SYSTEMS", "return [['O'] * len(' '.join(x).split()) for x in notes]"),
            "the label 'O'",
        ),
        ("x = (", r"cannot load .*SyntaxError.*line 1"),
        ("x = 1", "has no PROCEDURES or SYSTEMS"),
        ("SYSTEMS = [len]", "must be a dict"),
        ("SYSTEMS = {'a': 1}", "must be a function"),
        ("SYSTEMS = {'A': len}", "Rename it"),
    ],
    ids=range(13),
)
def test_trouble_names_its_line(tmp_path, source, said):
    done = tables(tmp_path, source)
    assert done.returncode == 2 and re.search(said, done.stderr), done.text


@pytest.mark.parametrize(
    ("function", "said"),
    [
        ("def mine(fiction, train, notes): return itertools.repeat('a')", "seems endless"),
        ("def mine(f, t, notes): return [itertools.repeat('a') for _ in notes]", "seems endless"),
        ("def mine(notes): return notes", "It must take (fiction, train, notes)"),
    ],
)
def test_an_endless_answer_and_a_wrong_signature_name_the_readers_line(tmp_path, function, said):
    save(tmp_path / "own.py", f"import itertools\n{function}\nSYSTEMS = dict(mine=mine)")
    done = nlspec("tables", "--with=own.py", "--set=train_size=9", cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.text
    assert re.findall(r"\w+\.py, line \d+", done.stderr) == ["own.py, line 2"]
