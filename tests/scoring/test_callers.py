"""In a caller's program, warnings are Python's own, and no setting is left changed."""

import csv
import sys
import warnings

import pytest

from nlspec.scoring import DataWarning, score_summaries
from tests.helpers import run, save

from .helpers import score


def test_a_warning_points_at_the_callers_line_and_can_be_filtered(capsys):
    arguments = {"mine": ["a", "b"]}, [["a", ""]]
    with pytest.warns(DataWarning, match="has an empty reference") as caught:
        score_summaries(*arguments, allow_mismatch=True)
    assert [each.filename for each in caught] == [__file__]
    with warnings.catch_warnings(action="error", category=DataWarning), pytest.raises(DataWarning):
        score_summaries(*arguments, allow_mismatch=True)
    assert capsys.readouterr() == ("", "")


def test_the_command_prints_its_warnings_whatever_the_filters(tmp_path):
    save(tmp_path / "mine", "a b\nb c\n")
    save(tmp_path / "reference", "\nb c\n")
    with warnings.catch_warnings(action="ignore"):
        done = score(tmp_path, "summaries", "mine", "--reference=reference", "--allow-mismatch")
    assert "reference:1 has an empty reference" in done.stderr


def test_a_cell_may_be_longer_than_the_callers_limit_which_stays(tmp_path):
    limit = csv.field_size_limit()
    file = save(tmp_path / "long.csv", f"id,text\n1,{'word ' * (limit // 4)}\n")
    short = save(tmp_path / "short.csv", "id,text\n1,a word\n")
    assert score_summaries([file], [short])["systems"]["long.csv"]["length"] == limit // 4
    assert csv.field_size_limit() == limit


@pytest.mark.slow
def test_a_new_program_keeps_its_settings(tmp_path):
    program = """
        import csv, multiprocessing, random, sys, threading, warnings
        import numpy
        from nlspec.scoring import score_labels, score_summaries

        def settings():
            return [
                csv.field_size_limit(),
                multiprocessing.get_start_method(allow_none=True),
                threading.active_count(),
                list(warnings.filters),
                warnings.showwarning,
                random.getstate(),
                numpy.random.get_state()[1].tolist(),
                numpy.geterr(),
                sys.getrecursionlimit(),
            ]

        before = settings()
        score_labels("tags.csv", ["tags.csv"])
        score_summaries(["tags.csv:token"], ["tags.csv:token"])
        print(settings() == before)
        """
    save(tmp_path / "tags.csv", "token,tag\nOslo,B-LOC\nis,O\n")
    assert run(sys.executable, save(tmp_path / "mine.py", program), cwd=tmp_path).stdout == "True\n"
