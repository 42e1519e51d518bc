"""An input of `score`: a file and perhaps a field of it, or a caller's own items."""

import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import decode, read_bytes, require_readable, with_lf
from nlspec.tool.core.shells import quoted

from ..errors import BadData, DataWarning

LARGEST_DATA = 2**29  # bytes in one file

File = str | os.PathLike[str]
Given = File | Iterable[Any]  # a file, or the items that a file would hold, perhaps by id


class Input:
    """One input, with the options for reading it. It has either a `file` or `items`."""

    def __init__(self, given: Given, name: str, encoding: str | None, allow_mismatch: bool) -> None:
        if not isinstance(encoding, str | None):
            raise BadData(f"the encoding must be a name such as 'cp1254', and not {encoding!r}.")
        self.name, self.encoding, self.allow_mismatch = name, encoding, allow_mismatch
        self.file = self.field = ""
        if not isinstance(given, str | os.PathLike):
            self.items = given if isinstance(given, Mapping) else as_list(given, name)
            return
        self.name = os.fsdecode(given)
        self.file = file_in(self.name) or self.name
        self.field = self.name[len(self.file) + 1 :]
        try:
            require_readable(Path(self.file), LARGEST_DATA)
        except UserError as error:
            raise BadData(error) from None

    def has_suffix(self, *suffixes: str) -> bool:
        return self.file.lower().endswith(suffixes)

    def has_records(self) -> bool:
        return not self.file or self.has_suffix(".json", ".jsonl", ".ndjson")

    def text(self) -> str:
        """Read the file, with LF line ends."""
        path = Path(self.file)
        try:
            text = with_lf(decode(read_bytes(path, LARGEST_DATA), path, self.encoding))
        except UserError as error:
            raise BadData(error) from None
        if not re.search(r"\S", text):
            raise BadData(f"{path} is empty. Is it the right file?")
        if not self.has_records() and re.match(r'\s*\[?\s*[\[{]\s*"', text):
            self.suspect(f"{path}:1 looks like JSON. Give the file the suffix .json or .jsonl.")
        return text

    def with_field(self, field: str) -> str:
        """Return what the user would type to name a field of this input."""
        return quoted([f"{self.file or self.name}:{field}"])

    def suspect(self, problem: str) -> None:
        """Reject data that is probably not what the user meant, or warn if the user allows it."""
        if not self.allow_mismatch:
            raise BadData(f"{problem} To score it as it is, add --allow-mismatch.")
        depth = 1  # The warning points at the line that called this package.
        while sys._getframe(depth).f_globals.get("__name__", "").startswith("nlspec.tool.scoring"):
            depth += 1
        message = f"{problem} It is scored as it is, because of --allow-mismatch."
        warnings.warn(plain(message), DataWarning, depth + 1)


def file_in(name: str) -> str:
    """Return the longest part of FILE:FIELD that is a file, if any. Either may contain colons."""
    while name and not os.path.lexists(name):
        name = name.rpartition(":")[0]
    return name


def as_list(given: Any, name: str) -> list[Any]:
    """List a caller's items. A set has no order, and a data frame would list its headings."""
    is_unfit = isinstance(given, str | bytes | Set | Mapping) or hasattr(given, "columns")
    if is_unfit or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0:
        raise BadData(f"{name} must be given as a list, and not as {type(given).__name__}.")
    return list(given)
