"""The pytest front: the proof, traceability, and other implementations."""

import os
import re
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.laws import law_checks
from nlspec.tool.check.options import Options
from nlspec.tool.check.suite import own_checks
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.pages import cases, pages, read_page, rules
from tests.helpers import (
    JS_PORT,
    ROOT,
    command_for,
    edit,
    edited,
    needs_node,
    run,
    run_pytest,
    save,
)
from tests.measures import examined
from tests.sources import OWN_TESTS, UNCLIPPED


def line_of(case):
    page = (ROOT / "spec/nlspec/notes/NL60.md").read_text("utf-8")
    return page.splitlines().index(f"```case {case}") + 1


def verdict(done):
    return re.findall(r"^([a-z ]+): .* seed \d+\)$", done.text, re.MULTILINE)[-1]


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
    """The cases are those of the proof. test_laws.py runs the proof itself on such a change."""
    copy = shutil.copytree(ROOT / "reference/nlref", tmp_path / "nlref")
    edit(copy / file, (old, new))
    target = PythonProgram(Options(str(save(tmp_path / "impl.py", "from nlref import *"))))
    assert (
        examined(target, [x for x in cases() if not x.strict or note == "NL56"]).look_first[0]
        == note
    )


@pytest.fixture
def edit_page(tmp_path, monkeypatch):
    """Puts an edited page in the place of the real one."""

    def edit_page(note, old, new):
        text = edited(pages()[note].path.read_text("utf-8"), (old, new))
        monkeypatch.setitem(pages(), note, read_page(save(tmp_path / f"{note}.md", text)))
        rules.cache_clear()

    yield edit_page
    rules.cache_clear()


@pytest.mark.parametrize(
    ("note", "old", "new", "message"),
    [
        ("NL60", "## NL60.every-n", "## NL60.idle\nWords.\n\n## NL60.every-n", "idle has no check"),
        ("NL59", "## NL59.balanced\n", "## NL59.renamed\n", "no rule"),
        ("NL60", "case large-counts", "case repeat-in-the-reference", "appears twice"),
        ("NL60", "## NL60.smaller-count\n", "", "a case must stand under a rule"),
        ("NL60", "su yok, n: 1}", "su yok}", f"md:{line_of('repeating-a-word-buys-nothing')}:"),
        ("NL64", "Builds on NL65.own-kind", "Builds on NL65.gone", "NL65.gone"),
    ],
)
def test_every_check_is_traced_to_a_rule(edit_page, note, old, new, message):
    with pytest.raises(UserError, match=message):
        edit_page(note, old, new)
        own_checks.__wrapped__()


def test_a_law_must_name_a_rule(monkeypatch):
    laws = [replace(law_checks()[0], rule="NL59.gone")]
    monkeypatch.setattr("nlspec.tool.check.suite.law_checks", lambda: laws)
    with pytest.raises(UserError, match=r"gone/.* names no rule"):
        own_checks.__wrapped__()


def test_a_test_of_the_proof_must_name_a_rule(repo, monkeypatch):
    monkeypatch.setattr("nlspec.tool.plugin.proof.PROOF", repo.path)
    repo.save("test_own.py", OWN_TESTS)
    done = repo.plugin()
    assert done.returncode > 1
    assert "needs a `rule` marker" in done.text


def test_a_failure_shows_rule_call_answers_and_place(repo):
    repo.save("mine.py", UNCLIPPED)
    done = repo.plugin("--impl=mine.py", "--only=NL60", "--quick")
    assert done.returncode == 1
    for part in (
        "Each distinct n-gram matches",
        'overlap(candidate="su su su", reference="su yok", n=1)',
        '{"precision": 0.3333333333333333, "recall": 0.5}',
        '{"precision": 1.0, "recall": 1.5}',
        "at result.precision",
        f"(NL60.md:{line_of('repeating-a-word-buys-nothing')})",
        "unclipped-counts",
    ):
        assert part in done.text


def test_missing_check_are_never_passes(repo):
    repo.save("mine.py", "from nlref import balanced")
    done = repo.plugin("--impl=mine.py", "--only=NL59.balanced,NL59.commas,NL67.hit", "--quick")
    assert done.returncode == 1
    assert verdict(done) == "partial"
    assert repo.plugin("--impl=mine.py", "--allow-partial", "--only=NL67.hit").returncode == 2


def test_a_module_name_and_one_page():
    done = run_pytest("--impl=nlref", "--quick", "spec/nlspec/notes/NL68.md")
    assert (done.returncode, "all passed: NL68." in done.text) == (0, True)


