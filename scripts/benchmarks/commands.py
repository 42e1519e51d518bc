"""Whole commands: their time and the peak memory of their largest process."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from nlspec.tool.core.display import grid
from tests.blind_bugs.port_edits import port_with
from tests.helpers import (
    JS_PORT,
    ROOT,
    THREE_LINES,
    command_for,
    environment,
    save,
)

# A child's peak starts at its parent's size, so a small process must stand between.
MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
TEN_TIMES = "--set=train_size=11000", "--set=held_out_size=5000"


def measured(*arguments, status=0, **env):
    """Run `python -m` with these arguments. Return the seconds and the peak megabytes."""
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", *map(str, arguments)]
    began = time.perf_counter()
    ended, peak = map(
        int, subprocess.check_output(command, cwd=ROOT, env=environment(**env)).split()
    )
    assert ended == status, arguments
    return time.perf_counter() - began, peak / (2**20 if os.uname().sysname == "Darwin" else 2**10)


def others():
    """The other commands, beside an empty run of Python."""
    with tempfile.TemporaryDirectory() as name:
        template = shutil.copy(ROOT / "examples/primer.md.jinja", name)
        works = {
            "Python doing nothing": lambda: measured("site"),
            "init fiction": lambda: measured(
                "nlspec", "init", "fiction", tempfile.mktemp(dir=name)
            ),
            "tables": partial(measured, "nlspec", "tables"),
            "tables, on 10 times the data": partial(measured, "nlspec", "tables", *TEN_TIMES),
            "sweep --seeds 100": partial(measured, "nlspec", "sweep", "--seeds=100"),
            "render, on the example lesson": partial(measured, "nlspec", "render", template),
        }
        return table("times as long as Python's start", best_of_three(works))


def best_of_three(works):
    """The runs take turns, so that a slow spell of the machine affects all of them."""
    rounds = [{title: work() for title, work in works.items()} for _ in range(3)]
    return {title: min(each[title] for each in rounds) for title in works}


def table(ratio, results):
    """Each time is also given as a multiple of the first."""
    floor, _ = next(iter(results.values()))
    rows = [[x, f"{s:.2f}", f"{s / floor:.1f}", f"{peak:.0f}"] for x, (s, peak) in results.items()]
    return grid(["run", "seconds", ratio, "peak MB"], rows, "markdown")


def record_requests(folder):
    """Save what each process of the JavaScript port is sent. Return how many requests differ."""
    folder.mkdir()
    measured("nlspec", "check", "--cmd", f"sh -c 'tee $(mktemp -p {folder}) | node {JS_PORT}'")
    distinct = set()
    for path in folder.iterdir():
        with path.open("rb") as lines:
            distinct |= {hash(line.partition(b'"method"')[2]) for line in lines}
    return len(distinct)


def checks():
    """Checks of several kinds, beside a bare replay of one check's requests."""
    right = "--cmd", command_for("node", JS_PORT)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        draft = save(folder / "draft.js", port_with("unclipped-counts", "noise-votes"))
        requests = record_requests(folder / "sent")

        def check(*arguments, status=0):
            return partial(measured, "nlspec", "check", *arguments, status=status)

        def under_pytest(name, arguments):
            text = THREE_LINES.format(imports="import nlref", arguments=arguments)
            return partial(measured, "pytest", save(folder / f"test_{name}.py", text))

        replay = "scripts.benchmarks.replay", folder / "sent", "node", JS_PORT
        results = best_of_three(
            {
                "only sending the same requests": partial(measured, *replay),
                "the JavaScript version": check(*right),
                "the same, with --quick": check(*right, "--quick"),
                "the same, under pytest": under_pytest("port", f"command={right[1]!r}"),
                "the same, with two bugs": check("--cmd", command_for("node", draft), status=1),
                "a correct Python file": check("nlref"),
                "the same, in pytest's process": under_pytest("module", "nlref"),
                "the proof (plain pytest)": partial(measured, "pytest"),
            }
        )
        results["a class of ten JavaScript versions"] = check(*right * 10)()
    text = table("times as long as the first row", results)
    return f"{text}\n\nA full check sends {requests:,} different requests."
