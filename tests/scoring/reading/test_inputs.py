"""A file reads as the clean one does, however it was saved."""

import json
from pathlib import Path

import pytest

from nlspec.scoring import DataWarning, score_labels
from nlspec.tool.scoring.reading.inputs import LARGEST_DATA

from ..helpers import as_csv, json_lines
from .helpers import (
    GOLD,
    REFERENCE,
    RIGHT,
    RIGHT_RECALL,
    SUMMARIES,
    SYSTEM,
    error_of,
    labels,
    saved,
    sentences_of,
    summaries,
)

SAVED = {
    "a byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "separate accents": lambda text: text.replace("é", "e\u0301"),
    "no last line end": lambda text: text.rstrip("\n"),
    "blank lines at the end": lambda text: text + "\n\n",
}
TAG_FILES = {
    "mine.conll": SYSTEM,
    "mine.CSV": "token,tag\n" + SYSTEM.replace("\t", ","),
    "mine.jsonl": json_lines(*sentences_of(SYSTEM)),
    "mine.json": json.dumps(sentences_of(SYSTEM), indent=1, ensure_ascii=False),
}
TEXT_FILES = {
    "mine.txt": SUMMARIES,
    "mine.csv": as_csv([["", "summary"], *enumerate(SUMMARIES.splitlines())], lineterminator="\n"),
    "mine.jsonl": json_lines(*SUMMARIES.splitlines()),
}


@pytest.mark.parametrize("how", SAVED)
def test_every_format_reads_the_same_however_it_was_saved(how):
    for name, text in TAG_FILES.items():
        assert labels(GOLD, SAVED[how](text), f"gold {name}") == RIGHT
    for name, text in TEXT_FILES.items():
        assert summaries(REFERENCE, SAVED[how](text), f"reference {name}")["recall"] == RIGHT_RECALL


@pytest.mark.parametrize("separator", ["\r", "\u2028", "\x0c", "\x85"])
def test_only_a_line_feed_ends_a_text(separator):
    system = SUMMARIES.replace("the café", f"the{separator}café")
    assert summaries(REFERENCE, system)["recall"] == RIGHT_RECALL


def test_a_legacy_encoding_must_be_named_and_does_not_garble_the_unicode_beside_it():
    text = "Işık çiçeği doğdu\n"
    assert "mine:1 is not text in utf-8" in error_of(summaries, text, text.encode("cp1254"))
    assert summaries(text, text.encode("cp1254"), encoding="cp1254")["f1"] == 1


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("", "mine is empty"),
        (" \n\n", "mine is empty"),
        ("PK\3\4\0\0", "mine is not text"),
        (json_lines(*[{"summary": "a b"}] * 4), "mine:1 looks like JSON. Give the file the suffix"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_rejected(system, message):
    assert message in error_of(summaries, REFERENCE, system)


def test_a_file_beyond_the_limit_is_rejected_before_any_is_read():
    with Path("huge").open("wb") as file:
        file.truncate(LARGEST_DATA + 1)
    message = error_of(score_labels, saved("gold", ""), ["huge"])
    assert "huge is larger than the limit of 512 MiB" in message


def test_suspect_data_is_scored_only_if_the_user_allows_it_and_then_with_a_warning():
    respelt = SYSTEM.replace("now", "NOW")
    assert error_of(labels, GOLD, respelt).endswith("To score it as it is, add --allow-mismatch.")
    with pytest.warns(DataWarning, match="mine:7 has the token 'NOW', but gold has 'now'"):
        assert labels(GOLD, respelt, allow_mismatch=True) == RIGHT