@needs_node
def test_a_program(repo):
    done = repo.plugin(
        f"--cmd={command_for('node', JS_PORT)}", "--strict", "--only=NL67", "--quick"
    )
    assert (done.returncode, verdict(done)) == (0, "quick subset passed")


def test_the_debugger_opens_in_the_targets_code(tmp_path):
    target = save(
        tmp_path / "mine.py", "def spans(labels):\n    secret = 6 * 7\n    raise KeyError\n"
    )
    done = run_pytest(
        f"--impl={target}",
        "--only=NL67.span-form/empty-row",
        "-x",
        "--pdb",
        stdin="p secret + 100\nq\n",
    )
    assert "142" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--impl=nlref", "--force-regen"], "go with the proof"),
        (["--impl=nlref", "--regen-all"], "go with the proof"),
        (["--impl=absent.py"], "there is no file absent.py"),
        (["--impl=absent"], "No module named 'absent'"),
        (["--impl=nlref", "--impl-cmd=x"], "not both"),
        (["--impl-cmd=no-such-program"], "cannot start no-such-program"),
        (
            [f"--impl-cmd={command_for(sys.executable, '-c', 'pass')}"],
            "before it was asked anything",
        ),
        (["--only=overlpa"], "Did you mean overlap?"),
    ],
)
def test_bad_usage(repo, arguments, message):
    done = repo.plugin(*arguments, "--only=NL60")
    assert (done.returncode, message in done.text) == (2, True), done.text


def test_a_target_cannot_end_the_run_as_a_pass(repo):
    repo.save("mine.py", "import os\ndef spans(labels):\n    os._exit(0)\n")
    done = repo.plugin("--impl=mine.py", "--only=NL67.span-form/empty-row")
    assert (done.returncode, verdict(done)) == (1, "fails")


@pytest.mark.parametrize("is_measuring", [False, True])
def test_coverage_brings_a_target_into_the_process_only_if_it_is_on(
    repo, monkeypatch, is_measuring
):
    """pytest-cov imports it as soon as it is installed."""
    coverage = SimpleNamespace(Coverage=SimpleNamespace(current=lambda: is_measuring or None))
    monkeypatch.setitem(sys.modules, "coverage", coverage)
    repo.save(
        "mine.py", f"import os\nspans = lambda labels: [] if os.getpid() == {os.getpid()} else 0"
    )
    done = repo.plugin("--impl=mine.py", "--only=NL67.span-form/empty-row")
    assert done.returncode == (0 if is_measuring else 1)


FEW = "--only=NL60.every-n", "--quick"


def test_a_users_own_tests_run_beside_the_checks(repo):
    repo.save("test_own.py", OWN_TESTS)
    done = repo.plugin("--impl=nlref", *FEW)
    assert (done.outcomes["test_right"], done.outcomes["test_wrong"]) == ("passed", "failed")
    assert "quick subset passed: nlref" in done.text
    assert done.returncode == 1


def test_outside_a_clone_the_printed_node_id_and_command_run(repo):
    repo.save("mine.py", UNCLIPPED)
    done = repo.plugin("--impl=mine.py", *FEW)
    node_id = re.search(r"^FAILED (\S+)", done.text, re.MULTILINE)[1]
    again = repo.plugin("--impl=mine.py", node_id)
    assert again.outcomes == {"NL60.every-n/repeated-bigram": "failed"}
    repeated = run("sh", "-c", re.search("repeat +(.*)", done.text)[1])
    assert repeated.stdout.startswith("fails: mine.py (1 failed; only NL60.every-n/repeated-b")


def test_a_users_xfail_mark_is_honoured(repo):
    repo.save("mine.py", UNCLIPPED)
    repo.save(
        "conftest.py",
        """
        import pytest
        def pytest_collection_modifyitems(items):
            for item in items:
                item.add_marker(pytest.mark.xfail)
        """,
    )
    done = repo.plugin("--impl=mine.py", *FEW)
    assert "fails: mine.py" in done.text
    assert done.returncode == 0


def test_a_target_in_process_is_restarted_in_processes_of_its_own(repo):
    repo.save(
        "mine.py",
        f"""
        import os, nlref
        def document_kind(labels, fallback):
            here = os.getpid() == {os.getpid()}
            return nlref.document_kind(labels if here else labels[:1], fallback)
        """,
    )
    only = "--only=NL68.most-tokens/ties-in-fresh-processes,NL68.most-tokens/asked-again"
    done = repo.plugin("--impl=mine.py", "--impl-in-process", only)
    assert list(done.outcomes.values()) == ["passed", "failed"]
