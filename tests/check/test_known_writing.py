"""Writing known failures loses nothing, and records nothing that is incomplete."""

import re

import pytest

from tests.helpers import nlspec, save
from tests.sources import EMPTY_IS_UNMARKED, UNCLIPPED

from .test_known import CASE, GENERATED, record, status


def test_writing_again_keeps_every_comment_and_the_entries_that_were_not_run(tmp_path):
    known = tmp_path / "known.txt"
    text = re.sub(rf"(fails {CASE}.*)", r"# above\n\1  # beside", record(known))
    text = text.replace('[[1, 1, "}{"]]\n', '[[1, 1, "}{"]]  # on an example\n', 1)
    save(known, f"{text}missing overlap  # later\n")
    again = record(known, only=CASE)
    assert all(x in again for x in ("# above\nfails", "# beside", "# on an", "overlap  # later"))
    assert status(known) == 0 and record(known, only=CASE) == again
    assert "# beside" in record(known, "from nlref import spans")
    assert not list(tmp_path.glob("*.bak*"))


def test_recording_with_other_flags_drops_stale_entries_and_keeps_a_backup(tmp_path):
    before, after = record(tmp_path / "k.txt"), record(tmp_path / "k.txt", quick=True)
    assert GENERATED in before and GENERATED not in after
    assert (tmp_path / "k.txt.bak").read_text("utf-8") == before


def test_a_hash_sign_in_an_example_is_not_a_comment(tmp_path):
    source = "def spans(labels):\n    return [[0, 0, '#']]"
    assert record(tmp_path / "k.txt", source, CASE) == record(tmp_path / "k.txt", source, CASE)


@pytest.mark.slow
def test_a_hang_cannot_be_recorded(tmp_path):
    save(tmp_path / "lib.py", "def spans(labels):\n    while True: pass")
    flags = f"--only={CASE}", "--timeout=0.3", "--write-known=k.txt"
    done = nlspec("check", "lib.py", *flags, cwd=tmp_path)
    assert (done.returncode, "spans hangs or keeps crashing" in done.stderr) == (2, True)
    assert not (tmp_path / "k.txt").exists()


@pytest.mark.parametrize("flags", [[], pytest.param(["-n2"], marks=pytest.mark.slow)], ids=str)
def test_pytest_writes_the_file_beside_the_test_with_the_tests_own_options(repo, flags):
    repo.save("tests/mine.py", EMPTY_IS_UNMARKED)
    options = f"only='{CASE},NL60.every-n/repeated-bigram', quick=True, known='known.txt'"
    arguments = f"types.SimpleNamespace(spans=mine.spans), {options}"
    repo.write_spec(arguments, "import mine, types", "tests/test_it.py")
    done = repo.pytest()
    assert done.returncode == 2 and "--nlspec-write-known" in done.text
    assert repo.pytest("--nlspec-write-known", *flags).returncode == 0
    text = (repo.path / "tests/known.txt").read_text()
    assert "\nmissing overlap\n" in text and f"\nfails {CASE}  1 wrong of 1 call" in text
    done = repo.pytest()
    assert (done.returncode, set(done.outcomes.values())) == (0, {"xfailed"})


def test_pytest_keeps_the_entries_of_deselected_tests(repo):
    repo.save("mine.py", EMPTY_IS_UNMARKED)
    path = repo.save("known.txt", "fails NL67.span-form/empty-row\nmissing overlap  # later\n")
    arguments = f"mine, only='NL60.every-n,NL67.span-form/empty-row,{CASE}', known='known.txt'"
    repo.spec(arguments, "-m", "nlspec_spans", "--nlspec-write-known")
    text = path.read_text()
    assert "missing overlap  # later" in text and CASE in text and "empty-row" not in text


@pytest.mark.parametrize(("only", "wanted"), [("NL60.every-n", 0), (CASE, 1)])
def test_two_tests_share_a_file_unless_their_results_conflict(repo, only, wanted):
    repo.save("mine.py", EMPTY_IS_UNMARKED)
    repo.save("other.py", f"{UNCLIPPED}\n    from nlref import spans")
    for name, chosen in ("mine", "NL67.whole-labels"), ("other", only):
        arguments = f"{name}, only={chosen!r}, quick=True, known='known.txt'"
        repo.write_spec(arguments, f"import {name}", f"test_{name}.py")
    done = repo.pytest("--nlspec-write-known")
    assert (done.returncode, "a file of its own" in done.text) == (wanted, bool(wanted))
    assert (repo.pytest().returncode == 0) == (repo.path / "known.txt").exists() == (wanted == 0)


@pytest.mark.parametrize(
    ("source", "known", "said"),
    [
        ("import absent", "", "was not written, because mine.py cannot be checked"),
        ("import os\ndef spans(labels):\n    os._exit(1)", "", "keeps crashing"),
        (EMPTY_IS_UNMARKED, "my shopping list", "line 1"),
    ],
    ids=["unloadable", "crashing", "another file"],
)
def test_a_file_that_would_be_wrong_is_left_alone(repo, monkeypatch, source, known, said):
    monkeypatch.setattr("nlspec.tool.check.sender.MOST_CRASHES", 2)
    repo.save("mine.py", source)
    path = repo.save("known.txt", known)
    arguments = "'mine.py', only='NL67.maximal-run/near-twins', known='known.txt'"
    done = repo.spec(arguments, "--nlspec-write-known", imports="")
    assert (done.returncode > 0, said in done.text, path.read_text()) == (True, True, known)


def test_the_flag_says_so_if_no_decorator_names_a_file(repo):
    done = repo.spec(f"nlref, only={CASE!r}", "--nlspec-write-known", imports="import nlref")
    assert "--nlspec-write-known has no file to write" in done.text
