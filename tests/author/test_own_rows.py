"""`nlspec tables --with`."""

import json

from tests.helpers import heavy_imports, nlspec, save
from tests.lessons import SMALL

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
MISTAKES = [
    "PROCEDURES = {'mine': lambda fiction, train, notes: notes[0]['text']}",
    "PROCEDURES = {'mine': lambda fiction, train, notes: __import__('sys').exit()}",
    "PROCEDURES = {'mine': lambda fiction, train, notes: None}",
    "PROCEDURES = {'mine': lambda fiction, train, notes: ['a']}",
    "PROCEDURES = {'mine': lambda fiction, train, notes: notes}",
    "PROCEDURES = {'mine': lambda notes: notes}",
    "SYSTEMS = {'mine': lambda fiction, train, notes: [[] for _ in notes]}",
    "SYSTEMS = {'mine': lambda f, t, notes: [['O'] * len(' '.join(x).split()) for x in notes]}",
    "SYSTEMS = {'mine': lambda fiction, train, notes: [iter(str, 0) for _ in notes]}",
    "SYSTEMS = [1]",
    "SYSTEMS = {'a': 1}",
    "SYSTEMS = {'A': len}",
    "x = 1",
    "x = (",
]


def tables(folder, source, *flags):
    save(folder / "own.py", source)
    return nlspec("tables", "--with=own.py", *SMALL, *flags, cwd=folder)


def test_own_rows_change_none_of_the_lessons_rows(tmp_path):
    data = json.loads(tables(tmp_path, MINE, "--format=json").stdout)
    plain = json.loads(nlspec("tables", *SMALL, "--format=json").stdout)
    assert data["systems"].pop("as C") == plain["systems"]["C"]
    del data["systems"]["idle"], data["procedures"]["last $phrase$"]
    assert (data["systems"], data["procedures"]) == (plain["systems"], plain["procedures"])
    overlap = data["standings"]["systems"]["idle"]["overlap"]
    assert overlap == {"score": 0, "baseline": 1, "place": 6}


@heavy_imports
def test_the_report_and_the_plot_have_the_rows(tmp_path, file_regression):
    file_regression.check(tables(tmp_path, MINE, "--plot=a.svg").stdout, basename="report")
    assert "idle" in (tmp_path / "a.svg").read_text()


def test_a_mistake_is_reported_with_its_line(tmp_path, file_regression):
    runs = {source: tables(tmp_path, source) for source in MISTAKES}
    assert {done.returncode for done in runs.values()} == {2}
    messages = [f"{source}\n{done.stderr.splitlines()[0]}\n" for source, done in runs.items()]
    file_regression.check("\n".join(messages), basename="mistakes")
