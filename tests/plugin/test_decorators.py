"""`nlspec.testing`: the spec inside a user's own pytest suite."""

import re
import sys
from xml.etree import ElementTree

import pytest

from nlspec.lessons.claims import SNAPSHOTS
from nlspec.testing import parametrize_with_checks, parametrize_with_lessons
from nlspec.tool.check.suite import all_checks
from nlspec.tool.core.folders import FICTIONS
from tests.lessons import PRIMER, TEXT
from tests.helpers import (
    JS_PORT,
    THREE_LINES,
    command_for,
    edit,
    edited,
    fiction_with,
    needs_node,
    nlspec,
    run,
)
from tests.sources import OWN_TESTS, UNCLIPPED

FEW = "only='NL60.every-n', quick=True"
FIRST = "NL60.every-n/repeated-bigram"
TIES = "NL68.most-tokens/ties-in-fresh-processes"


def failed(done):
    return [name for name, outcome in done.outcomes.items() if outcome == "failed"]


def test_each_check_is_one_test_under_its_own_id():
    parameters = parametrize_with_checks(object(), strict=True).args[1]
    assert [each.id for each in parameters] == [check.id for check in all_checks()]


@pytest.mark.parametrize(
    "target",
    [
        "mine",
        "mine.Scorer()",
        "'mine.py'",
        "'mine'",
        "pathlib.Path('mine.py')",
        pytest.param(f"command={command_for('node', JS_PORT)!r}", marks=needs_node),
    ],
    ids=lambda target: target[:13],
)
def test_a_target_may_be_given_in_any_form(repo, target):
    repo.save("mine.py", "from nlref import *\nclass Scorer:\n    overlap = staticmethod(overlap)")
    done = repo.spec(f"{target}, {FEW}", imports="import mine, pathlib")
    assert set(done.outcomes.values()) == {"passed"}


def test_a_failure_shows_the_finding_and_a_command_that_runs_as_printed(repo, monkeypatch):
    repo.save("pytest.ini", "[pytest]")
    repo.save("work/mine.py", UNCLIPPED)
    repo.save("my tests/test_it.py", THREE_LINES.format(imports="", arguments=f"'mine.py', {FEW}"))
    monkeypatch.chdir("work")
    done = repo.pytest("../my tests", "-rN")  # in CI, pytest's list repeats each message
    assert done.text.count("likely cause: n-grams counted without") == 2 < len(failed(done))
    assert "where     overlap at mine.py:5" in done.text
    again = run("sh", "-c", re.search("repeat +(.*)", done.text)[1])
    assert f"test_spec[{FIRST}]" in again.stdout
    assert " 1 failed in" in again.stdout


