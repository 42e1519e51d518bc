"""Reading fictions as people type and save them."""

import unicodedata

import pytest

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import read_fiction
from nlspec.tool.core.folders import PUBLISHED
from tests.helpers import ROOT, edited, fiction_with, nlspec, save
from tests.lessons import SMALL

C_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
TURKISH = edited(PUBLISHED.read_text("utf-8"), ("ordinary", "olağan İş"), ("kirik", "kırık"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_line_ends_and_decomposed_letters_change_nothing(tmp_path, encoding, newline):
    path = tmp_path / "saved.toml"
    path.write_text(unicodedata.normalize("NFD", TURKISH), encoding, newline=newline)
    assert read_fiction(path) == read_fiction(save(tmp_path / "clean.toml", TURKISH))


def test_an_escaped_accent_is_composed_like_a_typed_one(tmp_path):
    path = fiction_with(tmp_path / "f.toml", ('name = "ordinary"', r'name = "cafe\u0301"'))
    fiction = read_fiction(path, changes=[r'report_word="e\u0301"'])
    assert (fiction.kinds[0].name, fiction.report_word) == ("café", "é")


def test_a_fiction_of_the_first_release_still_opens():
    assert read_fiction(ROOT / "tests/samples/fiction-1.0.0.toml").kinds[0].name == "only"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "has no settings"),
        (b"seed = 1\nshare = 0,46\n", r"line 2.*\n  share = 0,46\nIn TOML, .* no comma"),
        (b"a = " + b"[" * 10**5, "is not valid TOML"),
        (b"#" * (2**20 + 1), "1 MiB"),
        (TURKISH.encode("cp1254"), "--encoding"),
    ],
    ids=["empty", "syntax", "deep", "large", "legacy"],
)
def test_a_file_that_cannot_be_parsed(tmp_path, data, message):
    (tmp_path / "f.toml").write_bytes(data)
    with pytest.raises(UserError, match=message):
        read_fiction(tmp_path / "f.toml")


@pytest.mark.parametrize(
    ("env", "shown"), [(C_LOCALE, "olağan İş"), ({"PYTHONIOENCODING": "ascii"}, r"ola\u011fan")]
)
def test_turkish_letters_are_printed_in_any_locale(tmp_path, env, shown):
    done = nlspec("tables", "--fiction", save(tmp_path / "f.toml", TURKISH), *SMALL, **env)
    assert (done.returncode, shown in done.stdout) == (0, True)


def test_set_is_the_same_as_an_edit_of_the_file(tmp_path):
    edits = ("0.75", "0.79"), ('"ordinary"', '"2026"'), ("size = 1100", "size = 9")
    changes = "thresholds.phrase=0.79", "kinds[0].name=2026", "train_size=9"
    from_file = read_fiction(fiction_with(tmp_path / "f.toml", *edits))
    assert read_fiction(PUBLISHED, changes=changes) == from_file


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--set=thresholds.phrse=0.7", "Did you mean phrase?"),
        ("--set=kinds.4.share=1", "has no setting kinds.4.share"),
        ("--set=seed.x=1", "has no setting seed.x"),
        ("--set=report_word[0]=x", "has no setting report_word[0]"),
        ("--set=seed", "Write KEY=VALUE"),
        ("--set=thresholds.phrase=0,7", "with --set thresholds.phrase=0,7 is not a valid fiction"),
        ("--seed=-1", "with --seed -1 is not a valid fiction"),
    ],
)
def test_a_bad_override_is_rejected(flag, message):
    done = nlspec("tables", flag)
    assert (done.returncode, message in done.stderr) == (2, True), done.text
