"""What was read. Counting starts from these records, and never looks at a file."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nlspec.tool.core.display import shorten

from .rows import Column, Integers, Numbering
from .schemes import Marks

NO_TOKEN = -1
SHOWN = 40  # characters of an input's first item


@dataclass(frozen=True)
class InputRead:
    """How one input was read, as the report and the JSON say it."""

    name: str
    role: str  # gold, system, train, reference or source
    format: str
    column: int | None  # counted from 1, if the input has several columns or fields
    field: str | None  # the name of that column or field, if it has one
    count: int  # of sentences or texts
    first: str  # the start of the first item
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
class Labelling:
    """One input's marks, and the tags that they were made from."""

    marks: Marks
    entities: Entities | None  # if it gave spans by offset
    tags: Column
    tokens: Column | None
    reading: InputRead

    def described(self) -> InputRead:
        """Return how the input was read, with its layout, its scheme, and its first tags."""
        scheme = "offsets" if self.entities else self.marks.scheme
        first = next(iter(self.tags))
        if self.tokens:
            first = list(map("{}/{}".format, next(iter(self.tokens)), first))
        layout = self.reading.layout or "sentences"
        start = shorten(" ".join(first), SHOWN)
        return replace(self.reading, first=start, layout=layout, scheme=scheme)


@dataclass
class LabelData:
    """Gold and the systems' labels, token for token, with what the baselines learn from."""

    gold: Labelling
    kinds: Numbering[str]
    systems: dict[str, Labelling] = field(default_factory=dict)
    train: Labelling | None = None


@dataclass(frozen=True)
class SummaryData:
    """For each text: its references, what each system wrote, and its source."""

    references: list[list[str]]
    systems: dict[str, list[str]]
    sources: list[str] | None
    readings: list[InputRead]


def unused_name(name: str, taken: Container[str]) -> str:
    """Add "(again)" to a name until it is not taken."""
    while name in taken:
        name += " (again)"
    return name
