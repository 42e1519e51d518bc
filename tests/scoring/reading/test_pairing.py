"""Items are paired by id, or else by position."""

import pytest

from nlspec.scoring import score_labels, score_summaries

from ..helpers import as_csv, json_lines
from .helpers import GOLD, REFERENCE, SUMMARIES, error_of, labels, only_system, summaries

TEXTS = {"d1": "the pump broke", "d2": "it rained", "d3": "sales fell"}


def with_ids(ids, field="id"):
    return json_lines(*({field: each, "text": f"text {each}"} for each in ids))


def f1(system, reference):
    return only_system(score_summaries({"mine": system}, [reference]))["f1"]


def test_dictionaries_are_paired_by_key():
    assert f1(dict(reversed(TEXTS.items())), TEXTS) == 1
    gold = {"a": ["B-x", "O"], "b": ["O", "B-y"]}
    result = score_labels(gold, {"mine": dict(reversed(gold.items()))})
    assert (only_system(result)["entity"], result["inputs"][1]["paired_by"]) == (1, "id")


@pytest.mark.parametrize("field", ["id", "doc_id", "ID", "meta.id", "fname", "url"])
def test_records_are_paired_by_id(field):
    assert summaries(with_ids([1, 2, 3]), with_ids("132", field), "a.jsonl b.jsonl")["f1"] == 1


def test_two_fields_may_make_one_id():
    records = [{"doc_id": a, "sent_id": b, "text": f"{a} {b}"} for a in "ab" for b in "12"]
    assert f1(records[::-1], records) == 1


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([1, 2, 3], "b.jsonl:3: the id 3 is repeated, or is not in both a.jsonl and b.jsonl"),
        ([0, 2], "a.jsonl:2: the id 1 is"),
        ([0, 1, 2, 1], "b.jsonl:2: the id 1 is"),
    ],
)
def test_ids_that_differ_are_rejected(ids, message):
    assert message in error_of(summaries, with_ids([0, 1, 2]), with_ids(ids), "a.jsonl b.jsonl")


@pytest.mark.parametrize("names", ["doc doc", "annotator judge"])
def test_a_column_that_is_not_an_id_never_reorders_the_rows(names):
    reference, system = (
        as_csv([[name, "summary"], *zip(order, TEXTS.values(), strict=True)])
        for name, order in zip(names.split(), ["abc", "acb"], strict=True)
    )
    message = error_of(summaries, reference, system, "a.csv b.csv")
    assert message.startswith("b.csv:3: ") and "in another order" in message
    assert summaries(reference, system, "a.csv b.csv:summary", allow_mismatch=True)["f1"] == 1


def test_shuffled_row_numbers_are_rejected_beside_a_file_without_ids():
    system = as_csv([["", "summary"], [1, "it rained"], [0, "the pump broke"]])
    assert "row numbers" in error_of(summaries, "the pump broke\nit rained\n", system, "a b.csv")


def test_a_reference_without_ids_does_not_choose_between_two_orders():
    backwards = dict(reversed(TEXTS.items()))
    message = error_of(score_summaries, {"mine": backwards}, [list(TEXTS.values())], TEXTS)
    assert "in another order" in message


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (
            SUMMARIES + "more\n",
            "mine:5 or an earlier item has no match in reference, which has only 4",
        ),
        ("\n" + SUMMARIES, "mine:5 or an earlier item has no match"),
        ("# a title\n" + SUMMARIES, "mine:5 or an earlier item has no match"),
        ("one\ntwo\n", "reference:3 or an earlier item has no match in mine"),
    ],
)
def test_no_line_is_dropped_to_make_the_counts_equal(system, message):
    assert message in error_of(summaries, REFERENCE, system)


def test_the_error_names_the_first_sentence_that_differs_in_length():
    joined = GOLD.replace("now\tO\n\n", "now\tO\n")
    assert error_of(labels, GOLD, joined).startswith("gold:5 or an earlier item has no match")
