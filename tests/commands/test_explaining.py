"""How `nlspec explain` reads a call. tests/check/test_calculation.py has what it shows."""

import json

import pytest

from nlspec.tool.commands.explaining import typed_request
from tests.helpers import nlspec


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        (
            "[!important, &more, *more, #1, a: b, | , - c]",
            ["!important", "&more", "*more", "#1", "a: b", "|", "- c"],
        ),
        (r'["\ud83d\udca7", 💧]', ["💧", "💧"]),
        ("""['a, b', "c]", it's, '', kind: d]""", ["a, b", "c]", "it's", "", "kind: d"]),
        ("[null, true, 1.0,two  words ]", ["null", "true", "1.0", "two  words"]),
        ("[]", []),
    ],
)
def test_a_list_keeps_every_label_as_it_was_typed(typed, labels):
    assert typed_request("spans", [f"labels={typed}"], None).arguments == {"labels": labels}


NOTE = {"kind": "cat", "phrases": ["purrs", "north"], "text": "purrs, north", "summary": "purrs"}


@pytest.mark.parametrize(
    "typed", ["[purrs, north]", "{kind: cat, phrases: [purrs, north]}", json.dumps(NOTE), str(NOTE)]
)
def test_a_note_is_its_phrases_or_is_written_in_full(typed):
    request = typed_request("gold_labels", ["fiction=pets", f"note={typed}"], None)
    assert request.arguments["note"] == NOTE


@pytest.mark.parametrize(("n", "status"), [(1, 0), (30_000, 2), (60_000, 2), (60_001, 0)])
def test_n_grams_that_would_fill_the_memory_are_refused(n, status):
    done = nlspec("explain", "overlap", f"candidate={'a ' * 60_000}", "reference=a", f"n={n}")
    assert (done.returncode, "Give a smaller n" in done.stderr) == (status, bool(status))
