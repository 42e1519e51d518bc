"""What a caller may give to the two functions, and what they leave unchanged in the caller."""

import csv
import sys

import pytest

from nlspec.scoring import DataWarning, score_labels, score_summaries
from tests.helpers import run, save

from .helpers import error_of, mine, summaries

GOLD = [["B-x", "O"]]
WRONG_CALLS = {
    "gold, item 1 has no list of tags": lambda: mine(["B-x", "O"], GOLD),
    "gold must be given as a list, and not as NoneType": lambda: mine(None, GOLD),
    "cannot read missing.txt": lambda: mine("missing.txt", GOLD),
    "mine has no items": lambda: mine(GOLD, []),
    "the seed must be": lambda: mine(GOLD, GOLD, seed=-1),
    "no scheme '3'": lambda: mine(GOLD, GOLD, scheme=3),
    "no layout": lambda: mine(GOLD, GOLD, layout=[]),
    "as files, or by name": lambda: score_labels(GOLD, [GOLD]),
    "there are no systems": lambda: score_labels(GOLD),
    "name must be a string": lambda: score_labels(GOLD, {1: GOLD}),
    "give the references as files": lambda: score_summaries({"a": ["a text"]}, ["a text"]),
    "have no words": lambda: score_summaries({"a": ["a"]}, [["..."]]),
    "not as set": lambda: score_summaries({"a": {"a", "b"}}, [["a", "b"]]),
    "no tokenizer": lambda: score_summaries({"a": ["a"]}, [["a"]], tokens=[]),
}


@pytest.mark.parametrize("message", WRONG_CALLS)
def test_a_wrong_argument_raises_a_value_error_that_names_the_cause(message):
    assert message in error_of(WRONG_CALLS[message])


def test_two_systems_with_one_file_name_are_kept_apart(tmp_path):
    for name, text in {"a/out": "B-x\nO", "b/out": "O\nO", "b/at 9:30": "B-x\nO"}.items():
        save(tmp_path / name, text)
    systems = score_labels(GOLD, ["a/out", "b/out", "b/at 9:30:1", "a/out"])["systems"]
    entity = {name: row["entity"] for name, row in systems.items()}
    assert entity == {"a/out": 1, "b/out": 0, "at 9:30:1": 1, "a/out (again)": 1}


def test_a_warning_points_at_the_callers_line(capsys):
    with pytest.warns(DataWarning, match="has an empty reference") as caught:
        score_summaries({"mine": ["a", "b"]}, [["a", ""]], allow_mismatch=True)
    assert [each.filename for each in caught] == [__file__]
    assert capsys.readouterr() == ("", "")


def test_a_cell_may_be_longer_than_the_callers_csv_limit_which_stays():
    limit = csv.field_size_limit()
    scores = summaries("a word", f"id,text\n1,{'word ' * (limit // 4)}\n", "r long.csv")
    assert (scores["length"], csv.field_size_limit()) == (limit // 4, limit)


@pytest.mark.slow
def test_a_new_program_keeps_its_settings(tmp_path):
    program = """
        import multiprocessing, numpy, threading, warnings
        from nlspec.scoring import score_labels, score_summaries

        def settings():
            method, threads = multiprocessing.get_start_method(True), threading.active_count()
            random = numpy.random.get_state()[1].tolist()
            return method, threads, list(warnings.filters), warnings.showwarning, random

        before = settings()
        score_labels([["B-x"]], {"mine": [["O"]]}), score_summaries({"mine": ["a"]}, [["a"]])
        print(settings() == before)
        """
    assert run(sys.executable, save(tmp_path / "mine.py", program)).stdout == "True\n"
