"""Reading files however people saved them, and writing files without losing anything."""

import json
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple, TextIO

from . import ledger
from .display import warn
from .errors import UserError

UNICODE = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)

LARGEST_FILE = 2**20


class Decoded(NamedTuple):
    """A file's text, and the encoding in which it was read."""

    text: str
    encoding: str


def encoding_of(data: bytes, named: str | None) -> str:
    """Return the form of Unicode that a file is in, or the named encoding if it is in none."""
    if not named:
        return json.detect_encoding(data)  # by the byte order mark, for any text
    import chardet  # it takes long to load

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=UNICODE,
        no_match_encoding=None,
        compat_names=False,
    )
    return found["encoding"] or named


def decode(data: bytes, path: Path, encoding: str | None = None) -> Decoded:
    """Decode a file as Unicode, or in the user's `encoding` if it is not Unicode."""
    chosen = encoding_of(data, encoding)
    fix = "Save it as UTF-8, or name its encoding, as in --encoding cp1252 or --encoding cp1254."
    try:
        text = data.decode(chosen)
    except LookupError:
        raise UserError(f"there is no encoding {encoding!r}. Try one such as cp1254.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}:{line} is not text in {chosen}. {fix}") from None
    if "\0" in text:
        raise UserError(f"{path} is not text in {chosen}, since it has a null character. {fix}")
    return Decoded(text, chosen)


def with_lf(text: str) -> str:
    """Return a text with LF line ends, and with no byte order mark or end-of-file mark.

    A CR ends a line by itself only in a text that has no LF.
    """
    if "\r" in text:
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a")


def tidied(text: str) -> str:
    """Return a text as `with_lf` does, and in NFC."""
    return unicodedata.normalize("NFC", with_lf(text))


def require_readable(path: Path, largest: int) -> None:
    """Refuse a file that is missing, a folder, or above `largest` bytes, without reading it."""
    try:
        if path.stat().st_size > largest:
            raise too_large(path, largest)
        if path.is_dir():
            raise UserError(f"cannot read {path}: it is a folder. Name a file.")
        if not is_stream(path):
            path.open("rb").close()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}. Check the path.") from None


def too_large(path: Path, largest: int) -> UserError:
    limit = f"{largest // 2**20:,} MiB"
    return UserError(f"{path} is larger than the limit of {limit}. Is it the right file?")


def read_bytes(path: Path, largest: int) -> bytes:
    """Read a file or a pipe of at most `largest` bytes. Refuse a larger one."""
    require_readable(path, largest)
    with path.open("rb") as file:
        data = file.read(path.stat().st_size if path.is_file() else largest + 1)
    if len(data) > largest:
        raise too_large(path, largest)
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a file of settings or a page, tidied. It must be Unicode, unless `encoding` is given."""
    return tidied(decode(read_bytes(path, LARGEST_FILE), path, encoding).text)


def saved_like(path: Path, text: str, encoding: str | None = None) -> bytes:
    """Encode a text as another file is saved, and with the same line ends."""
    model = decode(read_bytes(path, LARGEST_FILE), path, encoding)
    try:
        return text.replace("\n", "\r\n" if "\r\n" in model.text else "\n").encode(model.encoding)
    except UnicodeError as error:
        raise UserError(f"{error}. Save {path} as UTF-8.") from None


@dataclass(frozen=True)
class FileKind:
    """A kind of file that we write."""

    name: str
    suffixes: tuple[str, ...] = ()
    is_users_own: bool = False  # whether it is meant to be edited, as a starter is


def standard_stream(path: Path) -> TextIO | None:
    """Return our own output or error stream, if a path such as /dev/stdout leads to it."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                return stream
    return None


def is_stream(path: Path) -> bool:
    """Tell whether a path is a device, a pipe or a file that the shell opened.

    Those are never replaced.
    """
    opened_for_us = re.match(r"/dev/(fd/|std)|/proc/\w+/fd/", path.absolute().as_posix())
    return bool(opened_for_us or standard_stream(path)) or (path.exists() and not path.is_file())


def require_replaceable(path: Path, kind: FileKind) -> None:
    """Reject an existing file whose suffix is of another kind, unless we wrote it.

    A file of the user's own may have any suffix, since it is read before it is written again.
    """
    try:
        if path.is_dir():
            raise UserError(f"cannot write {path}: it is a folder. Name a file.")
        with suppress(FileNotFoundError):
            if is_stream(path) or path.stat().st_size == 0 or kind.is_users_own:
                return
            suffixes = {path.suffix.lower(), path.resolve().suffix.lower()}  # of a link, both
            if not suffixes <= set(kind.suffixes) and not ledger.was_written(path.resolve()):
                raise UserError(
                    f"{path} is left as it is, since it exists and is not {kind.name}. Name "
                    "another file."
                )
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None


def require_outputs(
    outputs: Iterable[tuple[Path | None, FileKind]], inputs: Iterable[Path | None]
) -> None:
    """Refuse, before any long work, an output that cannot be written or that is also another file
    of the command.
    """
    taken = {os.path.realpath(path) for path in inputs if path}
    for path, kind in outputs:
        if path is None:
            continue
        if os.path.realpath(path) in taken:
            raise UserError(f"cannot write {path}: this command also uses it. Name another file.")
        require_replaceable(path, kind)
        if not is_stream(path):
            require_writable(path)
            taken.add(os.path.realpath(path))


def require_writable(path: Path) -> None:
    """Refuse a file that is read-only, or beside which no draft can be made."""
    if path.exists() and not os.access(path, os.W_OK):
        raise UserError(f"cannot write {path}: it is read-only.")
    try:
        draft = draft_for(path.resolve())
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise UserError(
            f"cannot write {path}: its folder is missing, or it is read-only ({error.strerror})."
        ) from None


def make_folder(path: Path) -> None:
    """Make a folder and those above it, unless it exists."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make the folder {path}: {error.strerror}.") from None


def write(path: Path, data: str | bytes, kind: FileKind, keeps_edits: bool = False) -> None:
    """Write a file. This is the one way in which any is replaced.

    An existing file is backed up first, unless it is exactly what we last wrote, or the caller has
    carried its edits over into the new data and says so with `keeps_edits`.
    """
    require_replaceable(path, kind)
    data = data.encode() if isinstance(data, str) else data
    try:
        if stream := standard_stream(path):
            stream.flush()
            stream.buffer.write(data)
            stream.buffer.flush()
        elif is_stream(path):
            with path.open("ab") as file:
                file.write(data)
        else:
            if not keeps_edits:
                back_up(path.resolve(), data)
            replace_whole(path.resolve(), data)
            if not kind.is_users_own:
                ledger.remember(path.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None


def back_up(path: Path, data: bytes) -> None:
    """Copy a file that is about to be replaced, unless nothing of the user's would be lost."""
    if not path.exists() or not path.stat().st_size or ledger.is_unedited(path):
        return
    if path.stat().st_size == len(data) and path.read_bytes() == data:
        return
    copies = (path.with_name(f"{path.name}.bak{number or ''}") for number in count())
    copy = next(each for each in copies if not os.path.lexists(each))
    shutil.copy2(path, copy)
    warn(f"{path.name} may hold work of yours, so it is kept as {copy}.")


def draft_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.tmp")


def replace_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a full disk or Ctrl-C leaves the old one whole."""
    draft = draft_for(path)
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
