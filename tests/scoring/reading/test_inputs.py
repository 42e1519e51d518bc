"""A file reads as the clean one does, however it was saved."""

import json

import pytest

from ..helpers import (
    GOLD,
    RECALL,
    REFERENCE,
    RIGHT,
    SUMMARIES,
    SYSTEM,
    as_csv,
    error_of,
    json_lines,
    labels,
    mine,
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
        assert summaries(REFERENCE, SAVED[how](text), f"r {name}")["recall"] == RECALL


@pytest.mark.parametrize("separator", ["\r", "\u2028", "\x0c", "\x85"])
def test_only_a_line_feed_ends_a_text(separator):
    system = SUMMARIES.replace("the café", f"the{separator}café")
    assert summaries(REFERENCE, system)["recall"] == RECALL


def test_a_legacy_encoding_must_be_named_and_does_not_garble_the_unicode_beside_it():
    text = "Işık çiçeği doğdu\n"
    assert "mine:1 is not text in utf-8" in error_of(summaries, text, text.encode("cp1254"))
    assert summaries(text, text.encode("cp1254"), encoding="cp1254")["f1"] == 1


def test_a_file_that_is_not_what_its_name_says_is_rejected():
    assert "mine is empty" in error_of(summaries, REFERENCE, " \n\n")
    assert "mine is not text" in error_of(summaries, REFERENCE, "PK\3\4\0\0")
    assert "mine:1 looks like JSON" in error_of(summaries, REFERENCE, '{"summary": "a b"}\n' * 4)


def test_a_file_beyond_the_limit_is_rejected_before_any_is_read(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**29 + 1)
    assert "huge is larger than the limit of 512 MiB" in error_of(mine, saved("gold", ""), "huge")
