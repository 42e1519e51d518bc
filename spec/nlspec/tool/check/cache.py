"""The cache: each check's calls at the default seed, in the user's cache folder.

An entry is a compressed file with a line for each call. Its folder is named after all that the
calls depend on, so it is never stale. Only the process that preparer.py starts writes one.
"""

import hashlib
import json
import os
import platform
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import platformdirs
from pydantic_core import to_json

import nlref
from nlspec.tool.core.checks import ANYTHING, Call
from nlspec.tool.core.files import replace_whole
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.targets import PreparedRequest, Request

KEPT_VERSIONS = 4  # folders; the least recently used go
FOLDER_NAME = re.compile("[0-9a-f]{32}")
LIBRARIES = ("hypothesis", "pydantic_core")  # they draw the laws' examples, and write the JSON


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
