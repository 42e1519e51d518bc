"""Sentences with a tag for each token, whichever format they were read from."""

from dataclasses import dataclass

from ..rows import Integers, Rows
from .records import Input


@dataclass(frozen=True)
class NamedRows:
    """A row for each sentence, in which each number stands for one of the names."""

    rows: Rows
    names: list[str]

    def __getitem__(self, token: int) -> str:
        return self.names[int(self.rows.items[token])]


@dataclass(frozen=True)
class Tagged:
    """The tags of a file or a list, with its tokens if it has any, and the line of each."""

    origin: Input
    tags: NamedRows
    words: NamedRows | None  # a file may have tags alone
    lines: Integers  # the line of each token
    sentence_ends: Integers  # the line on which each sentence is over

    def at(self, token: int) -> str:
        """Say where a token stands in its file, for a message."""
        return self.origin.at(int(self.lines[token]))
