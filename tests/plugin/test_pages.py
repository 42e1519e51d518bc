"""`pytest --impl`, which collects the notes' pages as tests of an implementation."""

import os
import re
import shutil
import sys
from types import SimpleNamespace

import pytest

from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.core.folders import NOTES
from nlspec.tool.core.pages import cases
from tests.helpers import JS_PORT, ROOT, command_for, edit, needs_node, run_pytest, save
from tests.measures import examined
from tests.sources import OWN_TESTS, RAISING, UNCLIPPED

FIRST = "NL60.every-n/repeated-bigram"
FEW = "--only=NL60.every-n", "--quick"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "note"),
    [
        ("notes.py", "1664525", "1664526", "NL56"),
        ("notes.py", "MOST_DRAWS = 11", "MOST_DRAWS = 10", "NL56"),
        ("fiction.py", "KEYS = 2**32", "KEYS = 2**33", "NL56"),
        ("values.py", 'NONE = "none"', 'NONE = "O"', "NL65"),
        ("metrics.py", "after - 1", "after - 0", "NL67"),
    ],
)
def test_a_changed_constant_fails_the_right_note(tmp_path, file, old, new, note):
    edit(shutil.copytree(ROOT / "reference/nlref", tmp_path / "nlref") / file, (old, new))
    program = PythonProgram(Options(str(save(tmp_path / "impl.py", "from nlref import *"))))
    chosen = [case for case in cases() if not case.strict or note == "NL56"]
    assert examined(program, chosen).look_first[0] == note


def test_a_test_of_the_proof_must_name_a_rule(repo, monkeypatch):
    monkeypatch.setattr("nlspec.tool.plugin.proof.PROOF", repo.path)
    repo.save("test_own.py", OWN_TESTS)
    done = repo.plugin()
    assert done.returncode > 1 and "needs a `rule` marker" in done.text


def test_a_failure_has_its_place_on_the_page_and_a_node_id_that_runs(repo):
    repo.save("mine.py", UNCLIPPED)
    done = repo.plugin("--impl=mine.py", *FEW)
    line = (NOTES / "NL60.md").read_text("utf-8").splitlines().index("```case repeated-bigram") + 1
    assert f"(NL60.md:{line})" in done.text and "unclipped-counts" in done.text
    assert f"nlspec check mine.py --quick --only={FIRST}" in done.text
    node_id = re.search(r"^FAILED (\S+)", done.text, re.MULTILINE)[1]
    assert repo.plugin("--impl=mine.py", node_id).outcomes == {FIRST: "failed"}


def test_in_a_clone_one_page_can_be_named_and_the_debugger_opens_in_the_users_code(tmp_path):
    path = save(tmp_path / "mine.py", "def spans(labels):\n    secret = 6 * 7\n    raise KeyError")
    page = "spec/nlspec/notes/NL67.md"
    done = run_pytest(f"--impl={path}", page, "--quick", "--pdb", stdin="p secret + 100\nq\n")
    assert "142" in done.stdout


@needs_node
def test_the_flags_have_names_that_clash_with_no_other_plugin(repo):
    flags = f"--impl-cmd={command_for('node', JS_PORT)}", "--impl-strict", "--impl-timeout=7"
    done = repo.plugin(*flags, "--only=NL67.refusals")
    assert (done.returncode, set(done.outcomes.values())) == (0, {"passed"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--impl=nlref", "--force-regen"], "cannot be combined"),
        (["--impl=nlref", "--regen-all"], "cannot be combined"),
        (["--impl=absent.py"], "there is no file absent.py"),
        (["--impl=nlref", "--impl-cmd=x"], "not both"),
        (["--impl-cmd=no-such-program"], "cannot start no-such-program"),
        (["--only=overlpa"], "Did you mean overlap?"),
        (["--impl=nlref", "test_own.py"], "No check was run"),
    ],
)
def test_bad_usage(repo, arguments, message):
    repo.save("test_own.py", "def test_right(): pass")
    done = repo.plugin(*arguments, "--only=NL60")
    assert (done.returncode, message in done.text) == (2, True), done.text


@pytest.mark.parametrize("is_on", [False, True])
def test_coverage_brings_the_code_into_the_process_only_if_it_is_on(repo, monkeypatch, is_on):
    """pytest-cov imports it as soon as it is installed."""
    coverage = SimpleNamespace(Coverage=SimpleNamespace(current=lambda: is_on or None))
    monkeypatch.setitem(sys.modules, "coverage", coverage)
    repo.save("mine.py", f"import os\nspans = lambda x: [] if os.getpid() == {os.getpid()} else 0")
    done = repo.plugin("--impl=mine.py", "--only=NL67.span-form/empty-row")
    assert done.returncode == (0 if is_on else 1)


def test_a_users_own_tests_and_marks_are_honoured(repo):
    repo.save("test_own.py", OWN_TESTS)
    done = repo.plugin("--impl=nlref", *FEW)
    assert (done.outcomes["test_right"], done.outcomes["test_wrong"]) == ("passed", "failed")
    assert (done.returncode, "quick subset passed: nlref" in done.text) == (1, True)
    repo.save("mine.py", RAISING)
    marking = "def pytest_collection_modifyitems(items): [x.add_marker('xfail') for x in items]"
    repo.save("conftest.py", marking)
    done = repo.plugin("--impl=mine.py", *FEW)
    assert (done.returncode, "fails: mine.py" in done.text) == (0, True)


def test_pages_are_collected_through_a_link(repo):
    (repo.path / "linked").symlink_to(NOTES)
    assert repo.plugin("linked", "--impl=nlref", *FEW).outcomes[FIRST] == "passed"


def test_a_users_own_copy_of_the_reference_is_what_is_checked(repo):
    fork = shutil.copytree(ROOT / "reference", repo.path / "fork")
    edit(fork / "nlref/counting.py", ("unused[item] -= 1", "unused[item] -= 0"))
    path = save(fork / "impl.py", "from nlref import *")
    assert repo.plugin(f"--impl={path}", *FEW).outcomes[FIRST] == "failed"
    done = repo.plugin(f"--impl={path}", *FEW, "--impl-in-process")
    assert (done.returncode, "nlref/__init__.py has the name of a module" in done.text) == (2, True)


def test_code_in_pytests_process_is_restarted_in_processes_of_its_own(repo):
    source = f"""
        import os, nlref
        def document_kind(labels, fallback):
            here = os.getpid() == {os.getpid()}
            return nlref.document_kind(labels if here else labels[:1], fallback)
    """
    repo.save("mine.py", source)
    only = "--only=NL68.most-tokens/ties-in-fresh-processes,NL68.most-tokens/asked-again"
    done = repo.plugin("--impl=mine.py", "--impl-in-process", only)
    assert list(done.outcomes.values()) == ["passed", "failed"]
