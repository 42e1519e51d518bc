"""Fictions as people type and save them."""

import unicodedata

import pytest

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fiction_problems import warnings_about
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED, shipped_fictions
from tests.helpers import (
    ROOT,
    edited,
    fiction_with,
    nlspec,
    save,
)

TURKISH = edited(PUBLISHED.read_text("utf-8"), ("ordinary", "olağan İş"), ("kirik", "kırık"))


def message_of(path, seed=None):
    with pytest.raises(UserError) as caught:
        read_fiction(path, seed)
    return str(caught.value)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_was_saved_it_reads_the_same(tmp_path, encoding, newline):
    (tmp_path / "saved.toml").write_text(TURKISH, encoding, newline=newline)
    assert read_fiction(tmp_path / "saved.toml") == read_fiction(
        save(tmp_path / "clean.toml", TURKISH)
    )


def test_accents_saved_apart_from_their_letters_are_joined(tmp_path):
    path = save(tmp_path / "f.toml", unicodedata.normalize("NFD", TURKISH))
    assert "olağan İş" in read_fiction(path).kind_named


def test_a_legacy_encoding_is_rejected_with_the_fix(tmp_path):
    (tmp_path / "f.toml").write_text(TURKISH, "cp1254")
    assert "name its encoding, as in --encoding" in message_of(tmp_path / "f.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("train_size", "train_sise", "train_sise: is not a known key; did you mean train_size?"),
        (
            "share = 0.22",
            "shares = 0.22",
            "kinds[1].shares: is not a known key; did you mean share?",
        ),
        ("[chances]", "[chance]", "did you mean chances?"),
        ("token = 0.40", "token = 0.40\ncolour = 1", "the keys here are selector, phrase, token"),
        ("seed = 20260218\n", "", "seed: is missing"),
        ("seed = 20260218", "seed = 4294967296", "seed: is too large"),
        ("seed = 20260218", "seed = -1", "seed: must be at least 0"),
        ("seed = 20260218", "seed = true", "seed: must be a whole number"),
        ("train_size = 1100", "train_size = 1.100", "train_size: must be a whole number"),
        ("train_size = 1100", "train_size = 1,100", "no thousands separator"),
        ("train_size = 1100", "train_size = 999501", "at most 1,000,000 notes"),
        ("share = 0.46", "share = 0.5", "sum to 1, not to 1.04"),
        ("share = 0.46", "share = nan", "kinds[0].share: must be a number"),
        ("share = 0.46", "share = 1" + "0" * 400, "kinds[0].share: must be a number"),
        ("share = 0.46", "share = 0,46", "decimal comma"),
        ("share = 0.46", 'share = "0,46"', "decimal comma"),
        ("share = 0.46", "share = 46%", "percentage"),
        ("share = 0.", "share = ", "divide percentages by 100"),
        ("noise = 0.62", "noise = 62", "chances.noise: must be from 0 to 1; divide percentages"),
        (
            '"kapak kirli"',
            '"kapak temiz"',
            "noise[1]: repeats 'kapak temiz' from kinds[0].phrases[8]",
        ),
        ('"kapak kirli"', '"kapak, kirli"', "noise[1]: must have a word and no comma"),
        pytest.param(
            "kapak kirli", "a" * 70_000, "noise[1]: is too long for 1,600 notes", id="long"
        ),
        ('"kapak kirli"', "7", "noise[1]: must be text in quotes"),
        ('"unreachable"', '"none"', "kinds[1].name: must not be empty or 'none'"),
        ('"unreachable"', "“unreachable”", "curly quotes"),
        ('"unreachable"', "unreachable", "Put text in quotes"),
    ],
)
def test_a_fault_is_reported_once_with_its_key(tmp_path, old, new, message):
    found = message_of(fiction_with(tmp_path / "f.toml", (old, new)))
    assert message in found
    assert "not valid TOML" in found or len(found.splitlines()) == 2


def test_faults_of_form_and_of_value_are_reported_together(tmp_path):
    edits = [("filler =", "filer ="), ("0.75", '"high"'), ("0.13", "0.2"), ('"ordinary"', '"none"')]
    lines = message_of(fiction_with(tmp_path / "f.toml", *edits)).splitlines()[1:]
    assert [line.split(":")[0].strip() for line in lines] == [
        "filer",
        "thresholds.phrase",
        "kinds",
        "kinds[0].name",
    ]


