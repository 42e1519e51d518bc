"""A program that misbehaves gets a clear message, and leaves nothing running."""

import signal
import sys
from xml.etree import ElementTree

import pytest

from tests.helpers import check, command_for, run, save, start_until, still_running

ONE = "--only=NL59.balanced/perfect"
# It answers as the reference does, once `start` has run, and `fault` has run for each request.
PROGRAM = r"""
import json, os, subprocess, sys, time, nlref
def note(pid):
    print(pid, file=open("pids", "a"))
def send(data):
    sys.stdout.buffer.write(data)
    sys.stdout.flush()
def flood(stream):
    stream.buffer.writelines([b"x" * 2**20] * 400)
note(os.getpid())
{start}
for line in sys.stdin.buffer:
    request = json.loads(line.decode({decoding}))
    reply = dict(jsonrpc="2.0", id=request["id"])
    if not hasattr(nlref, request["method"]):
        reply["error"] = dict(code=-32601)
    else:
        reply["result"] = getattr(nlref, request["method"])(**request["params"])
        {fault}
    send(json.dumps(reply).encode() + b"\n")
"""
# One child is a daemon, which keeps the pipes open.
WITH_CHILDREN = """
note(subprocess.Popen(["sleep", "120"]).pid)
subprocess.Popen(["sleep", "8"], start_new_session=True)
"""
IN_PIECES = r"""
def send(data, whole=send):
    for piece in (b"\xef\xbb", b"\xbf" + data[:9], data[9:-1], b"\r\n"):
        whole(piece)
        time.sleep(0.001)
"""
ESCAPES = {"result": None, "error": {"code": 1, "message": "\x1b[2J\x07\x00<![CDATA[\ud800"}}
HANGS = {"start": WITH_CHILDREN, "fault": "time.sleep(120)"}


def program(path, start="", fault="", decoding=""):
    save(path, PROGRAM.format(start=start, fault=fault, decoding=decoding))
    return "--cmd", command_for(sys.executable, path)


def check_program(folder, *flags, **habit):
    return check(folder, *program(folder / "program.py", **habit), "--quick", *flags)


def started(folder):
    path = folder / "pids"
    return [int(pid) for pid in path.read_text().split()] if path.exists() else []


def flat(done):
    return " ".join(done.text.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habit", "status", "said"),
    [
        ({"fault": "os.abort()"}, 1, "was killed by signal 6"),
        (HANGS, 1, "gave no reply in 0.9 s"),
        ({"fault": "print('got it', flush=True)"}, 1, "wrote `got it` on standard output"),
        ({"fault": "reply['result'] = float('nan')"}, 1, "expected number, got NaN"),
        ({"fault": f"reply |= {ESCAPES}"}, 1, r"\x1b[2J\x07"),
        ({"start": "send = lambda data: os.write(1, data[:-1])"}, 2, "end and flush each reply"),
        ({"start": "time.sleep(120)"}, 2, "end and flush each reply"),
        ({"start": "sys.exit('no licence file')"}, 2, "no licence file"),
        ({"start": IN_PIECES}, 0, ""),
        ({"start": "import atexit; atexit.register(time.sleep, 120)"}, 0, ""),
    ],
)
def test_a_habit_is_described_and_nothing_is_left_running(tmp_path, habit, status, said):
    seconds = 0.3 if "reply" in said else 20  # those habits are waited out
    done = check_program(tmp_path, ONE, f"--timeout={seconds}", "--junit-xml=junit.xml", **habit)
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


@pytest.mark.slow
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_running(tmp_path, sent):
    words = "nlspec", "check", *program(tmp_path / "program.py", **HANGS), "--only=balanced"
    command = start_until(lambda pid: len(started(tmp_path)) == 2, *words, cwd=tmp_path)
    command.send_signal(sent)
    assert command.communicate(timeout=20)[1] == "nlspec: interrupted.\n"
    assert (command.returncode, still_running(started(tmp_path), seconds=3)) == (-sent, [])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_flood_does_not_fill_our_memory(tmp_path):
    script = "from nlspec.tool.commands import main\n"
    floods = "flood(sys.stdout)", "flood(sys.stderr)", "reply['result'] = [[]] * 140_000"
    for number, fault in enumerate(floods):
        flags = *program(tmp_path / f"{number}.py", fault=fault), "--only=NL67.span-form/empty-row"
        script += f"main({['check', *flags]})\n"
    script += "print(open('/proc/self/status').read())"
    done = run(sys.executable, "-c", script, cwd=tmp_path)
    assert "at most 4 MiB" in flat(done) and "conforms" in done.stdout
    assert int(done.stdout.split("VmHWM:")[1].split()[0]) < 300_000
