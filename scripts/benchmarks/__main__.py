"""The benchmark: `python -m scripts.benchmarks [PART...]`.

It prints its tables and writes them into docs/figures.md. Results are checked equal before
anything is timed, and every ratio comes from this one run.
"""

import os
import platform
import sys

from scripts.manual import rewrite

from . import commands, scoring

PARTS = {"checks": commands.checks, "commands": commands.others, "scoring": scoring.table}

for name in sys.argv[1:] or PARTS:
    text = PARTS[name]()
    print(text, end="\n\n", flush=True)
    rewrite(f"benchmark-{name}", text)

machine = f"{os.cpu_count()} cores, {platform.machine()} {platform.system()}"
python = ".".join(platform.python_version_tuple()[:2])
rewrite("benchmark-machine", f"Measured on {machine}, Python {python}.")
