"""Getting a check's calls: from the cache, which a clean process of our own fills.

In this process a user's fixture may have patched the reference, and `python -O` may have switched
off the laws' assertions. So it never writes the cache. It asks the preparer, which has neither, and
which goes on to the next checks on another core while this process runs one.
"""

import atexit
import gc
import json
import multiprocessing
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import hypothesis

import nlref
from nlspec.contract.operations import VARIANTS
from nlspec.tool.core.checks import Call, Check, Profile
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.pool import cores

from . import suite
from .cache import calls_in, entry_path, read_entry, write_entry
from .generated import sample_check

START = f"import sys; sys.path += sys.argv[1:]; from {__name__} import main; main()"
NO_CACHE = (OSError, RuntimeError)  # a source has gone, or there is no home folder


def calls_for(check: Check, profile: Profile, upcoming: Iterable[Check] = ()) -> Iterable[Call]:
    """Return a check's calls. If they must be prepared, the `upcoming` checks' are prepared next.

    Calls that the cache cannot give are made here, and not kept.
    """
    if is_cached(check, profile):
        with suppress(*NO_CACHE):
            path = entry_path(check.cache_key)
            lines = read_entry(path)
            if lines is None:
                lines = preparer().prepare(path, check.cache_key, keys_ahead(upcoming, profile))
            if lines is not None:
                return calls_in(lines, check.operation)
    return check.make_calls(profile)


def prepare_ahead(upcoming: Iterable[Check], profile: Profile) -> None:
    """Have these checks' calls prepared, and do not wait for them."""
    with suppress(*NO_CACHE):
        keys = [key for key in keys_ahead(upcoming, profile) if not entry_path(key).exists()]
        if keys:
            preparer().send(None, keys)


def stop_preparing_ahead() -> None:
    for (owner, _), each in PREPARERS.items():
        if owner == os.getpid():
            each.send(None, [])


def is_cached(check: Check, profile: Profile) -> bool:
    return bool(check.cache_key) and (profile == Profile() or not check.is_seeded)


def keys_ahead(upcoming: Iterable[Check], profile: Profile) -> list[str]:
    """List the keys of the entries to prepare ahead. There are none if no core is free for that."""
    if cores() == 1 or multiprocessing.parent_process() or "PYTEST_XDIST_WORKER" in os.environ:
        return []
    return [check.cache_key for check in upcoming if is_cached(check, profile)]


class Preparer:
    """Our side of the preparer. It is sent lines of JSON: a key to do now, and keys to do next."""

    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        # -I and -S shut out PYTHONOPTIMIZE, sitecustomize and .pth files. Our folders come before
        # the user's, and so no file of theirs can stand in for a module.
        flags = ["-I", "-S", *(["-B"] if sys.dont_write_bytecode or sys.pycache_prefix else [])]
        ours = [SPEC.parent, *(Path(each.__path__[0]).parent for each in (nlref, hypothesis))]
        self.process = subprocess.Popen(
            [sys.executable, *flags, "-c", START, *map(str, ours), *map(str, sys.path)],
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="ascii",
        )

    def send(self, now: str | None, upcoming: list[str]) -> None:
        """Send it a line, unless it has ended."""
        with suppress(OSError, ValueError):
            print(json.dumps([now, upcoming]), file=self.process.stdin, flush=True)

    def prepare(self, path: Path, key: str, upcoming: list[str]) -> list[bytes] | None:
        """Wait for an entry, and return its lines. A preparer that cannot write one is stopped."""
        if self.process.returncode is not None:
            return None
        self.send(key, upcoming)
        for line in self.process.stdout or ():
            if json.loads(line) == key:  # any other is of a wait that pytest-timeout cut short
                break
        lines = read_entry(path)
        if lines is None:
            self.stop()
        return lines

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


PREPARERS: dict[tuple[int, Path], Preparer] = {}  # by our process's id, since a fork needs its own


def preparer() -> Preparer:
    """Return the preparer of this process and this cache, and start it if need be."""
    root = entry_path("").parents[1]
    if (os.getpid(), root) not in PREPARERS:
        PREPARERS[os.getpid(), root] = started = Preparer(root)
        atexit.register(started.stop)
    return PREPARERS[os.getpid(), root]


# The rest runs in the preparer.


def main() -> None:
    """Write each entry that is asked for, and say so. While none is, write the upcoming ones."""
    gc.set_threshold(100_000)  # the checks make many small lists, and few cycles
    asked: SimpleQueue[str] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            asked.put(line)
        os._exit(0)  # whoever started us has ended

    Thread(target=listen, daemon=True).start()
    upcoming: list[str] = []
    while True:
        if upcoming and asked.empty():
            write_if_lacking(upcoming.pop(0))
            continue
        now, upcoming = json.loads(asked.get())
        if now:
            write_if_lacking(now)
            print(json.dumps(now), flush=True)


def write_if_lacking(key: str) -> None:
    """Write an entry. At an error the preparer ends, and the check then meets that error itself."""
    path = entry_path(key)
    if read_entry(path) is None:
        write_entry(path, checks_by_key()[key].make_calls(Profile()))


@cache
def checks_by_key() -> dict[str, Check]:
    whole = suite.all_checks()
    quick = suite.select(whole, (), strict=False, quick=True)
    return {check.cache_key: check for check in [*whole, *quick, *map(sample_check, VARIANTS)]}
