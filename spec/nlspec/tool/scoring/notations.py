"""Splitting tags, such as B-PER, into a letter and a kind."""

import re

from .errors import BadData
from .reading.table import Table
from .rows import Column
from .schemes import BARE

PREFIX = re.compile(r"(?P<letter>(?i:[BIMELSU]))[-_](?P<kind>.+)")
SUFFIX = re.compile(r"(?P<kind>.+)[-_](?P<letter>[BIMELSU])")
LETTER = re.compile(r"(?P<letter>[BIMELSU])(?P<kind>)")
LABEL = re.compile(r"(?P<letter>)(?!(?i:nan)$|.*[\[,;|])(?P<kind>.*[^\W\d].*)")
LABEL_OR_NUMBER = re.compile(r"(?P<letter>)(?!(?i:nan|0|-\d*)$)(?P<kind>.+)")
NO_TAG = (
    "Write O for no mark, and names such as B-PER in place of ids or special tokens. If this is "
    "a header, name the column, and if the file is a table, give it the suffix .csv. If each label "
    "is a whole kind, with no B or I, add --scheme bare."
)


def split_tags(table: Table, tags: Column, scheme: str | None) -> list[tuple[str, str]]:
    """Return the letter and the kind of each different tag. A bare label has no letter."""
    has_numbers = scheme == BARE and tags.is_all(r"\d+")
    unmarked = {"0"} if has_numbers else {"O", "o", "none", "_"}
    notation = notation_of(set(tags.values) - unmarked, scheme)
    parts = []
    for tag, number in tags.values.items():
        if tag in unmarked:
            parts.append(("O", ""))
        elif found := notation.fullmatch(tag):
            parts.append((found["letter"].upper(), found["kind"] or "span"))
        else:
            place = table.at_token(tags, (tags.rows.items == number).argmax())
            raise BadData(f"{place}: {tag[:60]!r} is not a tag. {NO_TAG}")
    return parts


def notation_of(tags: set[str], scheme: str | None) -> re.Pattern[str]:
    """Return the form that all of a file's tags must have."""
    if scheme == BARE:
        return LABEL_OR_NUMBER
    if all(map(LETTER.fullmatch, tags)):
        return LETTER
    for notation in (PREFIX, SUFFIX):
        if any(map(notation.fullmatch, tags)):
            return notation
    return PREFIX if scheme else LABEL
