"""Text reads alike however it was saved."""

import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import decode, encoding_of
from tests.helpers import check, handed, nlspec, save
from tests.lessons import SMALL

from .test_fictions import TURKISH

TEXT = "olağan İş kırık\n"


@pytest.mark.parametrize("text", ["é\n", "“x”\n", "€5 ±2 °C ©\n", "naïve\tO\n", "\x1b[31m a\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_short_unicode_is_never_taken_for_anything_else(text, encoding):
    assert decode(text.encode(encoding), Path("a"), "cp1254") == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("# coding: cp1254\nBaşkan")
@example("a form feed\fb")
@example("plain words " * 50 + "\x1b[31m")
def test_any_utf_8_reads_as_it_is_whichever_encoding_is_named(text):
    for named in (None, "cp1254"):
        assert decode(text.encode(), Path("a"), named) == text


@pytest.mark.parametrize("text", ["é\n", "cafés\n", "“x”\n", "½ × ¼\n"])
def test_windows_1252_is_read_only_if_it_is_named(text):
    data = f"first\n{text}".encode("cp1252")
    assert decode(data, Path("a"), "cp1252") == f"first\n{text}"
    with pytest.raises(UserError, match=r"a:2 is not text in utf-8.*--encoding cp1252"):
        decode(data, Path("a"))


def test_each_tweet_of_wnut_reads_as_utf_8():
    data = (handed("NLSPEC_REAL") / "wnut17/emerging.test.annotated").read_bytes()
    tweets = [tweet for tweet in data.split(b"\n\n") if not tweet.isascii()]
    assert {encoding_of(tweet, None) for tweet in tweets} == {"utf-8"}


@pytest.mark.parametrize(
    ("encoding", "message"), [("klingon", "no encoding 'klingon'"), ("ascii", "not text in ascii")]
)
def test_an_encoding_that_will_not_do_is_rejected(encoding, message):
    with pytest.raises(UserError, match=message):
        decode(TEXT.encode("cp1254"), Path("a"), encoding)


def test_turkish_in_windows_1254_matches_itself_in_utf_8(tmp_path):
    (tmp_path / "mine").write_text(TEXT, "cp1254")
    save(tmp_path / "reference", TEXT)
    command = "score", "summaries", "mine", "--reference=reference", "--format=json"
    assert "--encoding cp1254" in nlspec(*command, cwd=tmp_path).stderr
    done = nlspec(*command, "--encoding=cp1254", cwd=tmp_path)
    assert (json.loads(done.stdout)["systems"]["mine"]["f1"], done.stderr) == (1, "")


@pytest.mark.parametrize("command", [["trace", "25", "--fiction"], ["diff"]])
def test_a_fiction_is_read_in_the_encoding_that_is_named(tmp_path, command):
    (tmp_path / "f.toml").write_text(TURKISH, "cp1254")
    assert "--encoding cp1254" in nlspec(*command, tmp_path / "f.toml").stderr
    done = nlspec(*command, tmp_path / "f.toml", "--encoding=cp1254", *SMALL)
    assert "olağan İş" in done.stdout


def test_a_lesson_and_known_failures_are_read_in_the_encoding_that_is_named(tmp_path):
    lesson = "Şu: the copy has 0.6326 on precision.\n\ndef tokenize(m):\n    return ['ğ']\n"
    (tmp_path / "a.txt").write_text(lesson, "cp1254")
    (tmp_path / "known").write_text("# Şimdilik", "cp1254")
    flags = "--as-lesson", "--only=NL59.commas/after-a-word", "--encoding=cp1254"
    done = check(tmp_path, "a.txt", *flags[:-1])
    assert done.returncode == 2 and "a.txt:1 is not text in utf-8" in done.stderr
    done = check(tmp_path, "a.txt", *flags, "--known=known")
    assert done.report["findings"][0]["actual"] == ["ğ"]
