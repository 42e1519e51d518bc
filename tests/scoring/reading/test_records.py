"""JSON, JSON Lines, and a caller's own items."""

import json

import numpy as np
import pytest

from ..helpers import (
    GOLD,
    RECALL,
    REFERENCE,
    RIGHT,
    SUMMARIES,
    SYSTEM,
    error_of,
    json_lines,
    mine,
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
DAMAGED = {
    "mine.json:3 is not valid JSON": '"a"\n"b"\n{"summary": "c',
    "line 4": '[\n"a",\n"b"\n"c"]',
    "mine.json:1 is not valid JSON": "[" * 100_000,
    "has the same key twice": '{"a": "x", "b": "y", "a": "z"}',
    "mine.json has no items": "[]",
    "mine.json:4 has no string in the field 'summary'": json_lines(*RECORDS[1:], {"error": "x"}),
    "mine.json:1 has no string": json_lines({"summary": ["a", "b"]}, *RECORDS[1:]),
}


@pytest.mark.parametrize("name", FILES)
def test_records_of_texts(name):
    assert summaries(REFERENCE, FILES[name], f"r {name}")["recall"] == RECALL


@pytest.mark.parametrize("container", [list, tuple, np.array])
def test_a_callers_sentences_may_be_any_sequences(container):
    system = container([container(record["tags"]) for record in sentences_of(SYSTEM)])
    assert mine(saved("gold", GOLD), system) == RIGHT


@pytest.mark.parametrize("message", DAMAGED)
def test_damaged_json_is_rejected(message):
    assert message in error_of(summaries, REFERENCE, DAMAGED[message], "r mine.json")
