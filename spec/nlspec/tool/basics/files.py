"""Reading files however people saved them, and writing files without losing anything."""

import codecs
import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from .errors import UserError

LARGEST_FILE = 2**20
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def encoding_of(data: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:  # UTF-16 with no mark: these files begin with an ASCII character
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def read_text(path: Path) -> str:
    """The text of a UTF-8 or UTF-16 file, in NFC, with LF line ends and no byte order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > LARGEST_FILE:
        raise UserError(f"{path} is larger than the limit of 1 MiB. Is it the right file?")
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = (
            "is in a legacy encoding, such as Windows-1254 (Turkish), Windows-1252 or Latin-1"
            if encoding == "utf-8"
            else "is damaged, or is not text"
        )
        raise UserError(
            f"{path} {cause}: byte 0x{data[error.start]:02X} on line {line} is not "
            f"{encoding.upper()}. Save the file as UTF-8."
        ) from None
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    return unicodedata.normalize("NFC", text)


def require_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Before any long work: each output can be written, and replaces no input or other output."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.is_dir():
            raise UserError(f"cannot write {path}: it is a folder. Name a file.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise UserError(f"cannot write {path}: its folder is missing, or it is read-only.")
        if path.resolve() in taken:
            raise UserError(f"cannot write {path}: this command also uses it. Name another file.")
        taken.add(path.resolve())


def write(path: Path, data: str | bytes) -> None:
    """Replace a file in one step, so that a full disk or Ctrl-C leaves the old one whole."""
    data = data.encode() if isinstance(data, str) else data
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            if real.exists():
                draft.chmod(real.stat().st_mode)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None
