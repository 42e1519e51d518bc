"""An input of `score`: a file and perhaps a field of it, or a caller's own items."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlspec.tool.core.files import decode, read_bytes, with_lf
from nlspec.tool.core.shells import quoted

from ..errors import BadData, warn

LARGEST_DATA = 2**29  # bytes in one file


@dataclass(eq=False)
class Input:
    """One input, with the options for reading it. It has either a `file` or `items`."""

    name: str
    encoding: str | None
    allow_mismatch: bool
    file: str = ""
    field: str = ""  # a name or a number, as the user typed it
    items: Any = None

    def has_suffix(self, *suffixes: str) -> bool:
        return self.file.lower().endswith(suffixes)

    def has_records(self) -> bool:
        return not self.file or self.has_suffix(".json", ".jsonl", ".ndjson")

    def text(self) -> str:
        """Read the file, with LF line ends."""
        path = Path(self.file)
        text = with_lf(decode(read_bytes(path, LARGEST_DATA), path, self.encoding).text)
        if not re.search(r"\S", text):
            raise BadData(f"{path} is empty. Is it the right file?")
        if not self.has_records() and re.match(r'\s*\[?\s*[\[{]\s*"', text):
            self.suspect(f"{path}:1 looks like JSON. Give the file the suffix .json or .jsonl.")
        return text

    def with_field(self, field: str) -> str:
        """Return what to type to name a field of this input."""
        return quoted([f"{self.file or self.name}:{field}"])

    def suspect(self, problem: str) -> None:
        """Reject data that is probably not what the user meant, unless the user allows it."""
        if not self.allow_mismatch:
            raise BadData(f"{problem} To score it as it is, add --allow-mismatch.")
        warn(f"{problem} It is scored as it is, because of --allow-mismatch.")
