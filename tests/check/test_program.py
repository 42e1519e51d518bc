"""Targets that break the protocol get a clear message, and leave nothing running."""

import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from tests.helpers import ROOT, check, command_for, environment, run, save, still_running

PROGRAM = ROOT / "tests/targets/misbehaving.py"


def habit(name):
    return "--cmd", command_for(sys.executable, PROGRAM, name)


def started(folder):
    path = folder / "pids"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def left_running(folder):
    return still_running(started(folder), seconds=3)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("exits-mid-run", "exited with status 0 without a reply"),
        ("always-crashes", "was killed by signal 6"),
        ("hangs", "gave no reply in 0.6 s"),
        ("has-children", "gave no reply"),
        ("no-flush", "flush each reply"),
        ("never-reads", "read a line at a time"),
        ("debug-prints", 'wrote "got a request" on standard output'),
        ("replies-twice", "Echo the id, once"),
        ("floods-stdout", "more than 4 MiB"),
        ("huge-extras", "more than 300,000 values"),
        ("deep", "nested too deeply"),
        ("wrong-id", "replied with id 0 to request"),
        ("no-version", '"jsonrpc": "2.0"'),
        ("invalid-utf8", "byte 0xFC, which is not UTF-8"),
        ("nan", "expected number, got NaN"),
        ("wrong-shape", "answered in the wrong shape"),
        ("refuses", "refused valid input"),
        ("escapes", r"\x1b[2J\x1b]0;owned\x07"),
    ],
)
@pytest.mark.slow
def test_a_bad_habit_fails(tmp_path, name, message):
    patience = (
        "--timeout=0.2"
        if name in ("hangs", "has-children", "no-flush", "never-reads")
        else "--timeout=20"
    )
    done = check(
        tmp_path,
        *habit(name),
        "--only=balanced",
        "--quick",
        patience,
        "--junit-xml=junit.xml",
    )
    assert (done.returncode, done.report["verdict"]) == (1, "fails")
    assert message in " ".join(done.stdout.split())
    assert "\x1b" not in done.text and done.report["diagnoses"] == []
    assert ElementTree.parse(tmp_path / "junit.xml").find(".//failure") is not None
    assert left_running(tmp_path) == []


@pytest.mark.parametrize("name", ["in-pieces", "floods-stderr", "never-ends"])
def test_a_harmless_habit_passes(tmp_path, name):
    assert check(tmp_path, *habit(name), "--only=balanced", "--quick").returncode == 0
    assert left_running(tmp_path) == []


@pytest.mark.parametrize("name", ["hangs", "always-crashes", "debug-prints"])
@pytest.mark.slow
def test_a_hopeless_target_is_given_up_on(tmp_path, name):
    done = check(tmp_path, *habit(name), "--timeout=0.2" if name == "hangs" else "--timeout=20")
    assert (
        done.report["verdict"] == "fails" and len(started(tmp_path)) <= 8 + 1
    )  # one start is sent nothing
    assert done.report["operations"]["baselines"] == "not-run"
    assert "crashed or timed out too often" in done.stdout


def test_a_crash_costs_one_case(tmp_path):
    done = check(tmp_path, *habit("crashes-once"), "--only=NL67.span-form", "--only=NL67.hit")
    assert [name for name, status in done.report["checks"].items() if status != "pass"] == [
        "NL67.span-form/empty-row"
    ]
    assert "| index out of range" in done.stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def spans(:\n", "SyntaxError: invalid syntax (impl.py, line 1)"),
        ("\nimport no_such_module\n", "No module named 'no_such_module' (impl.py, line 2)"),
        ("raise SystemExit(0)", "cannot load impl.py"),
        ("import os; os._exit(0)", "exited with status 0 before it was asked anything"),
        ("def helper(): pass", "implements nothing"),
    ],
)
def test_a_python_target_that_gets_no_verdict(tmp_path, source, message):
    save(tmp_path / "impl.py", source)
    save(tmp_path / "report.json", '{"verdict": "conforms"}')
    done = check(tmp_path, "impl.py")
    assert (done.returncode, done.report["verdict"]) == (2, None)
    assert message in done.stderr


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (("--cmd", "no-such-program"), "cannot start no-such-program"),
        (habit("exits-at-start"), "no licence file"),
    ],
)
def test_a_program_that_does_not_start(tmp_path, target, message):
    done = check(tmp_path, *target)
    assert (done.returncode, message in done.stderr) == (2, True), done.text


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True: pass", "gave no reply"),
        ("import os; os._exit(0)", "exited with status 0"),
        ("raise SystemExit(0)", "SystemExit: 0"),
        ("return labels[99]", "IndexError: list index out of range (impl.py, line 2)"),
        ("return [range]", "builtins.type"),
    ],
)
@pytest.mark.slow
def test_a_python_function_is_contained(tmp_path, body, message):
    save(tmp_path / "impl.py", f"def spans(labels):\n    {body}\n")
    patience = "--timeout=0.2" if "while" in body else "--timeout=20"
    done = check(tmp_path, "impl.py", "--only=spans", "--quick", patience)
    assert (done.returncode, message in done.stdout) == (1, True), done.text


LOOPING = """\
def spans(labels):
    return walk(labels)
def walk(labels):
    place = 0
    while place <= len(labels):
        for label in labels:
            print(label)
"""


@pytest.mark.slow
def test_an_endless_loop_is_shown_at_its_line_and_called_a_time_out(tmp_path):
    save(tmp_path / "döngü.py", LOOPING)
    flags = "--only=NL67.span-form/left-to-right", "--timeout=0.4", "--csv=class.csv"
    done = check(tmp_path, "döngü.py", *flags)
    assert "where     walk at döngü.py:5; see also spans (line 2)" in done.stdout
    assert "Does a loop never end?" in done.stdout and "flush" not in done.stdout
    assert done.report["findings"][0]["where"]["line"] == 5
    assert "spans timed out" in (tmp_path / "class.csv").read_text("utf-8")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupt_leaves_nothing_running(tmp_path, sent):
    command = [sys.executable, "-m", "nlspec", "check", *habit("has-children")]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment(),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may be ignoring it
    ) as harness:
        while len(started(tmp_path)) < 3 and harness.poll() is None:
            time.sleep(0.05)
        harness.send_signal(sent)
        assert harness.communicate(timeout=20)[1] == b"nlspec: interrupted.\n"
    assert (harness.returncode, left_running(tmp_path)) == (-sent, [])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", ["floods-stdout", "floods-stderr", "huge-answers"])
@pytest.mark.slow
def test_a_flood_does_not_fill_our_memory(tmp_path, name):
    script = (
        "import sys; from nlspec.tool.commands import main; main(sys.argv[1:]); "
        "print(open('/proc/self/status').read())"
    )
    done = run(
        sys.executable,
        "-c",
        script,
        "check",
        *habit(name),
        "--only=NL67.span-form",
        "--only=NL67.whole-labels",
        cwd=tmp_path,
    )
    assert int(done.stdout.split("VmHWM:")[1].split()[0]) < 300_000
