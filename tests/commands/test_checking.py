"""`nlspec check`: verdicts, reports, and the ways to name a Python target."""

import os
import re
import shlex
import subprocess
import sys
import venv
from xml.etree import ElementTree

import pytest

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.core.pages import pages
from tests.helpers import JS_PORT, check, command_for, environment, needs_node, nlspec, run, save
from tests.sources import UNCLIPPED


@needs_node
@pytest.mark.slow
@pytest.mark.xdist_group("every check")  # these share the generated calls
def test_the_javascript_implementation_conforms(tmp_path):
    done = check(tmp_path, "--cmd", command_for("node", JS_PORT), "--strict")
    assert (done.returncode, done.report["verdict"]) == (0, "conforms")
    assert done.report["notes"] == dict.fromkeys(pages(), "pass")
    assert done.report["operations"] == dict.fromkeys(OPERATIONS, "pass")
    assert (done.report["look_first"], done.report["diagnoses"]) == ([], [])


def test_the_report_of_a_wrong_and_partial_target(tmp_path):
    save(tmp_path / "my impl's.py", UNCLIPPED)
    done = check(tmp_path, "my impl's.py", "--junit-xml", "junit.xml")
    report = done.report
    assert (done.returncode, report["verdict"]) == (1, "fails")
    assert [report["notes"][n] for n in ("NL59", "NL60", "NL67")] == [
        "partial",
        "fail",
        "not-implemented",
    ]
    assert [report["operations"][o] for o in ("tokenize", "overlap", "spans")] == [
        "pass",
        "fail",
        "not-implemented",
    ]
    assert (report["look_first"], report["diagnoses"]) == (["NL60"], ["unclipped-counts"])
    assert {"nlspec", "spec", "hypothesis", "python"} == set(report["versions"])
    assert "Write next: balanced(precision, recall)" in done.stdout
    assert done.stdout.split("\n\n")[1].startswith("NL60.smaller-count: overlap gave a wrong")
    assert len(done.stdout.splitlines()) <= 30
    assert "\x1b" not in done.text and done.stderr == ""

    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert int(suite.get("tests")) == len(report["checks"])
    times = [float(case.get("time")) for case in suite]
    assert 0 < max(times) <= float(suite.get("time"))
    statuses = [*report["checks"].values()]
    assert int(suite.get("failures")) == statuses.count("fail") + statuses.count("not-implemented")
    assert int(suite.get("skipped")) == statuses.count("not-run")  # laws that lack an operation
    assert {(x.get("classname"), x.get("name")) for x in suite} == {
        (name[:4], name) for name in report["checks"]
    }

    again = check(tmp_path, *shlex.split(re.search("repeat +nlspec check (.*)", done.stdout)[1]))
    assert again.report["checks"] == {report["findings"][0]["check"]: "fail"}


def test_a_broken_tokenizer_is_one_finding(tmp_path):
    save(
        tmp_path / "impl.py",
        """
        import nlref.text
        nlref.text.tokenize.__code__ = (lambda text: text.upper().split()[::-1]).__code__
        from nlref import *
        """,
    )
    report = check(
        tmp_path, "impl.py", "--quick", *(f"--only=NL{n}" for n in (59, 60, 65, 71))
    ).report
    assert [f["method"] for f in report["findings"] if f["cause"]] == ["tokenize"]
    assert len(report["findings"]) > 3 and report["diagnoses"] == []


def test_state_between_calls_is_pointed_out(tmp_path):
    save(
        tmp_path / "impl.py",
        """
        import nlref
        def spans(labels, found=[]):
            found += nlref.spans(labels)
            return found
        """,
    )
    done = check(tmp_path, "impl.py", "--only=spans", "--quick")
    assert "It keeps state between calls" in done.stdout
    assert done.report["findings"][0]["repeat"] == "nlspec check impl.py --quick --only=spans"


def test_partial_and_selection(tmp_path):
    save(tmp_path / "impl.py", "from nlref import spans")
    assert check(tmp_path, "impl.py", "--quick").returncode == 1
    done = check(tmp_path, "impl.py", "--allow-partial")
    assert (done.returncode, done.report["verdict"]) == (0, "partial")
    done = check(tmp_path, "impl", "--only", "spans")
    assert (done.returncode, done.report["verdict"]) == (0, "conforms")
    assert (done.report["operations"]["overlap"], done.report["notes"]["NL60"]) == (
        "not-run",
        "not-run",
    )


def test_refusals_are_judged_only_under_strict(tmp_path):
    save(
        tmp_path / "impl.py",
        "def balanced(precision, recall):\n    return 2 * precision * recall / "
        "(precision + recall or 1)",
    )
    assert check(tmp_path, "impl.py", "--only=balanced").returncode == 0
    assert (
        "should have rejected this input"
        in check(tmp_path, "impl.py", "--only=balanced", "--strict").stdout
    )


