"""A known failure excuses only itself."""

import re
import shutil

import pytest

from nlspec.tool.check.known import FORMAT
from tests.helpers import check, edited, handed, nlspec, save
from tests.sources import HASH_ORDER

# It takes the empty label as unmarked, which fails one worked case and one generated check.
SOURCE = """\
import nlref
def spans(labels):
    return nlref.spans([label or "none" for label in labels])
"""
CASE = "NL67.whole-labels/labels-that-look-unmarked"
GENERATED = "NL67.maximal-run/special-spellings"
LAW = "NL67.maximal-run/spans-rebuild-their-row"
FEW = f"--only={CASE},{GENERATED},NL67.maximal-run/many-items"


def record(folder, source=SOURCE, *flags):
    save(folder / "lib.py", source)
    done = nlspec("check", "lib.py", *(flags or [FEW]), "--write-known=known.txt", cwd=folder)
    assert "Recorded the failing and missing checks" in done.stdout, done.text
    return (folder / "known.txt").read_text("utf-8")


def against_known(folder, source=SOURCE, *flags):
    save(folder / "lib.py", source)
    return check(folder, "lib.py", *(flags or [FEW]), "--known=known.txt")


def test_an_entry_shows_a_reviewer_one_short_call_and_one_checksum(tmp_path):
    text = record(tmp_path)
    assert f"format {FORMAT}\n" in text
    assert re.search(
        rf"^fails {GENERATED}  4 wrong of 775 calls, checksum \w{{8}}\n"
        r'    call      spans\(labels=\["", "}{"\]\)\n'
        r'    expected  \[\[0, 0, ""\], \[1, 1, "}{"\]\]\n'
        r'    actual    \[\[1, 1, "}{"\]\]\n',
        text,
        re.MULTILINE,
    )
    assert len(text.splitlines()) == 3 + 2 * 4


def test_a_run_with_only_known_failures_is_headlined_as_passing_and_skips_nothing(tmp_path):
    record(tmp_path, SOURCE, "--only=spans")
    done = against_known(tmp_path, SOURCE, "--only=spans")
    assert (done.returncode, done.stdout.split(":")[0]) == (0, "passes with known failures")
    assert set(done.report["checks"].values()) == {"pass", "fail"}
    assert (done.report["known"], done.report["findings"]) == ({"departures": []}, [])


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("labels])", "labels])[:20]"), "many-items fails, which is not listed"),
        (('label or "none"', 'label or "?"'), f"{CASE} has changed"),
        (('label or "none"', "label"), f"{CASE} now passes"),
        (('label or "none"', "label or 1 / 0"), f"{CASE} has changed"),
        (("def spans", "def other"), "implements none"),
    ],
    ids=["a new bug", "another answer", "fixed", "an error", "gone"],
)
def test_any_other_result_fails_the_run(tmp_path, edit, said):
    record(tmp_path)
    done = against_known(tmp_path, edited(SOURCE, edit))
    assert (done.returncode > 0, said in done.text) == (True, True), done.text


def test_a_run_that_fails_only_for_a_stale_entry_is_not_headlined_as_conforming(tmp_path):
    record(tmp_path)
    done = against_known(tmp_path, "from nlref import spans")
    assert (done.returncode, done.stdout.split(":")[0]) == (1, "differs from its known failures")


def test_the_finding_shows_the_new_failure_and_does_not_shrink_it_into_the_known_one(tmp_path):
    record(tmp_path)
    [finding] = against_known(tmp_path, edited(SOURCE, ("labels])", "labels])[:20]"))).report[
        "findings"
    ]
    assert len(finding["expected"]) > 20 and "" not in finding["params"]["labels"]
    assert "--known=known.txt" in finding["repeat"]


