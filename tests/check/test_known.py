"""Known-failure files."""

from xml.etree import ElementTree

import pytest

from nlspec.tool.check.known import Known
from nlspec.tool.check.replays import as_id
from nlspec.tool.check.suite import spec_version
from tests.helpers import (
    check,
    edit,
    edited,
    save,
)

SOURCE = """
    import nlref
    from nlref import balanced
    def spans(labels):
        return nlref.spans([label or "none" for label in labels])
"""
ENTRY = "fails NL67.whole-labels/labels-that-look-unmarked"

# As release 1.0.0 wrote it. This must keep opening.
FORMAT_1 = f"""\
# Known failures for `nlspec check --known`. Comments are kept when it is written again.
format 1
spec 1
{ENTRY}  # we treat an empty label as none
missing overlap
"""


@pytest.fixture
def folder(tmp_path):
    save(tmp_path / "impl.py", SOURCE)
    save(tmp_path / "known.txt", FORMAT_1)
    return tmp_path


def known(folder, *arguments):
    only = ["--only=spans,NL59.balanced/perfect,NL60.every-n", "--quick"]
    return check(folder, "impl.py", *only, "--known=known.txt", *arguments)


@pytest.mark.slow
def test_what_is_written_is_accepted_whatever_the_seed(tmp_path):
    save(tmp_path / "impl.py", SOURCE)
    check(tmp_path, "impl.py", "--write-known=known.txt")
    lines = (tmp_path / "known.txt").read_text().splitlines()
    assert f"{ENTRY}  1 wrong of 1 call" in lines and "missing overlap" in lines
    done = check(tmp_path, "impl.py", "--known=known.txt", "--seed=5", "--junit-xml=junit.xml")
    assert (done.returncode, done.report["verdict"]) == (0, "fails")
    assert done.report["checks"]["NL67.maximal-run/spans-rebuild-their-row"] == "not-run"
    assert done.report["checks"]["NL67.maximal-run/special-spellings"] == "not-run"
    assert done.report["checks"]["NL59.balanced/agrees-with-the-reference"] == "pass"
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//failure") is None


def test_in_format_1_the_generated_checks_are_left_out_and_counted(folder):
    edit(folder / "known.txt", ("missing overlap", "missing entity_scores"))
    done = check(folder, "impl.py", "--only=spans,entity_scores", "--known=known.txt")
    assert done.report["checks"]["NL67.pooled/many-items"] == "not-implemented"
    left_out = list(done.report["checks"].values()).count("not-run")
    assert (done.returncode, left_out > 10) == (0, True)
    assert f"no outcomes for their input: {left_out}." in done.stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("impl.py", 'label or "none"', "label", "labels-that-look-unmarked now passes"),
        ("impl.py", "import balanced", "import balanced, overlap", "overlap now passes"),
        (
            "impl.py",
            'label or "none"',
            '(label or "none").lower()',
            "case-and-spaces-matter fails, and is not listed",
        ),
        ("impl.py", "from nlref import balanced", "", "is missing, and is not listed"),
        (
            "impl.py",
            "import balanced",
            "import balanced\noverlap = max",
            "fails, and is listed as `missing`",
        ),
        (
            "known.txt",
            "missing overlap",
            "missing overlap\nmissing span",
            "span names nothing: remove it. Did you mean spans?",
        ),
        (
            "known.txt",
            ENTRY,
            "fails NL67.whole-labels",
            "NL67.whole-labels is a rule, and an entry",
        ),
        ("known.txt", ENTRY, "fails spans", "means that all its checks fail, and not all do"),
        ("known.txt", f"spec 1\n{ENTRY}", "spec 0\n", "is new since spec 0, and fails"),
    ],
)
def test_a_departure_fails_the_run(folder, file, old, new, message):
    edit(folder / file, (old, new))
    done = known(folder)
    assert (done.returncode, message in done.stdout) == (1, True), done.text
    assert ("Did you mean" in done.stdout, "now passes" in done.stdout) == (
        "Did you mean" in message,
        "now passes" in message,
    )


@pytest.mark.slow
def test_a_fault_that_only_a_law_finds_is_recorded_and_never_conforms(folder):
    save(
        folder / "impl.py",
        "import nlref\ndef spans(labels):\n    return [] if '2' in labels else nlref.spans(labels)",
    )
    save(folder / "known.txt", "")
    assert check(folder, "impl.py", "--only=spans", "--known=known.txt").returncode == 1
    check(folder, "impl.py", "--only=spans", "--write-known=known.txt")
    done = check(folder, "impl.py", "--only=spans", "--known=known.txt", "--seed=9")
    assert (done.returncode, done.report["verdict"]) == (0, "partial")


def test_writing_again_loses_no_comment_and_no_unselected_entry(folder):
    def written(*only):
        check(folder, "impl.py", *only, "--write-known=known.txt")
        return (folder / "known.txt").read_text()

    counted = f"{ENTRY}  1 wrong of 1 call"
    versions = ("format 1", "format 2"), ("spec 1", f"spec {spec_version()}")
    today = edited(FORMAT_1, *versions, (ENTRY, counted))
    first = written("--only=spans")
    assert first.startswith(today)
    assert written("--only=NL67.whole-labels/labels-that-look-unmarked,NL60") == first
    edit(folder / "impl.py", ('label or "none"', "label"))
    assert written("--only=spans") == today.replace(counted, f"# no longer {counted}")


def test_a_run_that_was_cut_short_writes_nothing(folder):
    save(folder / "impl.py", "import os\ndef spans(labels):\n    os._exit(1)")
    done = check(folder, "impl.py", "--only=spans", "--write-known=known.txt")
    assert (done.returncode, "was not written" in done.stderr) == (2, True)
    assert (folder / "known.txt").read_text() == FORMAT_1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_reads_however_it_was_saved(folder, encoding):
    (folder / "known.txt").write_text(FORMAT_1, encoding, newline="\r\n")
    assert known(folder).returncode == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [("format 3", "upgrade nlspec"), ("\nhello there", "line 2"), ("spec " + "9" * 5000, "line 1")],
    ids=["format", "prose", "digits"],
)
def test_another_file_is_neither_read_nor_overwritten(folder, text, message):
    save(folder / "known.txt", text)
    for flag in ("--known", "--write-known"):
        done = check(folder, "impl.py", flag, "known.txt")
        assert (done.returncode, message in done.stderr) == (2, True)
    assert (folder / "known.txt").read_text() == text


@pytest.mark.parametrize("comment", ["", "#" * 40 + "\n"])
def test_whatever_known_reads_can_be_written_again(folder, comment):
    save(folder / "known.txt", comment + ENTRY.replace(" ", "\t"))
    check(folder, "impl.py", "--only=spans", "--quick", "--write-known=known.txt")
    assert (folder / "known.txt").read_text().startswith(f"{comment}{ENTRY}  1 wrong")


@pytest.mark.parametrize("name", ["helpdesk copy", "a  #2 ", "cafe\u0301\t"])
def test_the_id_of_any_fictions_replay_can_be_read_back(tmp_path, name):
    check = f"NL59.means/tables-{as_id(name)}"
    assert Known.read(save(tmp_path / "k", f"fails {check}  # why")).entries.keys() == {check}
