"""The cache: each check's calls at the default seed, in the user's cache folder.

An entry is a compressed file with a line for each call. Its folder is named after all that the
calls depend on, so it is never stale.

In this process a user's fixture may have patched the reference, and `python -O` may have switched
off the laws' assertions. So only the preparer writes the cache: a clean process of our own, which
goes on to the next checks on another core while this process runs one. Start at `calls_for`.
"""

import atexit
import gc
import hashlib
import json
import multiprocessing
import os
import platform
import re
import shutil
import subprocess
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

import hypothesis
import platformdirs
from pydantic_core import to_json

import nlref
from nlspec.contract.operations import VARIANTS, Request
from nlspec.inputs import Profile
from nlspec.tool.core.checks import ANYTHING, Call, Check
from nlspec.tool.core.files import replace_whole
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.pool import cores
from nlspec.tool.core.targets import PreparedRequest

from . import suite
from .generated import sample_check

KEPT_VERSIONS = 4  # folders; the least recently used go
FOLDER_NAME = re.compile("[0-9a-f]{32}")
LIBRARIES = ("hypothesis", "pydantic_core")  # they draw the laws' examples, and write the JSON

START = f"import sys; sys.path += sys.argv[1:]; from {__name__} import main; main()"
NO_CACHE = (OSError, RuntimeError)  # a source has gone, or there is no home folder


class PreparedCall(Call):
    """A call that was read from an entry. Its answer is parsed only if a reply's bytes differ."""

    def __init__(self, request: Request) -> None:
        self.request = request

    @cached_property
    def expected(self) -> Any:
        spellings = self.request.right_answers
        return json.loads(spellings[0]) if spellings else ANYTHING


class Sources:
    """The paths of the spec's and the reference's files, with their times at our start."""

    def __init__(self) -> None:
        self.files: list[Path] = []
        for root in (SPEC, Path(nlref.__file__).parent):
            for folder, folders, names in os.walk(root):
                folders[:] = sorted(set(folders) - {"__pycache__"})
                self.files += [Path(folder, name) for name in sorted(names) if name[0] != "."]
        self.stamps = self.current_stamps()

    def current_stamps(self) -> list[int]:
        """Return each file's time of modification."""
        return [file.stat().st_mtime_ns for file in self.files]

    @cached_property
    def digest(self) -> str:
        """Hash the files' names and contents, and the versions of Python and of the libraries."""
        versions = [import_module(name).__version__ for name in LIBRARIES]
        digest = hashlib.sha256(repr([platform.python_version(), versions]).encode())
        for file in self.files:
            content = file.read_bytes()
            digest.update(f"{file.parent.name}/{file.name} {len(content)} ".encode() + content)
        return digest.hexdigest()[:32]

    def have_changed(self) -> bool:
        return self.current_stamps() != self.stamps


SOURCES = Sources()


def entry_path(key: str) -> Path:
    """Return the file of an entry, in the folder for this very spec and reference."""
    folder = platformdirs.user_cache_path("nlspec", appauthor=False) / SOURCES.digest
    return folder / hashlib.sha256(key.encode()).hexdigest()[:32]


def as_line(call: Call) -> bytes:
    """Write a call as a line: its parameters, then its answer as JSON, with 1.0 and with 1.

    Tabs part them, since this JSON has none.
    """
    if call.expected is ANYTHING:
        return call.request.params
    spellings = dict.fromkeys([to_json(call.expected), to_json(with_whole_numbers(call.expected))])
    return b"\t".join([call.request.params, *spellings])


def with_whole_numbers(answer: Any) -> Any:
    """Turn a score of 1.0 into 1, as most languages but Python write it."""
    if isinstance(answer, dict):
        return {key: with_whole_numbers(value) for key, value in answer.items()}
    return int(answer) if isinstance(answer, float) and answer.is_integer() else answer


def calls_in(lines: list[bytes], operation: str) -> Iterator[Call]:
    """Yield the call on each line of an entry."""
    for line in lines:
        params, *spellings = line.split(b"\t")
        yield PreparedCall(PreparedRequest(operation, params, spellings))


def heading_of(path: Path) -> bytes:
    """Compute the first line that a file of the cache must have, from its path."""
    return f"{path.parent.name}/{path.name}".encode()


def read_entry(path: Path) -> list[bytes] | None:
    """Return an entry's lines, or None if it is missing or damaged. zlib has a checksum."""
    try:
        heading, *lines = zlib.decompress(path.read_bytes()).split(b"\n")
    except (OSError, zlib.error):
        return None
    with suppress(OSError):
        path.parent.touch()  # it is in use
    return lines if heading == heading_of(path) else None


def write_entry(path: Path, calls: Iterable[Call]) -> None:
    """Save an entry in one step, so that no other run reads half of it."""
    lines = [as_line(call) for call in calls]
    if SOURCES.have_changed():  # the lines may be of the old files or of the new
        return
    is_new = not path.parent.exists()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    replace_whole(path, zlib.compress(b"\n".join([heading_of(path), *lines]), level=1))
    if is_new:
        remove_old_folders(path.parent.parent)


def remove_old_folders(root: Path) -> None:
    """Delete all but the most recently used folders of ours."""
    folders = [each for each in root.iterdir() if FOLDER_NAME.fullmatch(each.name)]
    folders.sort(key=lambda folder: folder.stat().st_mtime, reverse=True)
    for folder in folders[KEPT_VERSIONS:]:
        shutil.rmtree(folder, ignore_errors=True)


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
