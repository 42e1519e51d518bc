"""The calls of each check at the default seed, made once and kept in the user's cache folder.

An entry is a compressed file with a line for each call. Its folder is named after all that the
calls depend on, so it is never stale. If it cannot be read or written, the calls are made afresh.
"""

import hashlib
import json
import os
import platform
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import platformdirs
from pydantic_core import to_json

import nlref
from nlspec.tool.core.checks import ANYTHING, Call, Profile
from nlspec.tool.core.discovery import modules_of
from nlspec.tool.core.files import replace_whole
from nlspec.tool.core.folders import SPEC
from nlspec.tool.core.requests import PreparedRequest, Request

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
    def digest(self) -> bytes:
        """Hash the files' names and contents, and the versions of Python and of the libraries."""
        versions = [import_module(name).__version__ for name in LIBRARIES]
        digest = hashlib.sha256(repr([platform.python_version(), versions]).encode())
        for file in self.files:
            content = file.read_bytes()
            digest.update(f"{file.parent.name}/{file.name} {len(content)} ".encode() + content)
        return digest.digest()

    def have_changed(self) -> bool:
        return self.current_stamps() != self.stamps


SOURCES = Sources()
REFERENCE = [nlref, *modules_of("nlref")]


def loaded_reference() -> tuple[tuple[str, Any], ...]:
    """Return the reference's code and constants in memory, where a test may have patched them."""
    held = [pair for module in REFERENCE for pair in vars(module).items()]
    code = [(name, each.__code__) for name, each in held if type(each) is FunctionType]
    constants = [(name, each) for name, each in held if name.isupper() and type(each) in (str, int)]
    return (*code, *constants)


@cache
def key_for(reference: tuple[tuple[str, Any], ...]) -> str:
    """Hash the sources with the reference in memory, wherever its files lie."""
    digest = hashlib.sha256(SOURCES.digest)
    for name, held in reference:
        if isinstance(held, CodeType):
            constants = [each for each in held.co_consts if isinstance(each, str | float | int)]
            held = held.co_code, held.co_names, constants
        digest.update(repr((name, held)).encode())
    return digest.hexdigest()[:32]


def cache_folder() -> Path:
    """Return the folder for the entries of this very spec and reference."""
    return platformdirs.user_cache_path("nlspec", appauthor=False) / key_for(loaded_reference())


def prepared(
    name: str, operation: str, profile: Profile, make: Callable[[], Iterable[Call]]
) -> Iterable[Call]:
    """Return the calls that `make` gives, which are kept under `name` under the default profile."""
    if profile != Profile():
        return make()
    try:
        path = cache_folder() / hashlib.sha256(name.encode()).hexdigest()[:32]
    except (OSError, RuntimeError):  # a source has gone, or there is no home folder
        return make()
    lines = read_entry(path)
    if lines is None:
        lines = [as_line(call) for call in make()]
        write_entry(path, lines)
    return calls_in(lines, operation)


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


def write_entry(path: Path, lines: list[bytes]) -> None:
    """Save an entry in one step, so that no other run reads half of it. Trouble is ignored."""
    with suppress(OSError):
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
