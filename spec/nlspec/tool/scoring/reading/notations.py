"""Splitting a tag such as B-PER or PER-B into a letter and a kind."""

import re

from ..errors import BadData
from ..rows import Column
from ..schemes import BARE
from .table import Table

PREFIX = re.compile(r"(?P<letter>(?i:[BIMELSU]))[-_](?P<kind>.+)")
SUFFIX = re.compile(r"(?P<kind>.+)[-_](?P<letter>[BIMELSU])")
LETTER = re.compile(r"(?P<letter>[BIMELSU])(?P<kind>)")
LABEL = re.compile(r'(?P<letter>)(?!(?i:nan)$|.*[\[,;|"])(?P<kind>.*[^\W\d].*)')
LABEL_OR_NUMBER = re.compile(r"(?P<letter>)(?!(?i:nan|0|-\d*)$)(?P<kind>.+)")
# The advice for a string that is not a tag comes from the first pattern that matches it.
FIXES = {
    r"\d+$": "Replace ids with tags such as B-PER. Add --scheme bare only if each is a whole kind.",
    r"(\[\w+\]|<\w+>|-\d+|nan|)$": "Write O for a token that has no mark.",
    r'.*[\[,;|"]': "A table needs the suffix .csv, and lists must be saved as JSON Lines.",
    r"": "Write every tag like B-PER or O. If each label is a whole kind, add --scheme bare.",
}


def split_tags(table: Table, tags: Column, scheme: str | None) -> list[tuple[str, str]]:
    """Return the letter and the kind of each different tag. A bare label has no letter."""
    unmarked = {"0"} if scheme == BARE and tags.is_all(r"\d+") else {"O", "o", "none", "_"}
    notation = notation_of(tags.values.keys() - unmarked, scheme)
    parts = []
    for number, tag in enumerate(tags.values):
        if tag in unmarked:
            parts.append(("O", ""))
        elif found := notation.fullmatch(tag):
            parts.append((found["letter"].upper(), found["kind"] or "span"))
        else:
            place = table.at_first(tags, tags.rows.items == number)
            fix = next(fix for pattern, fix in FIXES.items() if re.match(pattern, tag))
            if number == 0 and table.source.file:
                fix += " If this line is a header, name the column, as in FILE:NAME."
            raise BadData(f"{place}: {tag[:60]!r} is not a tag. {fix}")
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
