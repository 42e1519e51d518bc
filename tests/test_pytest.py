"""The pytest front: the proof, traceability, and other implementations."""

import os
import re
import sys

import pytest

from .helpers import JS_PORT, ROOT, command_for, edit, needs_node, run, run_pytest, save

UNCLIPPED = """
    from nlref import tokenize
    from nlref.text import ngrams

    def overlap(candidate, reference, n):
        found, wanted = ngrams(tokenize(candidate), n), ngrams(tokenize(reference), n)
        matched = sum(gram in wanted for gram in found)
        return {"precision": matched / (len(found) or 1), "recall": matched / (len(wanted) or 1)}
"""


def line_of(case):
    page = (ROOT / "spec/nlspec/notes/NL60.md").read_text("utf-8")
    return page.splitlines().index(f"```case {case}") + 1


def status(done, note):
    return re.search(rf"^{note} .*  ([a-z-]+)( +\d+/\d+)?$", done.stdout, re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("file", "old", "new", "note"),
    [
        ("notes.py", "1664525", "1664526", "NL56"),
        ("counting.py", "unused[item] -= 1", "unused[item] -= 0", "NL60"),
        ("notes.py", "MOST_DRAWS = 11", "MOST_DRAWS = 10", "NL56"),
        ("fiction.py", "KEYS = 2**32", "KEYS = 2**33", "NL56"),
        ("values.py", 'NONE = "none"', 'NONE = "O"', "NL65"),
        ("metrics.py", "after - 1", "after - 0", "NL67"),
    ],
)
def test_a_changed_constant_fails_the_right_note(clone, file, old, new, note):
    edit(clone / "reference/nlref" / file, (old, new))
    done = run_pytest("-k", "case", "--tb=no", cwd=clone)
    assert done.returncode == 1
    assert f"Look first at {note}" in done.stdout
    assert status(done, note) == "fail"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "notes/NL60.md",
            "## NL60.every-n",
            "## NL60.idle\nWords.\n\n## NL60.every-n",
            "NL60.idle has no check",
        ),
        ("laws/texts.py", '"NL59.balanced"', '"NL59.gone"', "names no rule"),
        ("notes/NL60.md", "case large-counts", "case repeat-in-the-reference", "stands twice"),
        ("notes/NL60.md", "## NL60.smaller-count\n", "", "a case must stand under a rule"),
        (
            "notes/NL60.md",
            "su yok, n: 1}",
            "su yok}",
            f"NL60.md:{line_of('repeating-a-word-buys-nothing')}",
        ),
        ("notes/NL64.md", "Builds on NL65.own-kind", "Builds on NL65.gone", "NL65.gone"),
        (
            "proof/test_snapshots.py",
            '@pytest.mark.rule("NL56.reproducible")',
            "",
            "needs a `rule` marker",
        ),
    ],
)
def test_collection_enforces_traceability(clone, file, old, new, message):
    edit(clone / "spec/nlspec" / file, (old, new))
    done = run_pytest("--collect-only", cwd=clone)
    assert done.returncode > 1
    assert message in done.text


def test_a_failure_shows_rule_call_answers_and_place(tmp_path):
    done = run_pytest(f"--impl={save(tmp_path / 'mine.py', UNCLIPPED)}", "--only=NL60", "--quick")
    assert done.returncode == 1
    for part in (
        "Each distinct n-gram matches",
        'overlap(candidate="su su", reference="su", n=1)',
        '{"precision": 0.5, "recall": 1}',
        '{"precision": 1.0, "recall": 2.0}',
        "at result.precision",
        f"(NL60.md:{line_of('repeating-a-word-buys-nothing')})",
        "unclipped-counts",
    ):
        assert part in done.stdout
    assert (status(done, "NL60"), status(done, "NL59")) == ("fail", "not-run")


def test_gaps_are_never_passes(tmp_path):
    target = f"--impl={save(tmp_path / 'mine.py', 'from nlref import balanced')}"
    done = run_pytest(target, "--only=NL59.balanced,NL59.commas,NL67.hit")
    assert (done.returncode, status(done, "NL59"), status(done, "NL67")) == (
        1,
        "partial",
        "not-implemented",
    )
    assert run_pytest(target, "--allow-partial", "--only=NL59", "--quick").returncode == 0
    assert run_pytest(target, "--allow-partial", "--only=NL67.hit").returncode == 2


def test_a_module_name_and_one_page():
    done = run_pytest("--impl=nlref", "--quick", "spec/nlspec/notes/NL68.md")
    assert (done.returncode, status(done, "NL68"), status(done, "NL67")) == (0, "pass", "not-run")


@needs_node
def test_a_program():
    done = run_pytest(
        f"--impl-cmd={command_for('node', JS_PORT)}", "--impl-strict", "--only=NL67", "--quick"
    )
    assert (done.returncode, status(done, "NL67")) == (0, "pass")


def test_the_debugger_opens_in_the_targets_code(tmp_path):
    target = save(
        tmp_path / "mine.py", "def spans(labels):\n    secret = 6 * 7\n    raise KeyError\n"
    )
    done = run_pytest(
        f"--impl={target}", "--only=spans", "-x", "--pdb", stdin="p secret + 100\nq\n"
    )
    assert "142" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--impl=nlref", "--force-regen"], "only the reference can regenerate"),
        (["--impl=nlref", "--regen-all"], "only the reference can regenerate"),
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
def test_bad_usage(arguments, message):
    done = run_pytest(*arguments)
    assert (done.returncode, message in done.text) == (2, True), done.text


def test_a_target_cannot_end_the_run_as_a_pass(tmp_path):
    target = save(tmp_path / "mine.py", "import os\ndef spans(labels):\n    os._exit(0)\n")
    done = run_pytest(f"--impl={target}", "--only=spans")
    assert (done.returncode, status(done, "NL67")) == (1, "fail")


OWN_TESTS = "def test_right():\n    pass\ndef test_wrong():\n    assert 1 == 2\n"
FEW = "--only=NL60.every-n", "--quick"


def test_a_users_own_tests_run_beside_the_checks(repo):
    repo.save("test_own.py", OWN_TESTS)
    done = repo.plugin("--impl=nlref", *FEW)
    assert (done.outcomes["test_right"], done.outcomes["test_wrong"]) == ("passed", "failed")
    assert "alone: conforms" in done.text
    assert done.returncode == 1


def test_outside_a_clone_the_printed_node_id_and_command_run(repo):
    repo.save("mine.py", UNCLIPPED)
    done = repo.plugin("--impl=mine.py", *FEW)
    node_id = re.search(r"^FAILED (\S+)", done.text, re.MULTILINE)[1]
    again = repo.plugin("--impl=mine.py", node_id)
    assert again.outcomes == {"NL60.every-n/repeated-bigram": "failed"}
    repeated = run("sh", "-c", re.search("repeat +(.*)", done.text)[1])
    assert repeated.stdout.startswith("fails: mine.py, only NL60.every-n/repeated-bigram")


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
    assert "alone: fails" in done.text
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
