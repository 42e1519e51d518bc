"""`nlspec.testing`: the spec inside a user's own pytest suite."""

import re
from xml.etree import ElementTree

import pytest

from nlspec.lessons.claims import SNAPSHOTS
from nlspec.testing import parametrize_with_checks
from nlspec.tool.check.suite import all_checks
from nlspec.tool.core.folders import FICTIONS
from tests.helpers import JS_PORT, command_for, edit, fiction_with, needs_node, run
from tests.sources import OWN_TESTS, RAISING, UNCLIPPED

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
        "'metrics'",  # which is found where pytest would import it
        "pathlib.Path('mine.py')",
        pytest.param(f"command={command_for('node', JS_PORT)!r}", marks=needs_node),
    ],
    ids=lambda target: target[:13],
)
def test_an_implementation_may_be_given_in_any_form(repo, target):
    repo.save("mine.py", "from nlref import *\nclass Scorer:\n    overlap = staticmethod(overlap)")
    repo.save("src/metrics/__init__.py", "from nlref import overlap")
    done = repo.spec(f"{target}, {FEW}", "-o", "pythonpath=src", imports="import mine, pathlib")
    assert set(done.outcomes.values()) == {"passed"}


def test_a_failure_shows_the_finding_and_a_command_that_runs_as_printed(repo, monkeypatch):
    repo.save("pytest.ini", "[pytest]")
    repo.save("work/mine.py", UNCLIPPED)
    repo.write_spec(f"'mine.py', {FEW}", "", "my tests/test_it.py")
    monkeypatch.chdir("work")
    done = repo.pytest("../my tests", "-rN")  # in CI, pytest's list repeats each message
    assert done.text.count("likely cause: n-grams counted without") == 2 < len(failed(done))
    assert "where     overlap at mine.py:5" in done.text
    repo.save("work/mine.py", RAISING)
    again = run("sh", "-c", re.search("repeat +(.*)", done.text)[1])
    assert f"test_spec[{FIRST}]" in again.stdout
    assert " 1 failed in" in again.stdout


def test_pytests_selections_and_reports_work(repo):
    repo.save("mine.py", RAISING)
    repo.save("test_own.py", OWN_TESTS)
    whole = repo.spec(f"mine, {FEW}", "--junitxml=junit.xml")
    assert {FIRST, "test_wrong"} < set(failed(whole))
    assert whole.outcomes["test_right"] == "passed"
    assert len(ElementTree.parse("junit.xml").findall(".//failure")) == len(failed(whole))
    assert list(repo.pytest("--lf").outcomes) == failed(whole)
    assert failed(repo.pytest("-x")) == [FIRST]


def test_a_users_own_mark_is_honoured(repo):
    repo.save("mine.py", RAISING)
    marked = "import mine, pytest\npytestmark = pytest.mark.xfail(raises=AssertionError)"
    done = repo.spec(f"mine, {FEW}", imports=marked)
    assert (done.returncode, done.outcomes[FIRST]) == (0, "xfailed")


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
        ("mine", "from nlref import *\nassert 'pytest' in sys.modules", "skipped", "by itself"),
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


def test_a_test_that_changes_folder_still_finds_its_implementation(repo):
    repo.save("mine.py", "from nlref import *")
    moving = "@pytest.fixture(autouse=True)\ndef moved(monkeypatch):\n    monkeypatch.chdir('/')"
    assert repo.spec(f"'mine.py', {FEW}", imports=f"import pytest\n{moving}").returncode == 0


def test_a_file_is_found_beside_the_test_and_two_of_one_name_are_rejected(repo):
    repo.write_spec(f"nlref, known='known.txt', {FEW}", "import nlref", "tests/test_it.py")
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


def test_fictions_whose_names_clash_get_snapshots_of_their_own(repo):
    for seed, name in enumerate(["v1.2", "v1-2", "v2", "other/v2"]):
        changes = ("20260218", str(seed * 100)), ("= 1100", "= 4"), ("= 500", "= 2")
        fiction_with(repo.path / f"{name}.toml", *changes)
    glob = 'sorted(__import__("pathlib").Path().rglob("*.toml"))'
    repo.save("test_tables.py", TABLES.replace('"fiction.toml"', glob))
    repo.pytest("--regen-all", "-k", "sample")
    assert len(list(repo.path.glob("test_tables/*.yml"))) == 4
    done = repo.pytest("-k", "sample")
    assert done.returncode == 0 and "published" not in done.text
    assert {"v2-sample_notes0", "v2-sample_notes1"} < set(done.outcomes)


def test_the_published_fiction_is_pinned_only_with_no_argument_and_says_so(repo):
    repo.save("test_tables.py", TABLES.replace('"fiction.toml"', "[]"))
    assert "a list of fictions is empty" in repo.pytest().text
    repo.save("test_tables.py", TABLES.replace('"fiction.toml"', ""))
    text = repo.pytest("--collect-only").text
    assert "test_tables.py names no fiction, so it pins the tables of the published one" in text
    assert "test_table[published-systems]" in text