@pytest.mark.parametrize(
    ("other", "status"), [("1 // 0", 0), ("absent", 1), ("int('x')", 1)], ids=str
)
def test_the_type_of_a_known_exception_counts_and_its_wording_does_not(tmp_path, other, status):
    record(tmp_path, SOURCE.replace('"none"', "1 / 0"))
    assert against_known(tmp_path, "\n" + SOURCE.replace('"none"', other)).returncode == status


def test_the_last_digits_of_a_wrong_number_do_not_count(tmp_path):
    source = "def balanced(p, r):\n    return (p + r) / 2 + {}"
    record(tmp_path, source.format(0), "--only=balanced", "--quick")
    for change, status in ((1e-15, 0), (1e-4, 1)):
        done = against_known(tmp_path, source.format(change), "--only=balanced", "--quick")
        assert done.returncode == status


@pytest.mark.parametrize(
    "flag", ["--quick", "--deep", "--seed=1", "--strict", "--tolerance=1e-06"], ids=str
)
def test_other_flags_than_those_recorded_are_an_error_that_says_what_to_run(tmp_path, flag):
    only = f"--only={CASE}"
    record(tmp_path, SOURCE, only, flag)
    done = against_known(tmp_path, SOURCE, only)
    assert (done.returncode, f"Run with {flag}" in done.stderr) == (2, True), done.text
    flags = re.search("Run with (.*?), or", done.stderr)[1].split()
    assert against_known(tmp_path, SOURCE, only, *flags).returncode == 0
    record(tmp_path, SOURCE, only)
    done = against_known(tmp_path, SOURCE, only, flag)
    assert (done.returncode, "Run with the default flags" in done.stderr) == (2, True)


def test_recording_with_other_flags_drops_stale_entries_and_keeps_a_backup(tmp_path):
    before = record(tmp_path)
    after = record(tmp_path, SOURCE, FEW, "--quick")
    assert GENERATED in before and GENERATED not in after
    assert (tmp_path / "known.txt.bak").read_text("utf-8") == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bug", "status"),
    [
        ("pass", 0),
        ("if len(set(labels)) > 12: raise RuntimeError", 1),
        ("if len(set(marks)) == len(marks) == 2: return fallback", 1),
    ],
    ids=["unchanged", "an exception", "no tied label"],
)
def test_a_known_hash_order_excuses_only_another_tied_winner(repo, monkeypatch, bug, status):
    """It is recorded by the command, and compared in this process, which has another hash seed."""
    assert record(repo.path, HASH_ORDER, "--only=document_kind").endswith("varies document_kind\n")
    repo.save("mine.py", edited(HASH_ORDER, ("        return", f"        {bug}\n        return")))
    done = repo.spec("mine, only='document_kind', known='known.txt'")
    assert (done.returncode, "skipped" in done.outcomes.values()) == (status, False), done.text


def test_a_fixed_tie_break_is_held_to_its_answers(tmp_path):
    source = HASH_ORDER.replace("set(marks)", "sorted(marks)")
    assert "varies" not in record(tmp_path, source, "--only=NL68.tie")
    other = HASH_ORDER.replace("set(marks)", "reversed(marks)")
    assert against_known(tmp_path, other, "--only=NL68.tie").returncode == 1


def test_a_law_is_excused_beside_a_known_failure_of_its_operation_and_not_otherwise(tmp_path):
    source = "import nlref\ndef spans(labels):\n    return nlref.spans(labels)[1:]"
    only = f"--only={LAW},NL67.span-form/left-to-right"
    assert LAW not in record(tmp_path, source, only)
    assert against_known(tmp_path, source, only).returncode == 0
    save(tmp_path / "known.txt", "format 3\nmissing overlap")
    assert against_known(tmp_path, source, f"--only={LAW}").returncode == 1
    assert f"fails {LAW}\n" in record(tmp_path, source, f"--only={LAW}")
    assert against_known(tmp_path, source, f"--only={LAW}").returncode == 0


