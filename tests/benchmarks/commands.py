"""Whole commands: their time and the peak memory of their largest process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nlspec.tool.basics.display import grid
from tests.helpers import JS_PORT, ROOT, command_for, edited, environment, fiction_with, save
from tests.port_edits import KNOWN

# A child's peak starts at its parent's size, so a small process must stand between.
MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Right on every fixed case, so that a law must find the fault and shrink it.
SUBTLE = """
import nlref
from nlref import *
def summarize(fiction, procedure, train, notes):
    answer = nlref.summarize(fiction, procedure, train, notes)
    return [text.replace("Çay вода", "") for text in answer]
"""


def measured(*arguments, status=0):
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", *map(str, arguments)]
    began = time.perf_counter()
    ended, peak = map(int, subprocess.check_output(command, cwd=ROOT, env=environment()).split())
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


def table():
    with tempfile.TemporaryDirectory() as folder:
        slipped = edited(
            JS_PORT.read_text("utf-8"), KNOWN["unclipped-counts"][1:], KNOWN["noise-votes"][1:]
        )
        wrong, subtle = (
            save(Path(folder) / "wrong.js", slipped),
            save(Path(folder) / "subtle.py", SUBTLE),
        )
        runs = {
            "the proof": measured("pytest"),
            "the reference, in process (pytest --impl)": measured("pytest", "--impl=nlref"),
            "check: a right module": measured("nlspec", "check", "nlref"),
            "check: a right program": measured(
                "nlspec", "check", "--cmd", command_for("node", JS_PORT)
            ),
            "check: a wrong module, shrunk": measured("nlspec", "check", subtle, status=1),
            "check: a wrong program, two diagnoses": measured(
                "nlspec", "check", "--cmd", command_for("node", wrong), status=1
            ),
            "sweep: 1,000 seeds": measured("nlspec", "sweep", "--seeds=1000"),
        }
    base = runs["the reference, in process (pytest --impl)"][0]
    rows = [
        [name, f"{seconds:.1f}", f"{seconds / base:.2f}" if "check" in name else "", f"{peak:.0f}"]
        for name, (seconds, peak) in runs.items()
    ]
    return grid(["command", "seconds", "times the run in process", "peak MB"], rows, "markdown")
