"""Writing files without ever losing a user's work.

To tell our own output from a user's edits, we keep a checksum of each file that we write, in a
hidden file in the same folder. If that is lost, the worst result is a needless backup.

An output has a usual `suffix`, such as ".json". A file that is meant to be edited, such as a
starter, has None instead. It may have any name, and it is never remembered as ours.
"""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TextIO

from .display import warn
from .errors import UserError

LEDGER = ".nlspec-written.json"


def checksums_beside(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.with_name(LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_unedited(path: Path) -> bool:
    """Tell whether a file is, byte for byte, what we last wrote there."""
    recorded = checksums_beside(path.resolve()).get(path.resolve().name)
    return path.is_file() and recorded == checksum(path.read_bytes())


def standard_stream(path: Path) -> TextIO | None:
    """Return our own output or error stream, if a path such as /dev/stdout leads to it."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                return stream
    return None


def is_stream(path: Path) -> bool:
    """Tell whether a path is a device, a pipe or a file that the shell opened for us."""
    opened_for_us = re.match(r"/dev/(fd/|std)|/proc/\w+/fd/", path.absolute().as_posix())
    is_special = path.exists() and not path.is_file() and not path.is_dir()
    return bool(opened_for_us or standard_stream(path) or is_special)


@contextmanager
def as_user_error(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None


def require_writable(path: Path, suffix: str | None) -> None:
    """Reject a file that cannot be written, or an existing file of another type."""
    with as_user_error(path), suppress(FileNotFoundError):
        size, real = path.stat().st_size, path.resolve()
        if path.is_dir() or not os.access(path, os.W_OK):
            raise UserError(f"cannot write {path}: it is a folder, or it is read-only.")
        has_suffix = suffix is None or path.suffix.lower() == real.suffix.lower() == suffix
        if size and not has_suffix and real.name not in checksums_beside(real):
            raise UserError(
                f"{path} already exists and is not a {suffix} file, so it was left alone. Name "
                "another file."
            )
    if not (path.resolve().parent.is_dir() and os.access(path.resolve().parent, os.W_OK)):
        raise UserError(f"cannot write {path}: its folder is missing or read-only.")


def require_outputs(
    outputs: Iterable[tuple[Path | None, str | None]], inputs: Iterable[Path | None]
) -> None:
    """Before any long work, reject outputs that cannot be written or that replace an input."""
    taken = {os.path.realpath(path) for path in inputs if path}
    for path, suffix in outputs:
        if path and not is_stream(path):
            if os.path.realpath(path) in taken:
                raise UserError(f"cannot write {path}: this command also uses it. Name another.")
            require_writable(path, suffix)
            taken.add(os.path.realpath(path))


def make_folder(path: Path) -> None:
    with as_user_error(path):
        path.mkdir(parents=True, exist_ok=True)


def write(path: Path, data: str | bytes, suffix: str | None, keeps_edits: bool = False) -> None:
    """Write a file, after backing up anything in it that we did not write.

    With `keeps_edits`, the caller has carried the user's edits over, so no backup is needed.
    """
    data = data.encode() if isinstance(data, str) else data
    with as_user_error(path):
        if stream := standard_stream(path):
            stream.flush()
            stream.buffer.write(data)
        elif is_stream(path):
            with path.open("ab") as file:
                file.write(data)
        else:
            require_writable(path, suffix)
            real = path.resolve()
            if real.exists() and not keeps_edits and not is_unedited(real):
                back_up(real, data)
            replace_whole(real, data)
            if suffix is not None:
                checksums = checksums_beside(real) | {real.name: checksum(data)}
                real.with_name(LEDGER).write_text(json.dumps(checksums, indent=1) + "\n")


def back_up(path: Path, new_data: bytes) -> None:
    if path.read_bytes() not in (b"", new_data):
        copies = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
        copy = next(each for each in copies if not os.path.lexists(each))
        shutil.copy2(path, copy)
        warn(f"{path.name} may contain work of yours, so it is kept as {copy}.")


def replace_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a full disk or Ctrl-C leaves the old one intact."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
