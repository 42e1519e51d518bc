"""Items are paired by id, or else by position."""

import pytest

from nlspec.scoring import score_summaries

from ..helpers import (
    GOLD,
    REFERENCE,
    SUMMARIES,
    as_csv,
    error_of,
    json_lines,
    labels,
    only_system,
    summaries,
)

TEXTS = {"d1": "the pump broke", "d2": "it rained", "d3": "sales fell"}


def with_ids(ids, field="id"):
    return json_lines(*({field: each, "text": f"text {each}"} for each in ids))


def f1(system, reference):
    return only_system(score_summaries({"mine": system}, [reference]))["f1"]


def test_an_id_may_be_a_key_or_two_fields():
    assert f1(dict(reversed(TEXTS.items())), TEXTS) == 1
    records = [{"doc_id": a, "sent_id": b, "text": f"{a} {b}"} for a in "ab" for b in "12"]
    assert f1(records[::-1], records) == 1


@pytest.mark.parametrize("field", ["id", "doc_id", "ID", "meta.id", "fname", "url"])
def test_records_are_paired_by_id(field):
    assert summaries(with_ids([1, 2, 3]), with_ids("132", field), "a.jsonl b.jsonl")["f1"] == 1


def test_an_id_that_is_missing_or_repeated_is_rejected():
    for ids, message in {
        "123": "b.jsonl:3: the id 3 is missing from a.jsonl",
        "02": "a.jsonl:2: the id 1 is missing from b.jsonl",
        "0121": "b.jsonl:4: the id 1 is repeated",
    }.items():
        assert message in error_of(summaries, with_ids("012"), with_ids(ids), "a.jsonl b.jsonl")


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


@pytest.mark.parametrize("extra", ["\n", "# a title\n"])
def test_no_line_is_dropped_to_make_the_counts_equal(extra):
    message = error_of(summaries, REFERENCE, extra + SUMMARIES)
    assert message.startswith("mine has 5 items (read as lines), but r has 4")


def test_the_error_names_the_first_sentence_that_differs_in_length():
    assert error_of(labels, GOLD, GOLD.replace("now\tO\n\n", "now\tO\n")).endswith("before gold:5.")
