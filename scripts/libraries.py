"""`python -m scripts.libraries PART...` puts the libraries to `nlspec check`, as their users would.

known       writes each library's file of known failures again
planted     checks each adapter with each of its planted bugs, and counts the runs that fail
unchanged   checks the adapters that have planted bugs as they are, ten times each
"""

import sys
import tempfile
from pathlib import Path

from nlspec.tool.core.parallel import cores, in_parallel
from tests.blind_bugs.planted import PLANTED
from tests.helpers import command_for, nlspec, save
from tests.libraries import LIBRARIES

RUNS = 10


def run(library, edits, *flags, **variables):
    flags += ("--own-tokens",) * library.own_tokens
    if library.in_javascript:
        return nlspec("check", "--cmd", command_for("node", library.adapter), *flags)
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder) / "adapter.py", library.source(edits))
        return nlspec("check", "adapter.py", *flags, cwd=folder, **variables)


def known():
    for library in LIBRARIES:
        print(run(library, (), f"--write-known={library.known}").stdout.splitlines()[0])


def with_a_bug(task):
    library, bug = task
    return run(library, bug.edits, f"--known={library.known}", "--workers=1")


def planted():
    for own_tokens in (False, True):
        libraries = [library for library in LIBRARIES if library.own_tokens == own_tokens]
        tasks = [(x, bug) for x in libraries for bug in PLANTED.get(x.name, [])]
        red = 0
        for (library, bug), done in zip(
            tasks, in_parallel(with_a_bug, tasks, cores()), strict=True
        ):
            print(f"exit {done.returncode}  {library.title}: {bug.name}", flush=True)
            red += done.returncode == 1
        print(f"{red} of {len(tasks)} fail the run" + " with --own-tokens" * own_tokens)


def unchanged():
    """Each run has another hash seed, and every other one a single worker."""
    for library in LIBRARIES:
        if library.name in PLANTED:
            runs = [
                run(
                    library,
                    (),
                    f"--known={library.known}",
                    f"--workers={1 + n % 2}",
                    PYTHONHASHSEED=str(n),
                )
                for n in range(RUNS)
            ]
            green = sum(done.returncode == 0 for done in runs)
            print(f"{library.title}: {green} of {RUNS} runs pass", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:]:
        {"known": known, "planted": planted, "unchanged": unchanged}[part]()
