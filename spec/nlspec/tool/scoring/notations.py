"""Tag notations: how a tag such as B-PER or PER-B is split into a letter and a kind."""

import re

from .rows import Column
from .schemes import BARE

PREFIX = re.compile(r"(?P<letter>(?i:[BIMELSU]))[-_](?P<kind>.+)")
SUFFIX = re.compile(r"(?P<kind>.+)[-_](?P<letter>[BIMELSU])")
LETTER = re.compile(r"(?P<letter>[BIMELSU])(?P<kind>)")
LABEL = re.compile(r'(?P<letter>)(?!(?i:nan)$|.*[\[,;|"])(?P<kind>.*[^\W\d].*)')
LABEL_OR_NUMBER = re.compile(r"(?P<letter>)(?!(?i:nan|0|-\d*)$)(?P<kind>.+)")


def split_tags(tags: Column, scheme: str | None) -> dict[str, tuple[str, str]]:
    """Return the letter and the kind of each tag, and leave out any string that is not a tag.

    A bare label has no letter.
    """
    has_numbers = scheme == BARE and tags.is_all(r"\d+")
    unmarked = {"0"} if has_numbers else {"O", "o", "none", "_"}
    notation = notation_of(set(tags.values) - unmarked, scheme)
    parts = {}
    for tag in tags.values:
        if tag in unmarked:
            parts[tag] = "O", ""
        elif found := notation.fullmatch(tag):
            parts[tag] = found["letter"].upper(), found["kind"] or "span"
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
