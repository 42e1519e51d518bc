"""Turning the bytes of a user's file into text."""

import unicodedata
from pathlib import Path
from typing import NamedTuple

from .errors import UserError

LEGACY = "cp1252"  # what Windows calls ANSI in the West
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ENCODINGS = (*UNICODE, "utf-32-le", "utf-32-be", LEGACY)
CURE = "Save it as UTF-8, or name its encoding, as in --encoding cp1254."


class Decoded(NamedTuple):
    """A file's text, and the encoding in which it was read."""

    text: str
    encoding: str
    is_guessed: bool  # it is not Unicode, and nobody named its encoding


def guessed_encoding(path: Path) -> str:
    """Word the warning for a file whose encoding was guessed."""
    return f"{path} is not UTF-8, and is read as Windows-1252. If it is not that: {CURE}"


def decode(data: bytes, path: Path, encoding: str | None = None) -> Decoded:
    """Decode a file.

    Unicode is known by its form, and `encoding` names that of any other file. Refuse bytes that are
    not text.
    """
    import chardet  # commands that read no file start faster without it

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False
    )["encoding"]
    if found == LEGACY and data.isascii():  # chardet says so of ASCII with a control character
        found = "ascii"
    chosen = "utf-8" if found in ("ascii", None) else found
    if encoding and found in (LEGACY, None):
        chosen = encoding
    try:
        text = data.decode(chosen)
    except LookupError:
        raise UserError(f"there is no encoding {encoding!r}. Try one such as cp1254.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise UserError(f"{path} is damaged, or is not text in {chosen}. {CURE}")
    return Decoded(text, chosen, found == LEGACY and not encoding)


def with_lf(text: str) -> str:
    """Return a text with LF line ends, and with no byte order mark or end-of-file mark."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def tidied(text: str) -> str:
    """Return a text as `with_lf` does, and in NFC."""
    return unicodedata.normalize("NFC", with_lf(text))