def test_a_python_target_may_print_read_and_mutate(tmp_path):
    save(tmp_path / "lib/helper.py", "from nlref import spans")
    save(
        tmp_path / "lib/random.py",  # the name of a module that is already imported, too
        """
        import os, sys, helper
        print("loading ş")
        def spans(labels):
            print("debug"); os.write(1, b"raw\\n"); sys.stdin.read()
            found = helper.spans(labels)
            labels.clear()
            return tuple(map(tuple, found))
        """,
    )
    assert check(tmp_path, "lib/random.py", "--only=spans", "--quick").returncode == 0
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize("name", ["pack", "pack/", "pack/__init__.py", "pack/impl.py", "pack.impl"])
def test_a_target_in_a_package(tmp_path, name):
    save(tmp_path / "pack/__init__.py", "from .inner import spans")
    save(tmp_path / "pack/impl.py", "from .inner import spans")
    save(tmp_path / "pack/inner.py", "from nlref import spans")
    assert check(tmp_path, name, "--only=NL67.span-form").returncode == 0


def test_another_interpreter_needs_no_nlspec(tmp_path):
    venv.create(tmp_path / "bare")
    save(
        tmp_path / "impl.py",
        """
        import importlib.util
        assert not importlib.util.find_spec("hypothesis")
        def balanced(precision, recall):
            return 2 * precision * recall / (precision + recall or 1)
        """,
    )
    assert (
        check(tmp_path, "impl.py", "--python", "bare/bin/python", "--only=balanced").returncode == 0
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name one implementation"),
        (["impl.py", "--cmd", "x"], "name one implementation"),
        (["--cmd", "node 'impl.js"], "No closing quotation"),
        (["--cmd", " "], "the command is empty"),
        (["node impl.js"], "use --cmd"),
        (["impl.py", "--only", "NL99"], "is not a note"),
        (["impl.py", "--only", "NL67.refusals"], "add --strict"),
        (["impl.py", "--timeout", "0"], "above 0"),
        (["impl.py", "--python", "no-such-python"], "cannot start no-such-python"),
        (["impl.py", "--json", "absent/report.json"], "its folder is missing"),
        (["impl.py", "--json", "impl.py"], "also uses it"),
        (["--json", "impl.py"], "name one implementation"),
        (["impl.py", "--only", "overlap"], "implements none of the selected checks"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    target = save(tmp_path / "impl.py", "from nlref import spans")
    done = nlspec("check", *arguments, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.text
    assert target.read_text() == "from nlref import spans"


def on_a_terminal(*arguments, **env):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 100))
    command = [sys.executable, "-m", "nlspec", *arguments]
    with subprocess.Popen(
        command, stdout=theirs, stderr=theirs, env=environment(TERM="xterm", **env)
    ):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown.decode()


@pytest.mark.slow
def test_a_terminal_gets_progress_bar():
    shown = on_a_terminal("check", "nlref", "--only=NL67.hit")
    assert " checks/s" in shown and "conforms" in shown


def test_a_repeat_command_runs_whatever_is_in_the_files_name(tmp_path):
    name = "my\u00a0own\u200b '%s' $x\t.py"
    save(tmp_path / name, UNCLIPPED)
    printed = nlspec("check", name, "--only=NL60.every-n", "--quick", cwd=tmp_path).stdout
    again = run("sh", "-c", re.search("^  repeat +(.*)", printed, re.MULTILINE)[1], cwd=tmp_path)
    assert (again.returncode, "unclipped-counts" in again.stdout) == (1, True), again.text


def test_every_failing_operation_gets_a_finding_before_anything_else(tmp_path):
    names = "tokenize", "balanced", "random_stream", "content_ok", "spans", "token_accuracy"
    save(tmp_path / "impl.py", "".join(f"def {name}(**_): return 7\n" for name in names))
    blocks = check(tmp_path, "impl.py", "--quick").stdout.split("\n\n")
    assert [block.split()[1] for block in blocks[1:-1]] == list(names)
    assert all("  expected  " in block for block in blocks[1:-1])


@pytest.mark.parametrize(("flags", "failures"), [([], True), (["--allow-partial"], False)])
def test_junit_has_failures_exactly_when_the_run_fails(tmp_path, flags, failures):
    save(tmp_path / "impl.py", "from nlref import spans")
    done = check(tmp_path, "impl.py", "--quick", "--junit-xml=junit.xml", *flags)
    found = ElementTree.parse(tmp_path / "junit.xml").findall(".//failure")
    assert (bool(found), done.returncode) == (failures, failures)


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_the_users_pytest_settings_and_files_play_no_part(tmp_path, workers):
    for name in ("conftest.py", "token.py", "execnet.py", "theirs.py"):
        save(tmp_path / name, "raise SystemExit(0)")
    save(tmp_path / "pytest.ini", "[pytest]\naddopts = -k nothing")
    save(tmp_path / "mine/impl.py", UNCLIPPED)
    before = set(tmp_path.iterdir())
    flags = "--only=NL60.every-n", f"--workers={workers}"
    variables = {"PYTEST_ADDOPTS": "-k nothing", "PYTEST_PLUGINS": "theirs"}
    done = nlspec("check", "mine/impl.py", *flags, cwd=tmp_path, **variables)
    assert (done.returncode, done.stdout.count("(unclipped-counts)")) == (1, 1), done.text
    assert set(tmp_path.iterdir()) == before
