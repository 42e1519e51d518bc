"""Reading a call that a user typed."""

import json

import pytest

from nlspec.tool.explain.typed_calls import typed_request

NOTE = {"kind": "cat", "phrases": ["purrs", "north"], "text": "purrs, north", "summary": "purrs"}


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("[!a, &b, *c, #1, a: b, | , - c]", ["!a", "&b", "*c", "#1", "a: b", "|", "- c"]),
        (r'["\ud83d\udca7", 💧]', ["💧", "💧"]),
        ("""['a, b', "c]", it's, '', kind: d]""", ["a, b", "c]", "it's", "", "kind: d"]),
        ("[null, true, 1.0,two  words ]", ["null", "true", "1.0", "two  words"]),
        ("[]", []),
    ],
)
def test_a_list_keeps_every_label_as_it_was_typed(typed, labels):
    assert typed_request("spans", [f"labels={typed}"], None).arguments == {"labels": labels}


@pytest.mark.parametrize(
    "typed", ["[purrs, north]", "{kind: cat, phrases: [purrs, north]}", json.dumps(NOTE), str(NOTE)]
)
def test_a_note_is_its_phrases_or_is_written_in_full(typed):
    request = typed_request("gold_labels", ["fiction=pets", f"note={typed}"], None)
    assert request.arguments["note"] == NOTE
