"""A program that misbehaves gets a clear message, and leaves nothing running."""

import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from tests.helpers import ROOT, check, command_for, environment, run, save, still_running

ONE = "--only=NL59.balanced/perfect"
PROGRAM = """
import json, sys, time, nlref
for line in sys.stdin.buffer:
    request = json.loads(line.decode({decoding}))
    reply = {{"jsonrpc": "2.0", "id": request["id"]}}
    {fault}
    if "error" not in reply:
        reply["result"] = getattr(nlref, request["method"], dict)(**request["params"])
    print(json.dumps(reply), flush=True)
"""


def check_program(folder, *flags, fault="", decoding=""):
    path = save(folder / "program.py", PROGRAM.format(fault=fault, decoding=decoding))
    return check(folder, "--cmd", command_for(sys.executable, path), "--quick", *flags)


def habit(name):
    return "--cmd", command_for(sys.executable, ROOT / "tests/samples/misbehaving.py", name)


def started(folder):
    path = folder / "pids"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def flat(done):
    return " ".join(done.text.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "status", "said"),
    [
        ("always-crashes", 1, "was killed by signal 6"),
        ("has-children", 1, "gave no reply in 0.9 s"),
        ("debug-prints", 1, "wrote `got a request` on standard output"),
        ("nan", 1, "expected number, got NaN"),
        ("escapes", 1, r"\x1b[2J\x1b]0;owned\x07"),
        ("no-flush", 2, "end and flush each reply"),
        ("never-reads", 2, "end and flush each reply"),
        ("exits-at-start", 2, "no licence file"),
        ("in-pieces", 0, ""),
        ("never-ends", 0, ""),
    ],
)
def test_a_habit_is_described_and_nothing_is_left_running(tmp_path, name, status, said):
    seconds = 0.3 if name in ("has-children", "no-flush", "never-reads") else 20
    done = check(tmp_path, *habit(name), ONE, f"--timeout={seconds}", "--junit-xml=junit.xml")
    assert (done.returncode, said in flat(done), "\x1b" in done.text) == (status, True, False)
    failure = ElementTree.parse(tmp_path / "junit.xml").find(".//failure")
    assert failure is not None or status != 1
    assert still_running(started(tmp_path), seconds=3) == []


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["sys.exit('not yet implemented')", "time.sleep(99)"])
def test_crashes_and_hangs_cost_only_their_own_operations(tmp_path, fault):
    fault = f"if request['method'] in ('tokenize', 'overlap', 'balanced'): {fault}"
    only = f"{ONE},NL59.lower-case,NL60.smaller-count,NL67.span-form"
    report = check_program(tmp_path, only, "--timeout=0.3", fault=fault).report
    assert (len(report["findings"]), report["rules"]["NL67.span-form"]) == (3, "pass")


def test_a_crash_costs_one_case_and_shows_the_start_of_standard_error(tmp_path):
    fault = r"if request['params'] == {'labels': []}: sys.exit('panic\n' + '\tmain.go:12\n' * 5000)"
    done = check_program(tmp_path, "--only=NL67.span-form,NL67.no-spans", fault=fault)
    failed = [name for name, status in done.report["checks"].items() if status != "pass"]
    assert failed == ["NL67.span-form/empty-row"] and "| panic | main.go:12" in flat(done)


def test_if_only_long_requests_fail_that_is_said_once_at_the_top(tmp_path):
    only = "--only=NL60,NL67.span-form,NL67.maximal-run,NL56.stream-start"
    done = check_program(tmp_path, only, fault="if len(line) > 4096: sys.exit(0)")
    assert done.stdout.split("\n\n")[1].startswith("Long requests fail."), done.stdout
    assert flat(done).count("buffer") == 1 < flat(done).count("on a long request")
    assert "buffer" not in check_program(tmp_path, ONE, fault="sys.exit(0)").text


def test_a_failure_on_other_letters_asks_about_utf_8(tmp_path):
    done = check_program(tmp_path, "--only=NL59.lower-case", decoding="'cp1252', 'replace'")
    assert "read and write UTF-8?" in flat(done), done.stdout


def test_rejecting_everything_passes_no_strict_check(tmp_path):
    fault = "reply['error'] = {'code': -32602, 'message': 'Bad params'}"
    done = check_program(tmp_path, "--only=balanced", "--strict", fault=fault)
    assert set(done.report["checks"].values()) == {"fail"}


@pytest.mark.slow
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_running(tmp_path, sent):
    with subprocess.Popen(
        [sys.executable, "-m", "nlspec", "check", *habit("has-children"), "--only=balanced"],
        cwd=tmp_path,
        env=environment(),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may be ignoring it.
    ) as command:
        while len(started(tmp_path)) < 2 and command.poll() is None:
            time.sleep(0.05)
        command.send_signal(sent)
        assert command.communicate(timeout=20)[1] == b"nlspec: interrupted.\n"
    assert (command.returncode, still_running(started(tmp_path), seconds=3)) == (-sent, [])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_flood_does_not_fill_our_memory(tmp_path):
    script = "from nlspec.tool.commands import main\n"
    for name in ("floods-stdout", "floods-stderr", "huge-answers"):
        script += f"main({['check', *habit(name), '--only=NL67.span-form/empty-row']})\n"
    done = run(
        sys.executable, "-c", f"{script}print(open('/proc/self/status').read())", cwd=tmp_path
    )
    assert "at most 4 MiB" in flat(done) and "conforms" in done.stdout
    assert int(done.stdout.split("VmHWM:")[1].split()[0]) < 300_000
