"""The layout with a sentence in each record, on each line, or in each row of a table."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData
from nlspec.tool.scoring.rows import Integers, Numbering, Rows

from .ids import ID_FIELD, Ids
from .records import Records
from .sheets import SENTENCES, WORD_FIELDS, NamedRows, Sheet

LISTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?\d+)""")
A_LIST = re.compile(r"""\[\s*(['"\d-].*)?\]""", re.DOTALL)  # in a cell, as pandas writes one


def pieces(text: str) -> list[str]:
    """Split a sentence that is written as one text: at its spaces, or as a list is written."""
    if A_LIST.fullmatch(text):
        return ["".join(groups) for groups in LISTED.findall(text)]
    return text.split()


def as_sentence(value: Any) -> Sequence[str] | None:
    """Return a value as a string for each token, or None if it is no such thing."""
    if isinstance(value, str):
        return pieces(value)
    if not isinstance(value, list | tuple | np.ndarray) or getattr(value, "ndim", 1) != 1:
        return None
    types = set(map(type, value))
    if all(issubclass(each, str) for each in types):
        return list(value) if isinstance(value, np.ndarray) else value
    are_scalars = all(issubclass(each, str | int | np.integer) for each in types)
    return list(map(str, value)) if are_scalars else None


class Sentences(Sheet):
    """Records as a sheet."""

    layout = SENTENCES

    def __init__(self, records: Records) -> None:
        self.records = records
        self.source, self.format, self.skipped = records.source, records.format, records.skipped
        self.headings = records.headings
        self.is_text = self.format not in ("Python", "JSON Lines", "JSON array")
        self.fields: dict[int, NamedRows] = {}

    def may_hide_a_prediction(self, index: int, gold: Sheet) -> bool:
        """Any list may, such as one of spans, and so may a sentence without letters."""
        first = self.records.items[min(self.records.items)][self.records.keys[index]]
        if isinstance(first, list | tuple | np.ndarray) or A_LIST.fullmatch(str(first)):
            return self.headings[index].lower() not in WORD_FIELDS
        return " " in str(first) and index in self.free_fields and not self.field(index).has_letters

    def field(self, index: int) -> NamedRows:
        if index not in self.fields:
            as_written: Numbering[str] = Numbering()
            rows = Rows.of(self.sentences_in(index), as_written)
            names: Numbering[str] = Numbering()
            composed = names.of(unicodedata.normalize("NFC", name) for name in as_written)
            self.fields[index] = NamedRows(Rows(composed[rows.items], rows.lengths), list(names))
        return self.fields[index]

    def sentences_in(self, index: int) -> list[Sequence[str]]:
        """Return a field of each record. In JSON, strings of one word each are no sentences."""
        values = self.records.values(index)
        are_words = all(isinstance(x, str) and " " not in x for x in values.values())
        sentences = []
        for line, value in values.items():
            sentence = None if are_words and not self.is_text else as_sentence(value)
            if sentence is None:
                raise BadData(
                    f"{self.source.at(line)}: the {self.headings[index] or 'tags'} are not a list "
                    'of strings. A sentence is as in {"tokens": ["Oslo", "is"], "tags": ["B-LOC", '
                    '"O"]}.'
                )
            sentences.append(sentence)
        return sentences

    @cached_property
    def free_fields(self) -> list[int]:
        """The fields that every record has as a sentence, but for the tokens and the ids."""
        free = []
        for index, heading in enumerate(self.headings):
            if heading.lower() not in WORD_FIELDS and not ID_FIELD.fullmatch(heading):
                try:
                    self.field(index)
                except BadData:
                    continue
                free.append(index)
        return free

    def words(self, tags: int) -> NamedRows | None:
        """Return the field that is named as tokens, or in a table the first that is as long."""
        lengths = self.field(tags).rows.lengths
        named = [n for n, name in enumerate(self.headings) if name.lower() in WORD_FIELDS]
        if named and named != [tags]:
            words = self.field(named[0])
            if (uneven := np.flatnonzero(words.rows.lengths != lengths)).size:
                first = uneven[0]
                raise BadData(
                    f"{self.source.at(list(self.records.items)[first])} has "
                    f"{counted(words.rows.lengths[first], 'token')} but "
                    f"{counted(lengths[first], 'tag')}. Give each token one tag."
                )
            return words
        for index in self.free_fields if self.is_text else []:
            other = self.field(index)
            is_tags = other.share_of(self.field(tags).counts) > 0.5
            if not is_tags and np.array_equal(other.rows.lengths, lengths):
                return other
        return None

    def lines(self, tags: int) -> tuple[Integers, Integers]:
        lines = np.array(list(self.records.items), np.int64)
        return np.repeat(lines, self.field(tags).rows.lengths), lines

    def ids(self) -> Ids | None:
        return self.records.ids()

    def reorder(self, order: list[int]) -> None:
        items = list(self.records.items.items())
        self.records = replace(self.records, items=dict(items[index] for index in order))
        self.fields = {}
