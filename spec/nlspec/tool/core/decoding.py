"""From the bytes of a file to its text, and back to the same bytes."""

from __future__ import annotations

import codecs

LEGACY = "cp1252"  # what Windows calls ANSI in the West
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def encoding_of(data: bytes) -> str:
    """A byte order mark is decoded with the rest, as U+FEFF."""
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    odd_zeros, even_zeros = data[1:400:2].count(0), data[:400:2].count(0)
    if b"\0" in data[:2] or max(odd_zeros, even_zeros) > 20:  # UTF-16 with no mark
        return "utf-16-le" if odd_zeros > even_zeros else "utf-16-be"
    return "utf-8"


def decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding. What is not Unicode is taken for the legacy encoding."""
    encoding = encoding_of(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        return data.decode(LEGACY, "surrogateescape"), LEGACY