def test_pytests_selections_and_reports_work(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save("test_own.py", OWN_TESTS)
    whole = repo.spec(f"mine, {FEW}", "--junitxml=junit.xml")
    assert {FIRST, "test_wrong"} < set(failed(whole))
    assert whole.outcomes["test_right"] == "passed"
    assert len(ElementTree.parse("junit.xml").findall(".//failure")) == len(failed(whole))
    assert list(repo.pytest("--lf").outcomes) == failed(whole)
    assert failed(repo.pytest("-x")) == [FIRST]
    assert list(repo.pytest(f"test_mine.py::test_spec[{FIRST}]").outcomes) == [FIRST]
    assert list(repo.pytest("-k", "overlapping-occ").outcomes) == [
        "NL60.every-n/overlapping-occurrences"
    ]


@pytest.mark.slow
def test_workers_give_the_same_outcomes(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save("known.txt", f"fails {FIRST}")
    alone = repo.spec("mine, only='NL60', known='known.txt'")
    assert set(alone.outcomes.values()) == {"passed", "failed", "xfailed"}
    assert repo.pytest("-n2").outcomes == alone.outcomes


def test_a_users_own_mark_is_honoured(repo):
    repo.save("mine.py", UNCLIPPED)
    marked = "import mine, pytest\npytestmark = pytest.mark.xfail(raises=AssertionError)"
    done = repo.spec(f"mine, {FEW}", imports=marked)
    assert (done.returncode, done.outcomes[FIRST]) == (0, "xfailed")


def test_the_debugger_opens_in_the_targets_code(repo):
    repo.save("mine.py", "def spans(labels):\n    secret = 6 * 7\n    raise KeyError\n")
    repo.save("test_it.py", THREE_LINES.format(imports="import mine", arguments="mine"))
    done = run(sys.executable, "-m", "pytest", "-k", "NL67", "--pdb", stdin="p secret + 100\nq\n")
    assert "142" in done.stdout


def test_a_known_failure_is_a_strict_xfail(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save("known.txt", f"fails {FIRST}  # we do not clip")
    done = repo.spec(f"mine, only={FIRST!r}, known='known.txt'")
    assert done.outcomes == {FIRST: "xfailed"}
    repo.save("mine.py", "from nlref import *")
    assert f"{FIRST} now passes" in repo.pytest().text


def test_one_missing_procedure_does_not_hide_a_wrong_one_whatever_is_selected(repo):
    repo.save(
        "mine.py",
        """
        def summarize(fiction, procedure, train, notes):
            if procedure == "copy":
                raise NotImplementedError
            return []
        """,
    )
    only = "NL61.copy/asked-again,NL63.selector/asked-again"
    done = repo.spec(f"mine, only={only!r}, allow_partial=True")
    assert list(done.outcomes.values()) == ["skipped", "failed"]


@pytest.mark.parametrize(
    ("target", "source", "outcome", "said"),
    [
        ("mine", "from nlref import *", "passed", "conforms"),
        ("mine", "from helper import *", "passed", "conforms"),
        (
            "mine",
            "from nlref import *\nassert 'pytest' in sys.modules",
            "skipped",
            "by itself",
        ),
        ("mine", "if 'pytest' in sys.modules: from nlref import *", "skipped", "by itself"),
        ("mine.Scorer", "class Scorer: from nlref import document_kind", "skipped", "an object"),
    ],
    ids=["module", "pytest's path", "does not load", "set up by pytest", "object"],
)
def test_a_module_is_restarted_from_its_file(repo, target, source, outcome, said):
    repo.save("lib/helper.py", "from nlref import *")
    repo.save("mine.py", f"import sys\n{source}")
    done = repo.spec(f"{target}, only={TIES!r}", "-o", "pythonpath=lib")
    assert (done.outcomes, said in done.text) == ({TIES: outcome}, True)


def test_a_target_that_does_not_load_says_why_in_one_line(repo):
    repo.save("mine.py", "import absent")
    done = repo.spec(f"'mine.py', {FEW}", imports="")
    [message] = set(done.messages.values())
    assert "No module named 'absent'" in message and "\n" not in message


def test_a_test_that_changes_folder_still_finds_its_target(repo):
    repo.save("mine.py", "from nlref import *")
    moving = "@pytest.fixture(autouse=True)\ndef moved(monkeypatch):\n    monkeypatch.chdir('/')"
    assert repo.spec(f"'mine.py', {FEW}", imports=f"import pytest\n{moving}").returncode == 0


def test_a_file_is_found_beside_the_test_and_two_of_one_name_are_refused(repo):
    arguments = f"nlref, known='known.txt', {FEW}"
    repo.save("tests/test_it.py", THREE_LINES.format(imports="import nlref", arguments=arguments))
    repo.save("tests/known.txt", "format 1")
    assert repo.pytest().returncode == 0
    repo.save("known.txt", "format 1")
    done = repo.pytest()
    assert done.returncode == 2
    assert "known.txt could be" in done.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give an implementation"),
        ("'absent.py'", "there is no file"),
        ("1, command='x'", "not both"),
    ],
)
def test_bad_usage_is_one_plain_error(repo, arguments, message):
    done = repo.spec(arguments, imports="")
    assert done.returncode == 2
    assert re.search(f"^nlspec: .*{message}", done.text, re.MULTILINE)


TABLES = """
    from nlspec.testing import parametrize_with_tables

    @parametrize_with_tables("fiction.toml")
    def test_table(table, data_regression):
        data_regression.check(table)
"""


def test_a_changed_fiction_shows_which_cells_moved_and_which_claims_broke(repo):
    fiction = repo.save("fiction.toml", (FICTIONS / "helpdesk.toml").read_text("utf-8"))
    repo.save("test_tables.py", TABLES)
    assert len(repo.pytest("--regen-all").outcomes) == len(SNAPSHOTS)
    golden = FICTIONS.with_name("golden") / "helpdesk/systems.yml"
    assert (repo.path / "test_tables/test_table_fiction_systems_.yml").read_text() == (
        golden.read_text()
    )
    edit(fiction, ("token = 0.45", "token = 0.2"))
    done = repo.pytest()
    assert {"fiction-claims", "fiction-systems"} <= set(failed(done))
    assert "-d-leads-overlap: true\nE       +d-leads-overlap: false" in done.text


LESSONS = """
    from nlspec.testing import parametrize_with_lessons

    @parametrize_with_lessons("lesson.txt", {})
    def test_lesson(check):
        check()
"""


@pytest.mark.slow
def test_a_lesson_is_held_to_its_own_fiction(repo):
    fiction_with(repo.path / "fiction.toml", ("20260218", "7"), ("phrase = 0.75", "phrase = 0.4"))
    repo.save("lesson.txt", TEXT)
    only = (
        "only=['NL56.own-stream/tables-published', 'NL72.a-marks-phrases/notes-in-the-published']"
    )
    repo.save("test_it.py", LESSONS.format(f"fiction='fiction.toml', {only}"))
    done = repo.pytest()
    assert len(failed(done)) == 2
    assert "nlspec check" not in done.text  # which would send other input
    nlspec("proofread", "lesson.txt", "--fiction=fiction.toml", "--write=new")
    (repo.path / "new/lesson.txt").replace("lesson.txt")
    done = repo.pytest()
    assert done.outcomes["lesson.txt::code"] == "passed", done.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slip", "parts", "said"),
    [
        (("only 0.6362", "only 0.6326"), ["text"], "0.6326 should be 0.6362"),
        (
            ("(found & wanted)", "(found | wanted)"),
            ["output", "code"],
            "NL60.every-n: overlap gave",
        ),
        ((TEXT, "Milk and eggs."), ["text"], "There is no figure in"),
    ],
    ids=["figure", "code", "no lesson"],
)
def test_a_slip_in_a_lesson_fails_its_own_test(repo, slip, parts, said):
    repo.save("lesson.txt", edited(TEXT, slip))
    repo.save("test_it.py", LESSONS.format(FEW))
    done = repo.pytest()
    assert failed(done) == [f"lesson.txt::{part}" for part in parts]
    assert said in done.text
    assert f"test_it.py::test_lesson[lesson.txt::{parts[-1]}]'" in done.text