def test_a_key_below_a_table_heading_is_sent_back_up(tmp_path):
    path = fiction_with(
        tmp_path / "f.toml", ("seed = 20260218\n", ""), ("token = 0.40", "token = 0.40\nseed = 1")
    )
    assert message_of(path).endswith(
        "\n  thresholds.seed: is not a known key; move it above the first [table] heading"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no settings"),
        ("kinds = 3", "kinds: must be a list"),
        ("kinds = [1]\nchances = []", "kinds[0]: must be a table"),
        ("a = " + "[" * 10**5, "nested too deeply"),
        ("#" * (2**20 + 1), "limit of 1 MiB"),
    ],
    ids=["empty", "number", "list", "deep", "large"],
)
def test_a_file_that_is_no_fiction(tmp_path, text, message):
    assert message in message_of(save(tmp_path / "f.toml", text))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"kapak kirli"', '"sayac durmus gibi"', "noise[1]: 'sayac durmus gibi' contains a phrase"),
        ('"kapak temiz"', '"adres eksik degil"', "canonical of 'unreachable'"),
        (', "saat", "girildi"', "", "stops short with 6"),
        ('"kapak kirli"', '"kapak kirli "', "stray space"),
        pytest.param(
            '"kapak kirli"', ", ".join(f'"n{i}"' for i in range(2000)), "not searched", id="many"
        ),
        ('"kapak kirli"', '"Kapak Temiz"', "but for case or spacing"),
    ],
)
def test_what_is_probably_unintended_gets_a_warning(tmp_path, old, new, message):
    done = nlspec("claims", "--fiction", fiction_with(tmp_path / "f.toml", (old, new)))
    assert (done.returncode, message in done.stderr) == (0, True), done.stderr


def test_the_starter_and_the_shipped_fictions_get_no_warning(tmp_path):
    nlspec("init", "fiction", cwd=tmp_path)
    assert [
        d
        for path in [tmp_path / "fiction.toml", *shipped_fictions()]
        for d in warnings_about(read_fiction(path))
    ] == []


def test_a_fiction_of_the_first_release_still_opens():
    assert read_fiction(ROOT / "tests/samples/fiction-1.0.0.toml").kinds[0].name == "only"


@pytest.mark.parametrize(
    ("env", "shown"),
    [
        ({"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, "olağan İş"),
        ({"PYTHONIOENCODING": "ascii"}, r"ola\u011fan"),
    ],
)
def test_turkish_letters_whatever_the_encoding(tmp_path, env, shown):
    done = nlspec("tables", "--fiction", save(tmp_path / "f.toml", TURKISH), **env)
    assert (done.returncode, shown in done.stdout) == (0, True)


@pytest.mark.parametrize("command", [["tables"], ["claims"], ["trace", "3"]], ids=lambda c: c[0])
def test_set_is_the_same_as_an_edit_of_the_file(tmp_path, command):
    edits = [("0.75", "0.79"), ('"ordinary"', '"2026"'), ("size = 1100", "size = 9")]
    changes = ["--set", "thresholds.phrase=0.79", "--set=kinds[0].name=2026", "--set=train_size=9"]
    from_file = nlspec(*command, "--fiction", fiction_with(tmp_path / "f.toml", *edits))
    assert (from_file.returncode, nlspec(*command, *changes).stdout) == (0, from_file.stdout)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("thresholds.phrse=0.7", "Did you mean phrase?"),
        ("kinds.4.share=1", "entries 0 to 3"),
        ("seed.x=1", "single value"),
        ("seed", "takes KEY=VALUE"),
        ("thresholds.phrase=0,7", "with --set thresholds.phrase=0,7 is not a valid fiction"),
        ("chances.noise=62", "divide percentages"),
    ],
)
def test_a_bad_set_is_refused(change, said):
    done = nlspec("tables", "--set", change)
    assert (done.returncode, said in done.stderr) == (2, True), done.text


def test_order_matters_takes_its_phrase_from_the_fiction():
    done = nlspec(
        "claims", "--set=kinds[3].phrases[0]=a b c", "--set=train_size=9", "--format=json"
    )
    assert "'a b c' has 100% of the words of 'c b a'" in done.stdout


def test_an_escaped_accent_is_composed_like_a_typed_one(tmp_path):
    path = fiction_with(tmp_path / "f.toml", ('name = "ordinary"', r'name = "cafe\u0301"'))
    fiction = read_fiction(path, changes=[r'report_word="e\u0301"'])
    assert (fiction.kinds[0].name, fiction.report_word) == ("café", "é")


@pytest.mark.parametrize("name", ["ordinary ", "none ", " ", "None"])
def test_an_untidy_name_of_a_kind_gets_a_warning(name):
    small = "--set=train_size=5", "--set=held_out_size=5"
    done = nlspec("trace", "0", *small, f'--set=kinds[1].name="{name}"')
    assert f"kinds[1].name: {name!r}" in done.stderr
