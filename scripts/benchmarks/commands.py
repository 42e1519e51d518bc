"""Whole commands: their time and the peak memory of their largest process."""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from nlspec.tool.core.display import grid
from tests.blind_bugs.port_edits import port_with
from tests.helpers import (
    JS_PORT,
    ROOT,
    THREE_LINES,
    command_for,
    edited,
    environment,
    fiction_with,
    save,
)
from tests.lessons import as_script, real_lessons

# A child's peak starts at its parent's size, so a small process must stand between.
MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# Right on every worked case, so that generated input must find the fault, and be shrunk.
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
    """Checks of several kinds, beside a bare replay of one check's requests. Runs take turns."""
    right = "--cmd", command_for("node", JS_PORT)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        draft = save(folder / "draft.js", port_with("unclipped-counts", "noise-votes"))
        subtle = save(folder / "subtle.py", SUBTLE)
        requests = record_requests(folder / "sent")

        def check(*arguments, status=0):
            return partial(measured, "nlspec", "check", *arguments, status=status)

        def under_pytest(name, arguments):
            text = THREE_LINES.format(imports="import nlref", arguments=arguments)
            return partial(measured, "pytest", save(folder / f"test_{name}.py", text))

        replay = "scripts.benchmarks.replay", folder / "sent", "node", JS_PORT
        works = {
            "a bare replay": partial(measured, *replay),
            "the JavaScript port": check(*right),
            "the port, with --quick": check(*right, "--quick"),
            "the port, with --one-process": check(*right, "--one-process"),
            "the port, under pytest": under_pytest("port", f"command={right[1]!r}"),
            "a draft of the port with two bugs": check(
                "--cmd", command_for("node", draft), status=1
            ),
            "a right Python module": check("nlref"),
            "that module, in pytest's process": under_pytest("module", "nlref"),
            "a module whose bug needs shrinking": check(subtle, status=1),
            "the proof (plain pytest)": partial(measured, "pytest"),
        }
        runs = defaultdict(list)
        for _ in range(rounds):
            for title, work in works.items():
                runs[title].append(work())
        runs["a class of ten ports"].append(check(*right * 10)())
    floor, _ = min(runs["a bare replay"])
    best = {title: min(measures) for title, measures in runs.items()}
    rows = [[x, f"{s:.1f}", f"{s / floor:.2f}", f"{peak:.0f}"] for x, (s, peak) in best.items()]
    text = grid(["work", "seconds", "times the replay", "peak MB"], rows, "markdown")
    return f"{text}\n\nA full check sends {requests:,} different requests."


def sweep(seeds=100):
    """Beside a plain loop that runs the code of the two lessons under each seed."""
    lessons = [as_script(path) for path in real_lessons()]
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
