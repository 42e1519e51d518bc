"""An input of `score`: a file and the field of it that is meant, or a caller's own items."""

import os
import re
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nlspec.tool.core.decoding import decode
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import read_bytes, require_readable
from nlspec.tool.core.pool import in_parallel
from nlspec.tool.core.shells import quoted
from nlspec.tool.scoring.data import unused_name
from nlspec.tool.scoring.errors import BadData, some_of

from .lines import Lines

LARGEST_DATA = 2**29  # bytes in one file
WORTH_A_WORKER = 2**20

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
    is_array: bool = False  # of JSON, whose items are counted in place of lines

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

    def at(self, line: int) -> str:
        """Name a line of the file, or an item of a list."""
        if self.path and not self.is_array:
            return f"{self.path}:{line}"
        return f"{self.path or self.name}, item {line}"

    def with_field(self, field: str | int) -> str:
        """Return what to type to name a field of this input."""
        return quoted([f"{self.path}:{field}"]) if self.path else repr(field)

    def lines(self) -> Lines:
        """Read the file's lines. A caller's items have none."""
        if self.path is None:
            return Lines.of([])
        try:
            decoded = decode(read_bytes(self.path, LARGEST_DATA), self.path, self.encoding)
        except UserError as error:
            raise BadData(str(error)) from None
        decoded.warn_of_guess(self.path)
        return Lines.in_text(decoded.text)

    def named_index(self, headings: Sequence[str]) -> int | None:
        """Return the index of the field that the user named, or None if none was named.

        A name comes before a number. `headings` has "" for a column without one.
        """
        if self.field is None:
            return None
        if headings.count(self.field) > 1:
            numbers = [n for n, heading in enumerate(headings, 1) if heading == self.field]
            choices = " or ".join(map(self.with_field, numbers))
            raise BadData(f"{self.path} has the column {self.field!r} twice. Type {choices}.")
        if self.field and self.field in headings:
            return headings.index(self.field)
        if is_number(self.field) and 1 <= int(self.field) <= len(headings):
            return int(self.field) - 1
        names = [heading or str(number) for number, heading in enumerate(headings, 1)]
        raise BadData(
            f"{self.path} has no column or field {self.field!r}.{suggestion(self.field, headings)}"
            f" It has: {some_of(names) or 'none'}."
        )


def lines_of(inputs: list[Input], workers: int) -> Generator[Lines, None, None]:
    """Yield each input's lines. Large files are split by workers, while the caller goes on."""
    sizes = [each.path.stat().st_size if each.path else 0 for each in inputs]  # a pipe has none
    return in_parallel(Input.lines, inputs, workers if min(sizes) >= WORTH_A_WORKER else 1)


def is_number(field: str) -> bool:
    return re.fullmatch("[0-9]{1,9}", field) is not None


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
