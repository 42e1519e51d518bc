"""The reference rejects values that it would misread, and accepts anything that is like a list."""

import numpy as np
import pytest

import nlref as impl
from nlspec.tool.core.notation import pets

NOTE = {"kind": "cat", "phrases": ["purrs"], "text": "purrs", "summary": "purrs"}
FLAT_NOTE = NOTE | {"phrases": "ab"}
ROWS, STRINGS, NOTES = "list of strings for each note", "list of strings, as", "whole notes"
MISREADINGS = {
    "one row for rows": (ROWS, lambda: impl.token_accuracy(["PER", "LOC"], ["PER", "LOG"])),
    "one row for the prediction": (ROWS, lambda: impl.entity_scores([["a"]], ["a"])),
    "a string among the rows": (ROWS, lambda: impl.entity_scores([["a"], "b"], [["a"], ["b"]])),
    "a dictionary for rows": (ROWS, lambda: impl.token_accuracy({"n": ["x"]}, {"n": ["z"]})),
    "rows of rows": (STRINGS, lambda: impl.token_accuracy([[["a", "b"]]], [[["a", "c"]]])),
    "texts for tokens": (ROWS, lambda: impl.marked_recall(["a"], [["x"]], [["x"]])),
    "a string for a row": (STRINGS, lambda: impl.document_kind("illicit use", "x")),
    "bytes for a row": (STRINGS, lambda: impl.spans(b"ab")),
    "rows for a row": (STRINGS, lambda: impl.spans([["a"]])),
    "rows for kinds": (STRINGS, lambda: impl.document_accuracy([["a"]], [["a"]], "a")),
    "kinds for rows": (ROWS, lambda: impl.document_accuracy(["a"], ["a"], "a")),
    "tokens for a text": ("one string", lambda: impl.overlap(["a"], "a", 1)),
    "tokens for a candidate": ("one string", lambda: impl.content_ok(pets(), ["purrs"], "cat")),
    "a string for candidates": (STRINGS, lambda: impl.score_summaries(pets(), "a", [NOTE])),
    "texts for scored notes": (NOTES, lambda: impl.score_summaries(pets(), ["a"], ["a"])),
    "a string for phrases": (STRINGS, lambda: impl.gold_labels(pets(), FLAT_NOTE)),
    "whole notes for blind": (ROWS, lambda: impl.summarize(pets(), "copy", [NOTE], [NOTE])),
    "blind notes for whole": (NOTES, lambda: impl.summarize(pets(), "copy", [["a"]], [["a"]])),
    "a string in train": (NOTES, lambda: impl.summarize(pets(), "selector", [FLAT_NOTE], [])),
    "a generator for notes": (ROWS, lambda: impl.summarize(pets(), "copy", [NOTE], iter([["a"]]))),
    "a generator for train": (NOTES, lambda: impl.label_tokens(pets(), "A", iter([NOTE]), [])),
    "a generator for a baseline": (NOTES, lambda: impl.baselines(pets(), iter([NOTE]), [NOTE])),
    "a generator for held_out": (NOTES, lambda: impl.baselines(pets(), [NOTE], iter([NOTE]))),
}


@pytest.mark.parametrize("name", MISREADINGS)
def test_a_value_of_the_wrong_shape_is_rejected_with_an_example_of_the_right_one(name):
    """The checks never send such values, but a reader may pass them to the reference."""
    wanted, call = MISREADINGS[name]
    with pytest.raises(ValueError, match=wanted):
        call()


def test_tuples_and_arrays_are_read_as_lists():
    assert impl.token_accuracy((("a", "b"),), np.array([["a", "c"]])) == 0.5
    assert impl.token_accuracy(np.array([[1, 2]]), [np.array([1, 3])]) == 0.5
    assert impl.document_accuracy(np.array(["a"]), (("a",),), "b") == 1
    assert impl.spans(iter(["a", "a"])) == [[0, 1, "a"]]
    assert impl.summarize(pets(), "copy", (NOTE,), (("a", "b"),)) == ["a, b"]
    assert impl.summarize(pets(), "copy", [{"kind": "cat"}], [["a"]]) == ["a"]
