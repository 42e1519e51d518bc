"""A known failure excuses only itself."""

import re
import shutil

import pytest

from nlspec.tool.check.known_writing import write_known
from nlspec.tool.core.errors import UserError
from tests.helpers import check, edited, handed, save
from tests.sources import EMPTY_IS_UNMARKED as SOURCE
from tests.sources import HASH_ORDER

from .helpers import checked

CASE = "NL67.whole-labels/labels-that-look-unmarked"
GENERATED = "NL67.maximal-run/special-spellings"
LAW = "NL67.maximal-run/spans-rebuild-their-row"
FEW = f"{CASE},{GENERATED},NL67.maximal-run/many-items"
NEW_BUG = "labels])", "labels])[:20]"


@pytest.fixture
def known(tmp_path):
    return tmp_path / "known.txt"


def record(known, source=SOURCE, only=FEW, **options):
    write_known(known, [checked(source, only, write_known=known, **options)])
    return known.read_text("utf-8")


def status(known, source=SOURCE, only=FEW, **options):
    return checked(source, only, known=known, **options).exit_status


def test_the_command_records_a_readable_file_and_then_passes(tmp_path, known, file_regression):
    save(tmp_path / "lib.py", SOURCE)
    assert check(tmp_path, "lib.py", f"--only={FEW}", "--write-known=known.txt").returncode == 1
    file_regression.check(re.sub(r"(?m)^spec \d+", "spec N", known.read_text("utf-8")))
    done = check(tmp_path, "lib.py", f"--only={FEW}", "--known=known.txt")
    assert (done.returncode, done.stdout.split(":")[0]) == (0, "passes with known failures")
    assert set(done.report["checks"].values()) == {"pass", "fail"}
    assert (done.report["known"], done.report["findings"]) == ({"departures": []}, [])


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (NEW_BUG, "many-items fails, which is not listed"),
        (('label or "none"', 'label or "?"'), f"{CASE} has changed"),
        (('label or "none"', "label or 1 / 0"), f"{CASE} has changed"),
        (('label or "none"', "label"), f"^differs from its known failures.*{CASE} now passes"),
        (("def spans", "def other"), "implements none"),
    ],
    ids=["a new bug", "another answer", "an error", "fixed", "gone"],
)
def test_any_other_result_fails_the_run(known, edit, said):
    record(known)
    report = checked(edited(SOURCE, edit), FEW, known=known)
    assert report.exit_status > 0 and re.search(said, report.text), report.text


def test_a_new_failure_is_not_shrunk_into_the_known_one(known):
    record(known)
    [finding] = checked(edited(SOURCE, NEW_BUG), FEW, True, known=known).findings
    assert len(finding["expected"]) > 20 and "" not in finding["params"]["labels"]
    assert f"--known={known}" in finding["repeat"]


@pytest.mark.parametrize(("other", "wanted"), [("1 // 0", 0), ("absent", 1), ("int('x')", 1)])
def test_the_type_of_a_known_exception_counts_and_its_wording_does_not(known, other, wanted):
    record(known, SOURCE.replace('"none"', "1 / 0"), CASE)
    assert status(known, "\n" + SOURCE.replace('"none"', other), CASE) == wanted


def test_the_last_digits_of_a_wrong_number_do_not_count(known):
    source = "def balanced(p, r):\n    return (p + r) / 2 + {}"
    record(known, source.format(0), "balanced", quick=True)
    assert status(known, source.format(1e-15), "balanced", quick=True) == 0
    assert status(known, source.format(1e-4), "balanced", quick=True) == 1


