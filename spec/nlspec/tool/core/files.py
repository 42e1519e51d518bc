"""Reading text files, however people saved them."""

import json
import os
import unicodedata
from pathlib import Path

from .errors import UserError

UTF_16_AND_32 = [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]
LARGEST_FILE = 2**20


def encoding_of(data: bytes, named: str | None) -> str:
    """Return the form of Unicode that a file is in, or the named encoding if it is in none."""
    if not named:
        return json.detect_encoding(data)  # This reads the byte order mark of any text.
    import chardet  # It takes a while to load.

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=["utf-8", "utf-8-sig", *UTF_16_AND_32],
        no_match_encoding=None,
        compat_names=False,
    )
    return found["encoding"] or named


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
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
        raise UserError(f"{path} is not text in {chosen}, because it has a null character. {fix}")
    return text


def with_lf(text: str) -> str:
    """Return a text with LF line ends, and with no byte order mark or end-of-file mark.

    A CR ends a line by itself only in a text that has no LF.
    """
    if "\r" in text:
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a")


def require_readable(path: Path, largest: int) -> None:
    """Reject a file that is missing, a folder or too large, without reading it."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises if the name is too long)
        raise UserError(f"cannot read {path}: there is no such file. Check the path.")
    if path.is_dir() or not os.access(path, os.R_OK):
        raise UserError(f"cannot read {path}: it is a folder, or you may not read it.")
    require_small(path, path.stat().st_size, largest)


def require_small(path: Path, size: int, largest: int) -> None:
    if size > largest:
        limit = f"{largest // 2**20:,} MiB"
        raise UserError(f"{path} is larger than the limit of {limit}. Is it the right file?")


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    """Read a file or a pipe. Reject one that has more than `largest` bytes."""
    require_readable(path, largest)
    with path.open("rb") as file:
        data = file.read(-1 if path.is_file() else largest + 1)
    require_small(path, len(data), largest)
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a page or a file of settings, with LF line ends and in Unicode's composed form."""
    return unicodedata.normalize("NFC", with_lf(decode(read_bytes(path), path, encoding)))


def saved_like(path: Path, text: str, encoding: str | None = None) -> bytes:
    """Encode a text with the same encoding and line ends as another file."""
    model = read_bytes(path)
    line_end = "\r\n" if "\r\n" in decode(model, path, encoding) else "\n"
    try:
        return text.replace("\n", line_end).encode(encoding_of(model, encoding))
    except UnicodeError as error:
        raise UserError(f"{error}. Save {path} as UTF-8.") from None
