"""An input of `score`: a file and the field of it that is meant, or a caller's own items."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import decode, read_bytes, require_readable, with_lf
from nlspec.tool.core.shells import quoted
from nlspec.tool.scoring.data import unused_name
from nlspec.tool.scoring.errors import BadData

LARGEST_DATA = 2**29  # bytes in one file

File = str | os.PathLike[str]
Given = File | Iterable[Any]  # a file, or the items that a file would hold, perhaps by id
Systems = Mapping[str, Given] | Sequence[File]


@dataclass(frozen=True)
class Input:
    """A file, and perhaps the field of it that is meant. Or else a caller's own items."""

    name: str
    path: Path | None = None
    field: str | None = None  # a name or a number, as it was typed
    items: Sequence[Any] = ()
    keys: Sequence[Any] | None = None  # of the items, if they came in a dictionary
    encoding: str | None = None  # of a file that is not Unicode

    @classmethod
    def of(cls, given: Given, role: str, encoding: str | None = None) -> "Input":
        """Make an input. A file that is missing or too large is refused before any is read."""
        if isinstance(given, Mapping):
            return cls(role, items=list(given.values()), keys=list(given))
        if not isinstance(given, str | os.PathLike):
            return cls(role, items=listed(given, role))
        if not isinstance(encoding, str | None):
            raise BadData(f"the encoding must be a name such as 'cp1254', and not {encoding!r}.")
        name = os.fsdecode(given)
        file, field = file_and_field(name)
        try:
            require_readable(Path(file), LARGEST_DATA)
        except UserError as error:
            raise BadData(str(error)) from None
        return cls(name, Path(file), field, encoding=encoding)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""

    def with_field(self, field: str | int) -> str:
        """Return what to type to name a field of this input."""
        return quoted([f"{self.path}:{field}"]) if self.path else repr(field)

    def text(self) -> str:
        """Read the file, with LF line ends. Its accents stay as they are, for offsets' sake."""
        assert self.path
        try:
            decoded = decode(read_bytes(self.path, LARGEST_DATA), self.path, self.encoding)
        except UserError as error:
            raise BadData(str(error)) from None
        text = with_lf(decoded.text).replace("\n\ufeff", "\n")  # where `cat` has joined files
        if text.startswith("```") and text.rstrip().endswith("\n```"):
            raise BadData(f"{self.path} is in a code fence. Remove its first and last line, ```.")
        return text


def file_and_field(name: str) -> tuple[str, str | None]:
    """Split FILE:FIELD after the longest part that is a file. Either may have colons of its own."""
    if not os.path.lexists(name):
        for colon in reversed([found.start() for found in re.finditer(":", name)]):
            if os.path.lexists(name[:colon]) or re.search(r"\.\w+$", name[:colon]):
                return name[:colon], name[colon + 1 :]
    return name, None


def listed(given: Any, role: str) -> list[Any]:
    """List a caller's items. Refuse what has no order, and a data frame, which lists its names."""
    is_unfit = isinstance(given, bytes | Set) or hasattr(given, "columns")
    if is_unfit or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0:
        raise BadData(
            f"{role} must be a file's name, a list, or a dictionary by id, and not "
            f"{type(given).__name__}."
        )
    return list(given)


def named_inputs(systems: Systems, encoding: str | None) -> dict[str, Input]:
    """Name the systems.

    Each file goes by its name, or by its whole path if another has that name too.
    """
    if isinstance(systems, Mapping):
        if odd := [name for name in systems if not isinstance(name, str)]:
            raise BadData(f"a system's name must be a string, and not {odd[0]!r}.")
        return {name: Input.of(given, name, encoding) for name, given in systems.items()}
    files = listed(systems, "the systems")
    if isinstance(systems, str) or not all(isinstance(file, str | os.PathLike) for file in files):
        raise BadData('give the systems as a list of files, or by name, as in {"mine": [...]}.')
    inputs = [Input.of(file, "system", encoding) for file in files]
    counts = Counter(Path(each.name).name for each in inputs)
    named: dict[str, Input] = {}
    for each in inputs:
        short = Path(each.name).name
        named[unused_name(short if counts[short] == 1 else each.name, named)] = each
    return named


def reference_inputs(references: Iterable[Given], encoding: str | None) -> list[Input]:
    """Make the inputs of references. Refuse one input that stands where a list of them should."""
    is_one = isinstance(references, str | os.PathLike | Mapping)
    given = [] if is_one else listed(references, "the references")
    if all(map(is_a_text, given)):
        raise BadData(
            "give references that are files which exist, or lists of all texts: "
            '["a.txt"], or [["a text", ...]].'
        )
    return [Input.of(each, "the reference", encoding) for each in given]


def is_a_text(given: Given) -> bool:
    """Tell whether a string is a text, and not the name of a file."""
    if not isinstance(given, str) or os.path.lexists(file_and_field(given)[0]):
        return False
    return " " in given and not re.search(r"\.[a-z]+(:.+)?$", given)
