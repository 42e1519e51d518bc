"""What was read. Counting starts from these records, and never looks at a file."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from .rows import Integers, Rows
from .schemes import Marks

NO_TOKEN = -1


@dataclass(frozen=True)
class InputRead:
    """How one input was read, as the report and the JSON say it."""

    name: str
    role: str  # gold, system, train, reference or source
    format: str
    column: int | None  # counted from 1, if the input has several columns or fields
    field: str | None  # the name of that column or field, if it has one
    count: int  # of sentences or texts
    skipped: dict[str, int]  # lines, by what they are
    paired_by: str | None = None  # the field of ids, or None if paired by place
    layout: str | None = None  # of tags
    scheme: str | None = None  # of tags, or "offsets"


class Entities(NamedTuple):
    """Each span's sentence and kind, and its first and last token, counted through the file.

    A span by offset whose ends are not those of tokens has NO_TOKEN for both.
    """

    sentences: Integers
    kinds: Integers
    firsts: Integers
    lasts: Integers


@dataclass(frozen=True)
class LabelData:
    """Gold and the systems' marks, token for token, with what the baselines learn from."""

    gold: Marks
    systems: dict[str, Marks]
    entities: dict[str, Entities]  # of the systems that gave spans by offset
    train: Marks | None
    words: Rows | None  # gold's tokens, if it has any
    kinds: list[str]  # the name of each kind, by its number
    spans: str  # how they are found, for the signature
    readings: list[InputRead]


@dataclass(frozen=True)
class SummaryData:
    """The references, and for each text its source and what each system wrote."""

    references: list[str]
    owners: list[int]  # for each reference, the number of its text
    most_references: int  # that one text could have, if none were empty
    systems: dict[str, list[str]]
    sources: list[str] | None
    readings: list[InputRead]
    remarks: list[str]  # on how they were read, for the report


def unused_name(name: str, taken: Container[str]) -> str:
    """Add "(again)" to a name until it is not taken."""
    while name in taken:
        name += " (again)"
    return name
