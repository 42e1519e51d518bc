"""Which field has the texts, and texts that are probably not what the user meant."""

import pytest

from nlspec.scoring import score_summaries

from ..helpers import (
    RECALL,
    REFERENCE,
    SUMMARIES,
    as_csv,
    error_of,
    json_lines,
    only_system,
    saved,
    summaries,
)

PAIRS = list(zip(REFERENCE.splitlines(), SUMMARIES.splitlines(), strict=True))
SUSPECT = {
    "r:2 has an empty reference": (SUMMARIES, REFERENCE),
    "r.csv:3 has an empty reference": ('"reference"\n"a b"\nNA\n', "a\nb\n", "r.csv s"),
    "r.csv:2 has an empty reference": ("summary\n\na b\n", "a\nb\n", "r.csv s"),
    "r seems to have a header": (",summary\n0,a b\n", ",summary\n0,a\n"),
    "header among its texts": (f"Reference\n{REFERENCE}", f"Prediction\n{SUMMARIES}"),
    "mine is blank from line 4 on": (REFERENCE, "a b\nc d\ne f\n\n"),
    "mine has numbers, lists or rows": (REFERENCE, "1\ta\n2\tb\n3\tc\n4\td\n"),
    "in place of texts": (REFERENCE, "['a', 'b']\n" * 4),
    "r.jsonl:1 has a list of words": (json_lines(["it", "is"], "so"), "it is\nso", "r.jsonl s"),
}


@pytest.mark.parametrize(
    "header", ["Target Generated", "highlights output", "human_summary summary"]
)
def test_one_table_may_have_every_role(header):
    table = as_csv([[*header.split(), "article"], *([*pair, "a dog"] for pair in PAIRS)])
    result = score_summaries([saved("all.csv", table)], ["all.csv"], "all.csv")
    assert only_system(result)["recall"] == RECALL
    assert result["dumb_procedures"]["(copy the source)"]["length"] == 2


@pytest.mark.parametrize("header", ["large ours", "summary ours"])
def test_of_two_fields_the_user_must_name_one_and_a_copy_of_the_reference_is_not_scored(header):
    rows = ([n, f"{a.upper()} .", b] for n, (a, b) in enumerate(PAIRS))
    table = as_csv([["id", *header.split()], *rows])
    assert "\n  mine.csv:ours  the café" in error_of(summaries, REFERENCE, table, "r mine.csv")
    for field in "ours", "3":
        assert summaries(REFERENCE, table, f"r mine.csv:{field}")["recall"] == RECALL


def test_nor_is_a_copy_of_one_of_several_references():
    system = [{"summary": "it rained", "ours": "it poured"}]
    message = error_of(score_summaries, {"mine": system}, [[["rain fell", "it rained"]]])
    assert "has a copy of the reference" in message


def test_sentences_without_spaces_are_not_taken_for_a_list_of_words():
    assert only_system(score_summaries({"mine": ["下雨了"]}, [[["下雨了", "天晴了"]]]))["f1"] == 1


@pytest.mark.parametrize("message", SUSPECT)
def test_suspect_texts_are_rejected_unless_the_user_allows_them(message):
    assert message in error_of(summaries, *SUSPECT[message])
    assert summaries(*SUSPECT[message], allow_mismatch=True)["length"] > 0
