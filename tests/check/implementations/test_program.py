"""Programs that break the protocol get a clear message, and leave nothing running."""

import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from tests.helpers import ROOT, check, command_for, environment, run, save, still_running

PROGRAM = ROOT / "tests/samples/misbehaving.py"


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
        ("debug-prints", 'wrote "got a request" on standard output'),
        ("replies-twice", "Reply once to each request"),
        ("floods-stdout", "at most 4 MiB"),
        ("deep", "which is not a reply"),
        ("wrong-id", '"id": 1,'),
        ("no-version", '"jsonrpc": "2.0"'),
        ("invalid-utf8", "in UTF-8"),
        ("nan", "expected number, got NaN"),
        ("wrong-shape", "answered in the wrong shape"),
        ("refuses", "rejected valid input"),
        ("escapes", r"\x1b[2J\x1b]0;owned\x07"),
    ],
)
@pytest.mark.slow
def test_a_bad_habit_fails(tmp_path, name, message):
    patience = "--timeout=0.2" if name in ("hangs", "has-children") else "--timeout=20"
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


@pytest.mark.parametrize("name", ["no-flush", "never-reads"])
@pytest.mark.slow
def test_a_program_that_replies_to_nothing_has_no_verdict(tmp_path, name):
    done = check(tmp_path, *habit(name), "--timeout=0.2")
    assert (done.returncode, "end and flush each reply" in done.stderr) == (2, True)
    assert (len(started(tmp_path)), left_running(tmp_path)) == (2, [])


@pytest.mark.parametrize("fault", ["sys.exit('not yet implemented')", "time.sleep(99)"])
@pytest.mark.slow
def test_crashes_and_hangs_cost_only_their_own_operations(tmp_path, fault):
    program = f"""
        import json, sys, time, nlref
        for line in sys.stdin:
            request = json.loads(line)
            if request["method"] in ("tokenize", "overlap", "balanced"):
                {fault}
            function = getattr(nlref, request["method"], lambda: None)
            result = function(**request["params"])
            reply = {{"jsonrpc": "2.0", "id": request["id"], "result": result}}
            print(json.dumps(reply), flush=True)
    """
    command = command_for(sys.executable, save(tmp_path / "program.py", program))
    only = "--only=tokenize,overlap,balanced,spans,token_accuracy"
    done = check(tmp_path, "--cmd", command, only, "--quick", "--timeout=0.3")
    statuses = [done.report["operations"][name] for name in only[7:].split(",")]
    assert statuses == ["fail"] * 3 + ["pass"] * 2 and len(done.report["findings"]) == 3


def test_a_crash_costs_one_case(tmp_path):
    done = check(tmp_path, *habit("crashes-once"), "--only=NL67.span-form,NL67.no-spans")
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
        ("import os; os._exit(0)", "cannot load impl.py: It exited with status 0"),
        ("def helper(): pass", "implements none of the selected checks"),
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
        ("while True: labels.append(' ' * 2**22 + str(len(labels)))", "spans filled its memory"),
        ("return [range]", "builtins.type"),
    ],
)
@pytest.mark.slow
def test_a_python_function_is_contained(tmp_path, body, message):
    save(tmp_path / "impl.py", f"def spans(labels):\n    {body}\n")
    patience = "--timeout=0.2" if "pass" in body else "--timeout=20"
    done = check(tmp_path, "impl.py", "--only=NL67.span-form/empty-row", patience)
    assert (done.returncode, message in " ".join(done.stdout.split())) == (1, True), done.text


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
    assert "stopped it in walk (döngü.py, line" in done.stdout
    assert "Does a loop never end?" in " ".join(done.stdout.split()) and "flush" not in done.stdout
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
        while len(started(tmp_path)) < 2 and harness.poll() is None:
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