def test_a_known_crash_does_not_stop_the_other_checks_of_its_operation(tmp_path):
    source = "import os\n" + SOURCE.replace('"none"', "os._exit(1)")
    assert "crashed" not in record(tmp_path, source).partition("call ")[0]
    done = against_known(tmp_path, source)
    assert (done.returncode, "not-run" in done.report["checks"].values()) == (0, False)


@pytest.mark.slow
def test_a_hang_cannot_be_recorded(tmp_path):
    save(tmp_path / "lib.py", "def spans(labels):\n    while True: pass")
    done = nlspec("check", "lib.py", FEW, "--timeout=0.3", "--write-known=k.txt", cwd=tmp_path)
    assert (done.returncode, "spans hangs or keeps crashing" in done.stderr) == (2, True)
    assert not (tmp_path / "k.txt").exists()


def test_writing_again_keeps_every_comment_and_the_entries_that_were_not_run(tmp_path):
    text = record(tmp_path)
    text = re.sub(rf"(fails {CASE}.*)", r"# above\n\1  # beside", text)
    text = text.replace('[[1, 1, "}{"]]\n', '[[1, 1, "}{"]]  # on an example\n', 1)
    save(tmp_path / "known.txt", f"{text}missing overlap  # later\n")
    again = record(tmp_path, SOURCE, f"--only={CASE}")
    assert all(x in again for x in ("# above\nfails", "# beside", "# on an", "overlap  # later"))
    assert against_known(tmp_path).returncode == 0
    assert record(tmp_path, SOURCE, f"--only={CASE}") == again
    assert "# beside" in record(tmp_path, "from nlref import spans")
    assert not list(tmp_path.glob("*.bak*"))


def test_a_hash_sign_in_an_example_is_not_a_comment(tmp_path):
    first = record(tmp_path, "def spans(labels):\n    return [[0, 0, '#']]", f"--only={CASE}")
    assert record(tmp_path, (tmp_path / "lib.py").read_text(), f"--only={CASE}") == first


@pytest.mark.parametrize("name", ["known-format-1.txt", "known-format-2.txt"])
def test_a_released_file_excuses_wrong_answers_in_its_own_checks_and_can_be_rewritten(
    tmp_path, name
):
    released = handed("NLSPEC_RELEASED")
    old = shutil.copy(released / name, tmp_path / "known.txt").read_text("utf-8")
    source = (released / "lib.py").read_text("utf-8")
    done = against_known(tmp_path, source)
    assert len(done.report["known"]["departures"]) == (GENERATED not in old)
    assert against_known(tmp_path, source, f"--only={CASE}").returncode == 0
    for bug in ("label or 1 / 0", "label"):
        wrong = edited(source, ('label or "none"', bug))
        assert against_known(tmp_path, wrong, f"--only={CASE}").returncode == 1
    worse = edited(source, ("return out", "return out[:20]"))
    assert "many-items fails" in against_known(tmp_path, worse).stdout
    new = record(tmp_path, source)
    assert new.count("# An empty label") == old.count("# An empty label") and "outcomes" not in new
    assert against_known(tmp_path, source).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_reads_however_it_was_saved(tmp_path, encoding):
    text = record(tmp_path).replace("\n", "  \r\n").replace("    call", "\tcall")
    (tmp_path / "known.txt").write_bytes(text.encode(encoding))
    assert against_known(tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("my shopping list", "line 1"),
        ("format 4", "Upgrade nlspec"),
        ("fails NL67.whole-labels", "is not a check or an operation"),
    ],
)
def test_a_file_that_makes_no_sense_is_an_error(tmp_path, text, said):
    save(tmp_path / "known.txt", text)
    done = against_known(tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.text


def test_another_file_is_not_overwritten(tmp_path):
    path = save(tmp_path / "list.txt", "my shopping list")
    done = nlspec("check", "nlref", FEW, "--write-known=list.txt", cwd=tmp_path)
    assert (done.returncode, path.read_text()) == (2, "my shopping list")
