"""Checking the arguments that a caller gives to the two functions, and naming the systems."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

from nlspec.tool.core.files import require_readable

from .data import unused_name
from .errors import BadData
from .reading.inputs import LARGEST_DATA, Input

File = str | os.PathLike[str]
Given = File | Iterable[Any]  # a file, or the items that a file would hold, perhaps by id
Systems = Mapping[str, Given] | Sequence[File]


def require_a_seed(seed: object) -> None:
    if not isinstance(seed, int) or seed < 0:
        raise BadData("the seed must be a whole number of 0 or more.")


def as_list(given: Any, name: str) -> list[Any]:
    """List a caller's items. A set has no order, and a data frame would list its headings."""
    is_unfit = isinstance(given, str | bytes | Set | Mapping) or hasattr(given, "columns")
    if is_unfit or not isinstance(given, Iterable) or getattr(given, "ndim", 1) == 0:
        raise BadData(f"{name} must be given as a list, and not as {type(given).__name__}.")
    return list(given)


def as_input(given: Given, name: str, encoding: str | None, allow_mismatch: bool) -> Input:
    """Make an input from a file's name, a dictionary by id, or a list."""
    if not isinstance(encoding, str | None):
        raise BadData(f"the encoding must be a name such as 'cp1254', and not {encoding!r}.")
    if not isinstance(given, str | os.PathLike):
        items = given if isinstance(given, Mapping) else as_list(given, name)
        return Input(name, encoding, allow_mismatch, items=items)
    file, field = file_and_field(os.fsdecode(given))
    require_readable(Path(file), LARGEST_DATA)
    return Input(os.fsdecode(given), encoding, allow_mismatch, file, field)


def file_and_field(name: str) -> tuple[str, str]:
    """Split FILE:FIELD after the longest part that is a file. Either part may have colons."""
    file = name
    while file and not os.path.lexists(file):
        file = file.rpartition(":")[0]
    return (file, name[len(file) + 1 :]) if file else (name, "")


def named_inputs(systems: Systems, new_input: Callable[[Given, str], Input]) -> dict[str, Input]:
    """Name the systems. A file goes by its name, or by its path if another has that name too."""
    if isinstance(systems, Mapping):
        if not all(isinstance(name, str) for name in systems):
            raise BadData("a system's name must be a string.")
        return {name: new_input(given, name) for name, given in systems.items()}
    inputs = [new_input(given, "a system") for given in as_list(systems, "the systems")]
    if not all(each.file for each in inputs):
        raise BadData('give the systems as a list of files, or by name, as in {"mine": [...]}.')
    counts = Counter(Path(each.name).name for each in inputs)
    named: dict[str, Input] = {}
    for each in inputs:
        short = Path(each.name).name
        named[unused_name(short if counts[short] == 1 else each.name, named)] = each
    return named


def reference_list(references: Iterable[Given]) -> list[Given]:
    """List the inputs of references. Reject a list of texts that is given in place of them."""
    given = as_list(references, "the references")
    if all(map(is_a_text, given)):
        raise BadData(
            'each reference must be a file that exists, as in ["a.txt"], or a list with all its '
            'texts, as in [["a text", "another text"]].'
        )
    return given


def is_a_text(given: Given) -> bool:
    return isinstance(given, str) and " " in given and not os.path.lexists(file_and_field(given)[0])
