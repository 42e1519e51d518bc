"""JSON, JSON Lines, and a caller's own items."""

import json

import numpy as np
import pytest

from nlspec.scoring import score_labels

from ..helpers import json_lines
from .helpers import (
    GOLD,
    REFERENCE,
    RIGHT,
    RIGHT_RECALL,
    SUMMARIES,
    SYSTEM,
    error_of,
    only_system,
    saved,
    sentences_of,
    summaries,
)

TEXTS = SUMMARIES.splitlines()
RECORDS = [{"summary": text} for text in TEXTS]
FILES = {
    "strings.json": json.dumps(TEXTS),
    "records.json": json.dumps(RECORDS, indent=2),
    "lines.json": json_lines(*RECORDS),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "by-id.json": json.dumps(dict(zip("abcd", TEXTS, strict=True))),
    "records-by-id.json": json.dumps(dict(zip("abcd", RECORDS, strict=True))),
    "blank-lines.ndjson": json_lines(*RECORDS).replace("\n", "\n\n"),
    "an-extra-key.jsonl": json_lines(RECORDS[0] | {"error": "cut short"}, *RECORDS[1:]),
    "inner.jsonl:answer.text": json_lines(*({"n": 1, "answer": {"text": x}} for x in TEXTS)),
}


@pytest.mark.parametrize("name", FILES)
def test_records_of_texts(name):
    assert summaries(REFERENCE, FILES[name], f"reference {name}")["recall"] == RIGHT_RECALL


@pytest.mark.parametrize("container", [list, tuple, np.array])
def test_a_callers_sentences_may_be_any_sequences(container):
    system = container([container(record["tags"]) for record in sentences_of(SYSTEM)])
    assert only_system(score_labels(saved("gold", GOLD), {"mine": system})) == RIGHT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"a"\n"b"\n{"summary": "c', "mine.json:3 is not valid JSON"),
        ('[\n"a",\n"b"\n"c"]', "line 4"),
        ("[" * 100_000, "mine.json:1 is not valid JSON"),
        ('{"a": "x", "b": "y", "a": "z"}', "has the same key twice"),
        ("[]", "mine.json has no items"),
    ],
    ids=range(5),
)
def test_damaged_json_is_rejected(text, message):
    assert message in error_of(summaries, REFERENCE, text, "reference mine.json")
