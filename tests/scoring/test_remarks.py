"""Remarks describe the texts, which are scored as they are given."""

import pytest

from nlspec.tool.scoring.data import SummaryData
from nlspec.tool.scoring.remarks import remarks


def remarks_on(text, references=("it rained",)):
    return list(remarks(SummaryData([list(references)], {"mine": [text]}, None, [])))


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
def test_markers_get_one_remark_that_names_them(text, marker):
    [remark] = remarks_on(text)
    assert f"in mine: {marker}." in remark


def test_ordinary_signs_are_not_markers():
    assert remarks_on("a < b > c [1] #tag ## Title me@example.org R&D Ġunju snake_case") == []


def test_several_references_and_empty_texts_are_mentioned():
    assert remarks_on(" ", ["it rained", "it poured"]) == [
        "A text has up to 2 references, and is scored against the best of them.",
        "mine has 1 empty text. An empty text scores 0.",
    ]
