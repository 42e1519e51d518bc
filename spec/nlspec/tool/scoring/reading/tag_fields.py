"""Reading an input of `score labels`, and finding its tags and its tokens."""

import re
from typing import Any

import numpy as np

from ..errors import BadData
from ..rows import Column
from .conll import in_sentences, read_conll
from .delimited import read_csv
from .inputs import Input
from .names import GOLD, KEY, PREDICTED, TAG, TAGS, TOKENS, matching, not_matching
from .records import read_records
from .spans import has_spans
from .table import Table

SEVERAL_TAGS = re.compile(f"(({TAG.pattern}) )+({TAG.pattern})")
CHUNK = "_|O|[BIES]-([NVP][PC]|AD[JV]P|SBAR|PRT|CONJP|INTJ|LST|UCP)"  # of CoNLL-2000 and 2003
CONFIDENCE = r"[01]?[.,]\d+(e-\d+)?|1"
PART_OF_SPEECH = r"(?!O$)[^a-z\d]+"
BY_PRODUCTS = CHUNK, CONFIDENCE, PART_OF_SPEECH  # a column of one of these is not a prediction
TAG_OR_CONFIDENCE = f"{TAG.pattern}|{CONFIDENCE}"
LABELS = f"{TAGS}|{GOLD}|{PREDICTED}"


def read_table(source: Input, layout: str | None) -> Table:
    """Read an input in the format of its suffix."""
    if source.has_records():
        return read_records(source)
    if not source.has_suffix(".csv"):
        text = source.text()
        if layout == "sentences" and not re.search(r"\n\s*\n", text.strip()):
            return Table(source, "lines", {"1": list(map(str.split, text.rstrip().split("\n")))})
        return read_conll(source, text)
    table = read_csv(source)
    cells = set().union(*table.fields.values())
    if layout == "sentences" or any(map(SEVERAL_TAGS.fullmatch, cells)):
        for name in not_matching(KEY, table.fields):
            table.fields[name] = list(map(str.split, table.fields[name]))
        return table
    after_blanks = np.flatnonzero(np.diff(table.lines.items) > 1) + 1
    return in_sentences(table, np.arange(len(table)), after_blanks)


def is_a_sentence(cell: Any) -> bool:
    return isinstance(cell, list) and all(isinstance(value, str | int) for value in cell)


class Fields:
    """The fields of a table. `columns` has those with a string or an integer for each token."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = {
            name: field if isinstance(field, Column) else Column.of(field)
            for name, field in table.fields.items()
            if isinstance(field, Column) or (all(map(is_a_sentence, field)) and any(field))
        }
        self.all = table.fields | self.columns

    def tokens(self, besides: str = "") -> str:
        """Return the field of tokens, which has such a name, or else is the first with words."""
        others = f"{KEY}|{LABELS}|[ux]?pos(tags)?|comments"
        names = [name for name in not_matching(others, self.columns) if name != besides]
        words = [x for x in names if not self.columns[x].is_all(rf"{TAG_OR_CONFIDENCE}|\d+")]
        words.sort(key=lambda name: self.columns[name].has_runs())
        return next(iter(matching(f"{TOKENS}|text", names) + words), "")

    def tags_and_tokens(self, field: str) -> tuple[Column, Column | None]:
        """Return a field of tags, and the tokens if there are any."""
        tags, tokens = self.columns.get(field), self.columns.get(self.tokens(besides=field))
        if tags is None:
            place = self.table.at(np.argmin(list(map(is_a_sentence, self.table.fields[field]))))
            raise BadData(f"{place} has no list of tags or spans in {field}. Give it one.")
        if tokens and (is_unequal := tags.rows.lengths != tokens.rows.lengths).any():
            place = self.table.at(is_unequal.argmax())
            raise BadData(f"{place} has unequal numbers of tokens and tags. Tag each token once.")
        if self.table.header and field in tags.values:
            source = self.table.source
            source.suspect(f"{source.name} has its heading {field!r} as a tag too. Use one header.")
        return tags, tokens

    def candidates(self, needed: int = 1) -> list[str]:
        """Return the fields of tags or spans, or if too few, those that may have bare labels."""
        found = matching(LABELS, self.table.fields)
        for name, column in self.columns.items():
            if column.is_all(TAG.pattern) and (column.is_all("O") or not column.is_all(CHUNK)):
                found.append(name)
        found = [x for x, field in self.table.fields.items() if x in found or has_spans(field)]
        if len(found) >= needed:
            return found
        others = [name for name in self.columns if name != self.tokens()]
        bare = [name for name in others if {"O", "none"} & set(self.columns[name].values)]
        return bare or others or not_matching(f"{KEY}|{TOKENS}|text", self.table.fields)

    def gold(self, has_prediction: bool = False) -> str:
        """Choose gold's field. Of two that have no telling names, the first is gold."""
        found = self.candidates(1 + has_prediction)
        names = not_matching(PREDICTED, found)
        names = matching(GOLD, names) or matching(TAGS, names) or names
        is_a_pair = has_prediction and len(found) == 2
        return self.table.choose(names[:1] if is_a_pair else names, "of tags")

    def prediction_beside(self, gold_field: str) -> str:
        """Choose the prediction in a file that has gold's tags too."""
        found = [name for name in self.candidates(2) if name != gold_field]
        found = matching(PREDICTED, found) or found
        if len(found) == 1:
            return found[0]
        problem = "has no clear prediction beside gold's tags, so the command needs a system too"
        raise self.table.choices(problem, [])

    def prediction(self, gold: "Fields", gold_field: str) -> str:
        """Choose a system's field. A copy of gold's is chosen only if there is nothing else."""
        found = not_matching(GOLD, self.candidates()) or self.candidates()
        copies = [name for name in self.all if self.all[name] == gold.all[gold_field]]
        if len(found) == 2 and found[0] in copies and len(gold.candidates()) == 1:
            return self.table.choose(found[1:], "of tags")  # as in conlleval's input
        name = self.table.choose(matching(PREDICTED, found) or found, "of tags")
        is_named = self.table.source.field or matching(PREDICTED, [name])
        if name in copies and not is_named and self.has_more_than(gold):
            raise self.table.choices(f"has a copy of gold in its field {name}", [])
        return name

    def has_more_than(self, gold: "Fields") -> bool:
        """Tell whether any field that gold lacks could be a prediction."""
        for name in set(not_matching(f"{KEY}|text", self.all)) - {self.tokens()}:
            field = self.all[name]
            is_golds = field == gold.all.get(name) or field in gold.columns.values()
            if not (is_golds or (name in self.columns and any(map(field.is_all, BY_PRODUCTS)))):
                return True
        return False
