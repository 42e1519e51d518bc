"""Which field has the texts, and texts that are probably not what the user meant."""

import pytest

from nlspec.scoring import score_summaries

from ..helpers import as_csv, json_lines
from .helpers import REFERENCE, RIGHT_RECALL, SUMMARIES, error_of, only_system, saved, summaries

PAIRS = list(zip(REFERENCE.splitlines(), SUMMARIES.splitlines(), strict=True))


@pytest.mark.parametrize(
    "header",
    ["reference prediction", "Target Generated", "highlights output", "human_summary summary"],
)
def test_one_table_may_have_every_role(header):
    table = as_csv([[*header.split(), "article"], *([*pair, "a dog"] for pair in PAIRS)])
    result = score_summaries([saved("all.csv", table)], ["all.csv"], "all.csv")
    assert only_system(result)["recall"] == RIGHT_RECALL
    assert result["dumb_procedures"]["(copy the source)"]["length"] == 2


@pytest.mark.parametrize("header", ["large ours", "summary ours"])
def test_of_two_fields_the_user_must_name_one_and_a_copy_of_the_reference_is_not_scored(header):
    table = as_csv(
        [["id", *header.split()], *([n, f"{a.upper()} .", b] for n, (a, b) in enumerate(PAIRS))]
    )
    assert "\n  mine.csv:ours  the café" in error_of(summaries, REFERENCE, table, "r mine.csv")
    for field in "ours", "3":
        assert summaries(REFERENCE, table, f"r mine.csv:{field}")["recall"] == RIGHT_RECALL


def test_nor_is_a_copy_of_one_of_several_references():
    system = [{"summary": "it rained", "ours": "it poured"}]
    message = error_of(score_summaries, {"mine": system}, [[["rain fell", "it rained"]]])
    assert "has a copy of the reference" in message


def test_a_text_is_scored_against_the_best_of_its_own_references():
    result = score_summaries({"mine": ["a b", "c"]}, [[["x", "a b", "a y z"], ["c d e"]]])
    assert only_system(result)["f1"] == (1 + 1 / 2) / 2
    assert (result["size"]["reference_length"], result["settings"]["references"]) == (9 / 4, 3)


def test_empty_lines_may_pad_a_second_file_of_references():
    result = score_summaries({"mine": ["a", "b"]}, [["a b c", "b c d"], ["", "x"]])
    assert result["size"]["reference_length"] == 7 / 3


def test_sentences_without_spaces_are_not_taken_for_a_list_of_words():
    assert only_system(score_summaries({"mine": ["下雨了"]}, [[["下雨了", "天晴了"]]]))["f1"] == 1


@pytest.mark.parametrize(
    ("reference", "system", "names", "message"),
    [
        (SUMMARIES, REFERENCE, "r s", "r:2 has an empty reference"),
        ('"reference"\n"a b"\nNA\n', "a\nb\n", "r.csv s", "r.csv:3 has an empty reference"),
        (",summary\n0,a b\n", ",summary\n0,a\n", "r s", "r:1 or a later line is a header"),
        (REFERENCE, "a b\nc d\ne f\n\n", "r s", "s:4 and any lines after it are blank"),
        (
            f"Reference\n{REFERENCE}",
            f"Prediction\n{SUMMARIES}",
            "r s",
            "r:1 or a later line is a header",
        ),
        (REFERENCE, "1\ta\n2\tb\n3\tc\n4\td\n", "r s", "s:1 and all below it have numbers"),
        (REFERENCE, "['a', 'b']\n" * 4, "r s", "s:1 and all below it have numbers, lists"),
        (json_lines(["it", "is"], "so"), "it is\nso", "r.jsonl s", "r.jsonl:1 has a list of words"),
    ],
    ids=range(8),
)
def test_suspect_texts_are_rejected_unless_the_user_allows_them(reference, system, names, message):
    assert message in error_of(summaries, reference, system, names)
    assert summaries(reference, system, names, allow_mismatch=True)["length"] > 0


@pytest.mark.parametrize("record", [{"summary": None}, {"summary": ["a", "b"]}, {"error": "x"}])
def test_every_item_must_have_a_string(record):
    system = json_lines({"summary": "a"}, record)
    message = error_of(summaries, "a\nb\n", system, "r s.jsonl", allow_mismatch=True)
    assert message.startswith("s.jsonl:2 has no string in the field 'summary'")
