"""`nlspec check`: verdicts, reports, and the ways to name Python code."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.core.pages import pages
from tests.helpers import (
    CHECK,
    JS_PORT,
    check,
    command_for,
    environment,
    needs_node,
    nlspec,
    run,
    save,
)
from tests.sources import RAISING, UNCLIPPED


@needs_node
@pytest.mark.slow
@pytest.mark.xdist_group("every check")  # these share the generated calls
def test_the_javascript_implementation_conforms(tmp_path):
    done = check(tmp_path, "--cmd", command_for("node", JS_PORT), "--strict")
    assert (done.returncode, done.report["verdict"]) == (0, "conforms")
    assert done.report["notes"] == dict.fromkeys(pages(), "pass")
    assert done.report["operations"] == dict.fromkeys(OPERATIONS, "pass")
    assert (done.report["look_first"], done.report["diagnoses"]) == ([], [])


def test_the_json_and_junit_reports_agree_and_the_repeat_command_runs(tmp_path):
    name = "my\u00a0own\u200b '%s' $x\t.py"
    save(tmp_path / name, UNCLIPPED)
    only = "--only=NL60.every-n,NL59.commas,NL67.span-form/empty-row,NL59.balanced/perfect"
    done = check(tmp_path, name, only, "--junit-xml", "junit.xml")
    report, statuses = done.report, list(done.report["checks"].values())
    assert (done.returncode, report["verdict"], done.stderr) == (1, "fails", "")
    notes = [report["notes"][note] for note in ("NL59", "NL60", "NL67", "NL70")]
    assert notes == ["partial", "fail", "not-implemented", "not-run"]
    assert (report["look_first"], report["diagnoses"]) == (["NL60"], ["unclipped-counts"])
    assert {"nlspec", "spec", "hypothesis", "python"} == set(report["versions"])
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert suite.get("name").startswith("nlspec my")
    assert report["findings"][0]["failed_checks"] == statuses.count("fail")
    assert int(suite.get("failures")) == statuses.count("fail") + statuses.count("not-implemented")
    tests = [(case.get("classname"), case.get("name")) for case in suite]
    assert tests == [(name[:4], name) for name in report["checks"]]
    save(tmp_path / name, RAISING)
    again = run("sh", "-c", report["findings"][0]["repeat"], cwd=tmp_path)
    assert "(1 failed; only NL60.every-n/" in again.stdout, again.text


@pytest.mark.parametrize(("flags", "status"), [([], 1), (["--allow-partial"], 0)])
def test_junit_has_failures_exactly_when_the_run_fails(tmp_path, flags, status):
    save(tmp_path / "impl.py", "from nlref import spans")
    done = check(tmp_path, "impl", "--only=NL67.span-form,NL68.tie", "--junit-xml=j.xml", *flags)
    found = ElementTree.parse(tmp_path / "j.xml").findall(".//failure")
    assert (bool(found), done.returncode, done.report["verdict"]) == (status, status, "partial")
    assert ("add --allow-partial" in " ".join(done.stdout.split())) == bool(status)


@pytest.mark.parametrize(
    "arguments", [["absent.py"], ["nlref", "--only=NL600"], ["nlref", "--no-such-flag"], []]
)
def test_an_earlier_verdict_does_not_outlive_a_run_that_has_none(tmp_path, arguments):
    reports = ["--json=report.json", "--junit-xml=report.xml"]
    assert nlspec(*CHECK.split()[1:], *reports, cwd=tmp_path).returncode == 0
    assert nlspec("check", *arguments, *reports, cwd=tmp_path).returncode == 2
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["verdict"] is None and report["error"]
    assert ElementTree.parse(tmp_path / "report.xml").find("testsuite").get("errors") == "1"


def test_python_code_may_print_read_and_mutate(tmp_path):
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
    assert check(tmp_path, "lib/random.py", "--only=NL67.span-form").returncode == 0
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize("name", ["pack", "pack/", "pack/__init__.py", "pack/impl.py", "pack.impl"])
def test_an_implementation_in_a_package(tmp_path, name):
    save(tmp_path / "pack/__init__.py", "from .inner import spans")
    save(tmp_path / "pack/impl.py", "from .inner import spans")
    save(tmp_path / "pack/inner.py", "from nlref import spans")
    assert check(tmp_path, name, "--only=NL67.span-form").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name one implementation"),
        (["impl.py", "--cmd", "x"], "name one implementation"),
        (["--cmd", "node 'impl.js"], "No closing quotation"),
        (["--cmd", " "], "the command is empty"),
        (["impl.py", "--only", "NL99"], "is not a note"),
        (["impl.py", "--only", "NL67.refusals"], "add --strict"),
        (["impl.py", "--python", "no-such-python"], "cannot start no-such-python"),
        (["impl.py", "--json", "absent/report.json"], "its folder is missing"),
        (["impl.py", "--json", "impl.py"], "also uses it"),
        (["--json", "impl.py"], "name one implementation"),
        (["impl.py", "--only", "NL60.every-n"], "implements none of the selected checks"),
        (["impl.py", "--only", "tokenize", "--own-tokens"], "does not test `tokenize`"),
        (["impl.py", "b.py", "--known=k"], "are for one implementation"),
        (["impl.py", "b.py", "--only=NL6"], "is not a note"),
        (["b.py", "impl.py", "--csv=impl.py"], "also uses it"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    target = save(tmp_path / "impl.py", "from nlref import spans")
    done = nlspec("check", *arguments, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.text
    assert target.read_text() == "from nlref import spans"


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar():
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 100))
    command, shown = [sys.executable, "-m", "nlspec", "check", "nlref", "--only=NL67.hit"], b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment(TERM="xterm")):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b" checks/s" in shown and b"conforms" in shown
