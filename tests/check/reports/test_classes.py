"""Grading a class with `nlspec check`."""

import csv
import json
import re

import pytest

from nlspec.tool.check.reports.classes import as_cell, file_names
from tests.helpers import check, nlspec, save
from tests.sources import CASEFOLD, UNCLIPPED

pytestmark = pytest.mark.xdist_group("a class")
CLASS = {
    "copied.py": "from nlref import *",
    "a/impl.py": UNCLIPPED,
    "b/impl.py": UNCLIPPED,
    "=1+1.py": "def overlap(:",
    "hangs.py": "import time\ndef overlap(a, b, n):\n    time.sleep(99)",
}
FLAGS = "--only=NL60", "--quick"


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, text in CLASS.items():
        save(folder / name, text)
    first, *others = CLASS
    outputs = "--csv=all.csv", "--reports=reports"
    done = check(folder, first, *FLAGS, *others, "absent.py", "--timeout=0.5", *outputs)
    done.folder = folder
    return done


def test_the_table_and_the_spreadsheet(done, file_regression):
    file_regression.check(f"{done.stdout}\n{(done.folder / 'all.csv').read_text()}")
    assert (done.returncode, done.report["verdict"], len(done.report["targets"])) == (1, "fails", 6)


def test_a_check_counts_under_its_own_rule_and_a_crash_earns_nothing(tmp_path, monkeypatch):
    """The first bug breaks a rule that is not selected."""
    monkeypatch.setattr("nlspec.tool.check.checker.diagnose", lambda *_: None)
    for name, body in {
        "blamed": "return nlref.spans([label.split('-')[0] for label in labels])",
        "error": "1 / 0",
        "crash": "os._exit(1)",
    }.items():
        source = f"import nlref, os\nfrom nlref import *\ndef spans(labels):\n    {body}"
        save(tmp_path / f"{name}.py", source)
    only = "--only=NL67.span-form/empty-row,NL67.maximal-run/near-twins,NL68.fallback"
    done = check(tmp_path, "nlref", "blamed.py", "error.py", "crash.py", only)
    assert re.findall(r"\d/\d +(\d/\d)", done.stdout) == ["3/3", "2/3", "1/3", "1/3"]


def test_a_load_error_of_several_lines_is_shown_whole(tmp_path):
    save(tmp_path / "a.py", "print('loading')\nraise ImportError('no model\\nInstall one.')")
    done = nlspec("check", "a.py", "nlref", *FLAGS, cwd=tmp_path)
    assert re.search(r"0/2 +cannot load a.py: ImportError: no model Install one\.", done.stdout)


def test_each_report_is_that_of_the_implementation_alone(done):
    alone = check(done.folder, "a/impl.py", *FLAGS, "--timeout=0.5", "--csv=one.csv")
    reports = done.folder / "reports"
    assert (reports / "a_impl.py.txt").read_text() == alone.stdout
    assert json.loads((reports / "a_impl.py.json").read_text()) == alone.report
    assert len(list(reports.glob("[!.]*"))) == 12
    whole, one = ((done.folder / name).read_text().splitlines() for name in ("all.csv", "one.csv"))
    assert one == [whole[0], whole[2]]


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", " =1", '"=1'])
def test_no_cell_is_a_formula(text):
    assert (as_cell(text), as_cell(f"a;{text}")) == (f"'{text}", f"a;'{text}")


def test_reports_stay_in_their_folder_and_apart():
    assert file_names(["../a.py", "node x"]) == ["a.py", "node_x"]
    alike = [
        "a.py",
        "A.py",
        "a/b.py",
        "a_b.py",
        *(f"{x}/{'deep/' * 20}a.py" for x in "xy"),
        "?",
        "!",
    ]
    assert len({name.lower() for name in file_names(alike)}) == len(alike)
    assert file_names(alike[4:5]) != file_names(alike[5:6])


def grades(folder, *arguments):
    done = check(folder, *arguments, "--csv=grades.csv")
    rows = csv.DictReader((folder / "grades.csv").read_text("utf-8-sig").splitlines())
    return [int(row["operations_passed"]) for row in rows], done


OWN_SPANS = """
    import nlref
    def spans(labels):
        {}
    def entity_scores(gold, predicted):
        [spans(row) for row in gold]
        return nlref.entity_scores(gold, predicted) | {}
"""


@pytest.mark.slow
def test_a_hang_in_a_helper_costs_one_operation_and_hides_no_other_bug(tmp_path):
    save(tmp_path / "a.py", OWN_SPANS.format("while True: pass", {}))
    save(tmp_path / "b.py", OWN_SPANS.format("while True: pass", {"recall": 1}))
    flags = "--only=spans,entity_scores", "--quick", "--timeout=0.3"
    passed, done = grades(tmp_path, "a.py", "b.py", *flags)
    assert (passed, done.report["targets"][0]["credited"]) == ([1, 0], ["entity_scores"])
    assert re.search(r" 2  \S+ spans timed out\n +1  \S+ entity_scores", done.stdout)


@pytest.mark.slow
def test_a_wrong_tokenize_costs_one_operation_but_a_stub_earns_nothing(tmp_path):
    save(tmp_path / "casefold.py", CASEFOLD)
    save(tmp_path / "both.py", CASEFOLD + UNCLIPPED.replace("tokenize(candidate)", "[]"))
    stub = "tokenize = lambda text: []\noverlap = lambda **_: {'precision': 0, 'recall': 0}"
    save(tmp_path / "stub.py", stub)
    only = "--only=tokenize,overlap,score_summaries"
    assert grades(tmp_path, "casefold.py", "both.py", "stub.py", only, "--quick")[0] == [2, 1, 0]


def test_no_submission_can_affect_another(tmp_path):
    own = "import collections, token, inspect\ncollections.Counter, token.NAME\nfrom nlref import *"
    for name in ("token", "collections", "ann"):
        save(tmp_path / f"{name}.py", own)
    save(tmp_path / "bob.py", "from ann import *")
    passed, done = grades(tmp_path, "token.py", "collections.py", "ann.py", "bob.py", *FLAGS)
    assert passed == [1, 1, 1, 0]
    assert "one submission cannot import another" in done.report["targets"][3]["error"]