@pytest.mark.parametrize(
    "option", [{"quick": True}, {"deep": True}, {"seed": 1}, {"strict": True}, {"tolerance": 1e-6}]
)
def test_other_flags_than_those_recorded_are_an_error_that_says_what_to_run(known, option):
    record(known, only=CASE, **option)
    assert status(known, only=CASE, **option) == 0
    with pytest.raises(UserError, match=f"Run with --{next(iter(option))}"):
        status(known, only=CASE)
    record(known, only=CASE)
    with pytest.raises(UserError, match="Run with the default flags"):
        status(known, only=CASE, **option)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bug", "wanted"),
    [
        ("pass", 0),
        ("if len(set(labels)) > 12: raise RuntimeError", 1),
        ("if len(set(marks)) == len(marks) == 2: return fallback", 1),
    ],
    ids=["unchanged", "an exception", "no tied label"],
)
def test_a_known_hash_order_excuses_only_another_tied_winner(repo, bug, wanted):
    """It is recorded by the command, and compared in this process, which has another hash seed."""
    repo.save("lib.py", HASH_ORDER)
    check(repo.path, "lib.py", "--only=document_kind", "--write-known=known.txt")
    assert (repo.path / "known.txt").read_text().endswith("varies document_kind\n")
    repo.save("mine.py", edited(HASH_ORDER, ("        return", f"        {bug}\n        return")))
    done = repo.spec("mine, only='document_kind', known='known.txt'")
    assert (done.returncode, "skipped" in done.outcomes.values()) == (wanted, False), done.text


def test_a_fixed_tie_break_is_held_to_its_answers(tmp_path, known):
    save(tmp_path / "lib.py", HASH_ORDER.replace("set(marks)", "sorted(marks)"))
    check(tmp_path, "lib.py", "--only=NL68.tie", "--write-known=known.txt")
    assert "fails" in known.read_text() and "varies" not in known.read_text()
    assert status(known, HASH_ORDER.replace("set(marks)", "reversed(marks)"), "NL68.tie") == 1


def test_a_law_is_excused_beside_a_known_failure_of_its_operation_and_not_otherwise(known):
    source = "import nlref\ndef spans(labels):\n    return nlref.spans(labels)[1:]"
    only = f"{LAW},NL67.span-form/left-to-right"
    assert LAW not in record(known, source, only)
    assert status(known, source, only) == 0
    save(known, "format 3\nmissing overlap")
    assert status(known, source, LAW) == 1
    assert f"fails {LAW}\n" in record(known, source, LAW)
    assert status(known, source, LAW) == 0


def test_a_check_that_is_missing_for_some_input_must_be_listed(known):
    source = """
        import nlref
        def balanced(precision, recall):
            if 0.6 < precision < 0.7:
                raise NotImplementedError
            return nlref.balanced(precision, recall)
    """
    only = "NL59.balanced/perfect,NL59.balanced/agrees-with-the-reference"
    assert "which is not listed" in checked(source, only, known=save(known, "format 1")).text
    record(known, source, only)
    assert status(known, source, only) == 0


def test_a_known_crash_does_not_stop_the_other_checks_of_its_operation(tmp_path):
    save(tmp_path / "lib.py", "import os\n" + SOURCE.replace('"none"', "os._exit(1)"))
    only = f"--only={CASE},NL67.maximal-run/many-items"
    check(tmp_path, "lib.py", only, "--write-known=known.txt")
    done = check(tmp_path, "lib.py", only, "--known=known.txt")
    assert (done.returncode, list(done.report["checks"].values())) == (0, ["fail", "pass"])


@pytest.mark.parametrize("name", ["known-format-1.txt", "known-format-2.txt"])
def test_a_released_file_excuses_only_its_own_wrong_answers_and_can_be_rewritten(known, name):
    released = handed("NLSPEC_RELEASED")
    old = shutil.copy(released / name, known).read_text("utf-8")
    source = (released / "lib.py").read_text("utf-8")
    assert len(checked(source, FEW, known=known).unexpected) == (GENERATED not in old)
    bugs = 'label or "none"', "label or 1 / 0", "label"
    assert [status(known, edited(source, (bugs[0], bug)), CASE) for bug in bugs] == [0, 1, 1]
    worse = edited(source, ("return out", "return out[:20]"))
    assert "many-items fails" in checked(worse, FEW, known=known).text
    new = record(known, source)
    assert new.count("# An empty label") == old.count("# An empty label") and "outcomes" not in new
    assert status(known, source) == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_reads_however_it_was_saved(known, encoding):
    text = record(known, only=CASE).replace("\n", "  \r\n").replace("    call", "\tcall")
    known.write_bytes(text.encode(encoding))
    assert status(known, only=CASE) == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("my shopping list", "line 1"),
        ("format 4", "Upgrade nlspec"),
        ("fails NL67.whole-labels", "is not a check or an operation"),
    ],
)
def test_a_file_that_makes_no_sense_is_an_error(known, text, said):
    with pytest.raises(UserError, match=said):
        status(save(known, text))
