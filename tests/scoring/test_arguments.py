"""What a caller may give to the two functions."""

import pytest

from nlspec.scoring import score_labels, score_summaries
from tests.helpers import save

GOLD = [["B-x", "O"]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: score_labels(["B-x", "O"], {"a": GOLD}), "gold, item 1 has no list of tags"),
        (lambda: score_labels(None, {"a": GOLD}), "not as NoneType"),
        (lambda: score_labels("missing.txt", {"a": GOLD}), "cannot read missing.txt"),
        (lambda: score_labels(GOLD, [GOLD]), "as a list of files, or by name"),
        (lambda: score_labels(GOLD, None), "not as NoneType"),
        (lambda: score_labels(GOLD), "there are no systems"),
        (lambda: score_labels(GOLD, {"a": ["B-x O"]}), "a, item 1 has no list of tags"),
        (lambda: score_labels(GOLD, {"a": []}), "a has no items"),
        (lambda: score_labels(GOLD, {1: GOLD}), "name must be a string"),
        (lambda: score_labels(GOLD, {"a": GOLD}, seed=-1), "the seed must be"),
        (lambda: score_labels(GOLD, {"a": GOLD}, scheme=3), "no scheme '3'"),
        (lambda: score_labels(GOLD, {"a": GOLD}, layout=[]), "no layout"),
        (lambda: score_summaries({"a": ["a text"]}, ["a text"]), "must be a file that exists"),
        (lambda: score_summaries({"a": ["a"]}, [["..."]]), "have no words"),
        (lambda: score_summaries({"a": {"a", "b"}}, [["a", "b"]]), "not as set"),
        (lambda: score_summaries({"a": ["a"]}, None), "not as NoneType"),
        (lambda: score_summaries({"a": ["a"]}, [["a"]], tokens=[]), "no kind of tokens"),
        (lambda: score_summaries({}, [["a"]]), "there are no systems"),
    ],
)
def test_a_wrong_argument_raises_a_value_error_that_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.usefixtures("few_resamples")
def test_two_systems_with_one_file_name_are_kept_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a/out": "B-x\nO", "b/out": "O\nO", "b/at 9:30": "B-x\nO"}.items():
        save(tmp_path / name, text)
    systems = score_labels(GOLD, ["a/out", "b/out", "b/at 9:30:1", "a/out"])["systems"]
    entity = {name: row["entity"] for name, row in systems.items()}
    assert entity == {"a/out": 1, "b/out": 0, "at 9:30:1": 1, "a/out (again)": 1}
