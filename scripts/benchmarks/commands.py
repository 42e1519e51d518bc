"""Whole commands: their time and the peak memory of their largest process."""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path

from nlspec.tool.core.display import grid
from nlspec.tool.core.documents import Document
from tests.helpers import (
    JS_PORT,
    ROOT,
    THREE_LINES,
    command_for,
    edited,
    environment,
    fiction_with,
    handed,
    save,
)
from tests.strangers.port_edits import port_with

# A child's peak starts at its parent's size, so a small process must stand between.
MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Right on every worked case, so that generated input must find the fault, and be reduced.
SUBTLE = """
import nlref
from nlref import *
def document_kind(labels, fallback):
    return nlref.document_kind([label[:500] for label in labels], fallback)
"""


def measured(*arguments, status=0, **env):
    """Of Python with these arguments, the first of which is a module."""
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", *map(str, arguments)]
    began = time.perf_counter()
    ended, peak = map(
        int, subprocess.check_output(command, cwd=ROOT, env=environment(**env)).split()
    )
    assert ended == status, arguments
    return time.perf_counter() - began, peak / (2**20 if os.uname().sysname == "Darwin" else 2**10)


def scale():
    with tempfile.TemporaryDirectory() as folder:

        def tables(train, held_out):
            sizes = ("size = 1100", f"size = {train}"), ("size = 500\n", f"size = {held_out}\n")
            path = fiction_with(Path(folder) / "fiction.toml", *sizes)
            return min(measured("nlspec", "tables", "--fiction", path) for _ in range(3))

        idle, runs = tables(1, 1), {k: tables(1100 * k, 500 * k) for k in (1, 10, 100)}
    rows = [
        [
            k,
            f"{seconds:.2f}",
            f"{peak:.0f}",
            f"{(seconds - idle[0]) / k:.2f}",
            f"{(peak - idle[1]) / k:.1f}",
        ]
        for k, (seconds, peak) in runs.items()
    ]
    return grid(
        [
            "corpora",
            "seconds",
            "peak MB",
            "seconds a corpus, after start-up",
            "MB a corpus, after start-up",
        ],
        rows,
        "markdown",
    )


def record_requests(folder):
    """Save what each process of the JavaScript port is sent. Return how many requests differ."""
    folder.mkdir()
    measured("nlspec", "check", "--cmd", f"sh -c 'tee $(mktemp -p {folder}) | node {JS_PORT}'")
    distinct = set()
    for path in folder.iterdir():
        with path.open("rb") as lines:
            distinct |= {hash(line.partition(b'"method"')[2]) for line in lines}
    return len(distinct)


def checks(rounds=3):
    """A check beside a bare replay of its own requests and starts. Runs take turns."""
    right = "--cmd", command_for("node", JS_PORT)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def check(*arguments, cache="kept"):
            return measured("nlspec", "check", *arguments, XDG_CACHE_HOME=str(folder / cache))

        def replay(times):
            return measured("scripts.benchmarks.replay", folder / "sent", times, "node", JS_PORT)

        requests = record_requests(folder / "sent")
        check(*right)
        runs = defaultdict(list)
        for number in range(rounds):
            runs["a bare replay"].append(replay(1))
            runs["a repeated check"].append(check(*right))
            runs["the first check, with nothing prepared"].append(check(*right, cache=str(number)))
        runs["ten bare replays"].append(replay(10))
        runs["a class of ten"].append(check(*right * 10))
    rows = []
    for name, measures in runs.items():
        seconds, peak = min(measures)
        floor, _ = min(runs["ten bare replays" if "ten" in name else "a bare replay"])
        rows.append([name, f"{seconds:.1f}", f"{seconds / floor:.2f}", f"{peak:.0f}"])
    text = grid(["work", "seconds", "times the replay", "peak MB"], rows, "markdown")
    return f"{text}\n\nA full check sends {requests:,} different requests."


def first_runs(rounds=3):
    """A full run under pytest with an empty cache, beside a repeated one. Runs take turns."""
    targets = {
        "the JavaScript port": f"command={command_for('node', JS_PORT)!r}",
        "a module": "nlref",
    }
    rows = []
    for title, arguments in targets.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            text = THREE_LINES.format(imports="import nlref", arguments=arguments)
            test = save(folder / "test_mine.py", text)
            runs = [
                [measured("pytest", test, XDG_CACHE_HOME=str(folder / str(n)))[0] for _ in range(2)]
                for n in range(rounds)
            ]
        first, repeated = map(min, zip(*runs, strict=True))
        rows.append([title, f"{first:.1f}", f"{repeated:.1f}", f"{first / repeated:.2f}"])
    return grid(["under pytest", "first run, s", "repeated, s", "times"], rows, "markdown")


def table():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wrong = save(folder / "wrong.js", port_with("unclipped-counts", "noise-votes"))
        right = "--cmd", command_for("node", JS_PORT)

        def check(*arguments, status=0):
            return measured("nlspec", "check", *arguments, status=status)

        check(*right)  # so that the calls are prepared
        runs = {
            "the proof": measured("pytest"),
            "check: a right program": check(*right),
            "check: the same, with --quick": check(*right, "--quick"),
            "check: the same, with --one-process": check(*right, "--one-process"),
            "check: a right module": check("nlref"),
            "check: a wrong module, reduced": check(save(folder / "subtle.py", SUBTLE), status=1),
            "check: a wrong program, two diagnoses": check(
                "--cmd", command_for("node", wrong), status=1
            ),
            "sweep: 300 seeds": measured("nlspec", "sweep", "--seeds=300"),
        }
    base = runs["check: a right program"][0]
    rows = [
        [name, f"{seconds:.1f}", f"{seconds / base:.2f}" if "check" in name else "", f"{peak:.0f}"]
        for name, (seconds, peak) in runs.items()
    ]
    return grid(["command", "seconds", "times a right program's", "peak MB"], rows, "markdown")


def sweep(seeds=100):
    """Beside a plain loop that runs the code of the two lessons under each seed."""
    lessons = [Document(handed("NLSPEC_LESSONS") / f"lesson-{n}.txt").code for n in (1, 2)]
    began = time.perf_counter()
    for k in range(1, seeds + 1):
        for code in lessons:
            with redirect_stdout(io.StringIO()):
                exec(edited(code, ("20260218", str(20260218 + 1600 * k))), {})
    loop = time.perf_counter() - began
    rows = [["the lessons' two scripts, in a loop", f"{loop:.1f}", ""]]
    for flags in (["--only=four-winners"], ["--only=four-winners", "--workers=1"], []):
        seconds, _ = measured("nlspec", "sweep", f"--seeds={seeds}", *flags)
        rows.append([" ".join(["nlspec sweep", *flags]), f"{seconds:.1f}", f"{loop / seconds:.1f}"])
    return grid([f"{seeds} seeds", "seconds", "times as fast"], rows, "markdown")