BROKEN = ["b-leads-tokens", "four-rankings", "four-winners", "d-leads-overlap"]


@pytest.mark.parametrize(
    ("retracted", "failing", "said"),
    [
        (None, [], "1 warning"),
        ([], ["lesson.txt::text"], "1 failed, 1 passed in"),
        (BROKEN[1:], ["lesson.txt::text"], "1 failed, 1 passed in"),
        (BROKEN[:1], [], "2 passed in"),
        (BROKEN[0], [], "2 passed in"),
    ],
)
def test_a_broken_claim_concerns_the_lesson_that_makes_it(repo, retracted, failing, said):
    fiction_with(repo.path / "fiction.toml", ("phrase = 0.75", "phrase = 0.4"))
    repo.save("lesson.txt", "The copy has 0.6362 on precision.\n\nB leads at the token level.")
    repo.save("other.txt", "The copy has 0.6362 on precision.")
    arguments = f"'other.txt', fiction='fiction.toml', retracted={retracted!r}"
    repo.save("test_it.py", LESSONS.format(arguments))
    done = repo.pytest()
    assert (failed(done), said in done.text) == (failing, True), done.text
    is_told = "lesson.txt must not conclude b-leads-tokens" in done.text
    assert is_told == (said != "2 passed in")


@pytest.mark.parametrize(("name", "said"), [("sixfol", "sixfold?"), ("no-headroom", "is a law")])
def test_an_unknown_name_or_a_law_cannot_be_retracted(name, said):
    with pytest.raises(BaseException, match=re.escape(said)):
        parametrize_with_lessons(PRIMER, retracted=[name])


def test_a_modules_name_is_found_where_pytest_would_import_it(repo):
    repo.save("src/metrics/__init__.py", "from nlref import overlap")
    assert repo.spec(f"'metrics', {FEW}", "-o", "pythonpath=src", imports="").returncode == 0
