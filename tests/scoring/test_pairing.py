"""Records are paired by id, a text meets all its references, and markers get a warning."""

import json

import pytest

from nlspec.scoring import score_labels, score_summaries
from tests.helpers import save

from .helpers import refusal, score

TEXTS = {"d1": "the pump broke", "d2": "it rained", "d3": "sales fell"}
BACKWARDS = dict(reversed(TEXTS.items()))


def with_ids(ids, field="id"):
    return "".join(json.dumps({field: n, "text": f"text {n}"}) + "\n" for n in ids)


def f1(system, *references, **options):
    return score_summaries({"mine": system}, references, **options)["systems"]["mine"]["f1"]


def test_dictionaries_are_paired_by_key():
    assert f1(BACKWARDS, TEXTS) == 1
    assert f1(dict.fromkeys(TEXTS, "wrong"), TEXTS) == 0
    gold = {"a": ["B-x", "O"], "b": ["O", "B-y"]}
    result = score_labels(gold, {"mine": dict(reversed(gold.items()))})
    assert (result["systems"]["mine"]["entity"], result["inputs"][1]["paired_by"]) == (1, "id")


@pytest.mark.parametrize("field", ["id", "doc_id", "ID", "fname"])
def test_records_are_paired_by_id(tmp_path, field):
    save(tmp_path / "a.jsonl", with_ids(["1", "3", "2"], field))
    save(tmp_path / "b.jsonl", with_ids([1, 2, 3]))
    result = score(tmp_path, "summaries", "a.jsonl", "--reference=b.jsonl").result
    assert (result["systems"]["a.jsonl"]["f1"], result["inputs"][1]["paired_by"]) == (1, field)


def test_two_fields_may_make_one_id():
    gold = [{"doc_id": d, "sent_id": s, "text": f"{d} {s}"} for d in "ab" for s in "12"]
    assert f1(gold[::-1], gold) == 1


@pytest.mark.parametrize(
    ("ids", "said"),
    [
        (
            [1, 2, 3],
            "a.jsonl:3 has the id 3, which b.jsonl lacks. They run 1, 2, 3 against 0, 1, 2",
        ),
        ([0, 2], "b.jsonl:2 has the id 1, which a.jsonl lacks"),
        (["x", "y", "z"], "the ids differ"),
        ([0, 1, 2, 1], "a.jsonl:4 has the id 1 again"),
    ],
)
def test_ids_that_differ_are_refused(tmp_path, ids, said):
    save(tmp_path / "a.jsonl", with_ids(ids))
    save(tmp_path / "b.jsonl", with_ids([0, 1, 2]))
    assert said in refusal(tmp_path, "summaries", "a.jsonl", "--reference=b.jsonl")


def test_ids_of_another_kind_are_paired_by_place_with_a_warning(warned):
    assert f1([{"idx": n, "text": text} for n, text in enumerate(TEXTS.values())], TEXTS) == 1
    assert "by place" in warned()


def test_a_reference_without_ids_does_not_choose_between_two_orders():
    with pytest.raises(ValueError, match="different orders"):
        f1(BACKWARDS, list(TEXTS.values()), source=TEXTS)


def test_a_text_meets_the_best_of_its_own_references():
    result = score_summaries({"mine": ["a b", "c"]}, [[["x", "a b", "a y z"], ["c d e"]]])
    assert result["systems"]["mine"]["f1"] == (1 + 1 / 2) / 2
    assert (result["size"]["reference_length"], result["settings"]["references"]) == (9 / 4, 3)


def test_empty_lines_that_pad_references_are_no_references(warned):
    result = score_summaries({"mine": ["a", "b"]}, [["a b c", "b c d"], ["", "x"]])
    assert result["size"]["reference_length"] == 7 / 3
    assert (result["inputs"][1]["skipped"], warned()) == (
        {"empty references": 1},
        "",
    )


def test_a_text_with_no_reference_at_all_scores_0_with_a_warning(warned):
    assert f1(["a b", "c"], [["a b"], []]) == 1 / 2
    assert "empty texts are scored as such: 1" in warned()


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        ("it rained.<n>we left", "<n>"),
        ("<pad> it rained</s>", "<pad>, </s>"),
        ("[CLS] it rained", "[CLS]"),
        ("it rain@@ ed", "@@"),
        ("it rain ##ed", "##"),
        ("▁it ▁rained", "▁"),
        ("it Ġrained Ġhard", "Ġ"),
        ("it -lrb- rained", "-lrb-"),
        ("it &apos;s rain", "&apos;"),
        ("it rained<|endoftext|>", "<|endoftext|>"),
    ],
)
def test_markers_get_one_warning_that_names_them(text, marker, warned):
    score_summaries({"a": [text, text], "b": [text, "x"]}, [["it rained", "x"]])
    [warning] = warned().splitlines()
    assert f"stand in a, b: {marker}." in warning


def test_ordinary_signs_are_no_markers(warned):
    f1(["a < b > c [1] #tag ## Title me@example.org R&D Ġunju snake_case"], ["a"])
    assert warned() == ""
