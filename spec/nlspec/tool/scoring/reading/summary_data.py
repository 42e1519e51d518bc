"""Reading the references, the source and the systems of `score summaries`."""

import re
from itertools import chain
from typing import Any, NamedTuple

from nlspec.lessons.tables import Data

from ..errors import BadData
from ..words import words
from .delimited import read_csv
from .inputs import Input
from .names import HEADING, KEY, REFERENCE, SOURCE, SUMMARY, SYSTEM, matching, not_matching
from .pairing import Pairing
from .records import read_records
from .table import Table

# The names of each role's field. The second pattern counts only if the first describes no field.
NAMES = {"reference": (REFERENCE, SUMMARY), "system": (SYSTEM, SUMMARY), "source": (SOURCE, "text")}
# These are a number, a list or an object that is written out, and a row of a table.
NO_TEXT = re.compile(r"""[\d.,]*|\[?[\[{] *['"].*[\]}]|\w*\d ?[,;|].*|.*\t.*""")


class SummaryData(NamedTuple):
    """Each text's references, summaries and source, and how each input was read."""

    references: list[list[str]]
    systems: dict[str, list[str]]
    sources: list[str]  # empty if none were given
    descriptions: list[Data]


def read_summary_data(
    systems: dict[str, Input], references: list[Input], source: Input | None
) -> SummaryData:
    """Read every input, in the order of the first reference."""
    first = read_table(references[0], 0)
    pairing, descriptions = Pairing(first), []

    def read(given: Input, role: str, wanted: Any = ()) -> list[Any]:
        table = first if given is references[0] else pairing.pair(read_table(given, len(first)))
        name = choose_texts(table, role, wanted)
        descriptions.append(table.description(role, name))
        return checked_texts(table, name, role)

    wanted = [
        list(chain(*cells))
        for cells in zip(*(read(x, "reference") for x in references), strict=True)
    ]
    for item, texts in enumerate(wanted):
        if "".join(texts).strip() in ("", "NA", "nan"):  # R and pandas write these for no value
            fix = "Give it one, or remove this item from every file."
            first.source.suspect(f"{first.at(item)} has an empty reference. {fix}")
    sources = read(source, "source") if source else []
    summaries = {name: read(given, "system", wanted) for name, given in systems.items()}
    return SummaryData(wanted, summaries, sources, descriptions)


def read_table(source: Input, expected: int) -> Table:
    """Read an input in the format of its suffix. `expected` is the number of texts, if known."""
    if source.has_records():
        return read_records(source)
    if source.has_suffix(".csv", ".tsv"):
        table = read_csv(source, has_texts=True)
        if not table.header:
            source.suspect(
                f"{source.file} has no header with a known name. Name the column of texts, as in "
                f"{source.with_field('HEADING')}, or give it a header such as id,summary."
            )
        return table
    text = source.text()
    lines = text.rstrip().split("\n")
    if len(lines) < expected <= text.count("\n"):
        source.suspect(
            f"{source.file} is blank from line {len(lines) + 1} on. Those texts may be empty, or "
            "an earlier line may be missing."
        )
        lines += [""] * (expected - len(lines))
    return Table(source, "lines", {"1": lines})


def choose_texts(table: Table, role: str, wanted: Any) -> str:
    """Return the field of texts. A copy of the `wanted` references is not chosen over another."""
    names = not_matching(KEY, table.fields)
    specific, general = NAMES[role]
    name = table.choose(matching(specific, names) or matching(general, names) or names, "of texts")
    in_doubt = wanted and len(names) > 1 and not (table.source.field or matching(specific, [name]))
    pairs = zip(table.fields[name], wanted, strict=False)
    if in_doubt and all(words(str(own)) in map(words, texts) for own, texts in pairs):
        raise table.choices(f"has a copy of the reference in its field {name!r}", names)
    return name


def checked_texts(table: Table, name: str, role: str) -> list[Any]:
    """Return each item's text, or for a reference the list of its texts."""
    cells, source = table.fields[name], table.source
    lists = [x if isinstance(x, list) and role == "reference" else [x] for x in cells]
    for item, texts in enumerate(lists):
        if not all(isinstance(text, str) for text in texts):
            fix = "Give each item one string, and join a list of words with spaces."
            raise BadData(f"{table.at(item)} has no string in the field {name!r}. {fix}")
        if len(texts) > 1 and are_words(texts):
            source.suspect(f"{table.at(item)} has a list of words, not of references. Join them.")
    if not source.has_records():
        if name in cells or matching(HEADING, re.findall("[^,;|\t]+", cells[0])[:1]):
            fix = "Remove it. A table may have one header, and needs the suffix .csv or .tsv."
            source.suspect(f"{source.name} seems to have a header among its texts. {fix}")
        if all(map(NO_TEXT.fullmatch, cells)):
            fix = "Name another column, or give the file the suffix .csv, .tsv or .jsonl."
            source.suspect(f"{source.name} has numbers, lists or rows in place of texts. {fix}")
    return lists if role == "reference" else cells


def are_words(texts: list[str]) -> bool:
    """Tell whether texts are single words. A sentence in Chinese has no space, but many tokens."""
    return all(len(x.split()) == 1 for x in texts) and any(len(words(x)) < 2 for x in texts)
