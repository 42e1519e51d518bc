"""Spans by offset, as doccano, Prodigy, spaCy and a transformers pipeline write them."""

import re
from collections.abc import Mapping, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
import regex

from nlspec.tool.core.display import counted, shorten
from nlspec.tool.scoring.errors import BadData, warn
from nlspec.tool.scoring.words import UNSPACED

from .columns import Column
from .patterns import composed
from .table import MISSING, OF_RECORDS, Table, is_a_list

TEXT_KEYS = ("text", "data", "sentence", "content")
START_KEYS, END_KEYS = ("start", "start_offset", "start_char"), ("end", "end_offset", "end_char")
LABEL_KEYS = ("label", "entity_group", "labels", "type", "entity")
NO_ENTITIES = re.compile(r"(?i)tokens?|words?|sent(ence)?s|comments|relations|links|cats")
INSIDE_A_WORD = regex.compile(rf"[\p{{L}}--{UNSPACED}]{{2}}", regex.VERSION1)
CONVENTION = "Offsets count characters from 0, and the end is the first one after the span."


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Sentence(NamedTuple):
    """One record: its text, and its spans in order."""

    text: str
    spans: list[Span]


def value_of(record: Mapping[Any, Any], keys: Sequence[str]) -> Any:
    return next((record[key] for key in keys if key in record), None)


def parts_of(span: Any) -> tuple[Any, Any, Any] | None:
    """Return a span's start, end and label as they are written, or None if it has not all three."""
    if isinstance(span, Mapping):
        span = [value_of(span, keys) for keys in (START_KEYS, END_KEYS, LABEL_KEYS)]
    if not is_a_list(span) or len(span) < 3 or span[2] is None or not str(span[0])[-1:].isdigit():
        return None
    label = span[2][0] if is_a_list(span[2]) and len(span[2]) == 1 else span[2]
    return span[0], span[1], label


def may_have_spans(column: Column) -> bool:
    """Tell whether a column has spans, or only empty lists, as when a system marks nothing."""
    if column.table.format not in OF_RECORDS or NO_ENTITIES.fullmatch(column.heading):
        return False
    first = next((cell[0] for cell in column.cells if is_a_list(cell) and len(cell)), MISSING)
    return any(map(is_a_list, column.cells)) if first is MISSING else parts_of(first) is not None


def has_spans(column: Column) -> bool:
    return may_have_spans(column) and any(is_a_list(x) and len(x) for x in column.cells)


def has_other_lists(column: Column) -> bool:
    """Tell whether a column has lists that may be entities, perhaps in groups as spaCy has them."""
    groups = (cell.values() if isinstance(cell, Mapping) else [cell] for cell in column.cells)
    has_lists = any(is_a_list(each) and len(each) for group in groups for each in group)
    return has_lists and not NO_ENTITIES.fullmatch(column.heading)


def text_column(table: Table) -> int | None:
    headings = [heading.lower() for heading in table.headings]
    return next((headings.index(key) for key in TEXT_KEYS if key in headings), None)


def texts_of(table: Table) -> list[str]:
    """Return the text of each record."""
    column = text_column(table)
    if column is None:
        raise BadData(f'{table.source.name} has spans by offset. Give each record its "text" too.')
    texts = table.cells(column)
    for row, text in enumerate(texts):
        if text is MISSING:
            raise table.no_field(row, column)
        if not isinstance(text, str):
            raise BadData(f"{table.at(row)}: the text must be a string.")
    return texts


def require_golds_texts(table: Table, texts: list[str], gold: Table, wanted: list[str]) -> None:
    """Refuse a text that is not gold's, since its offsets would mean other characters."""
    for row, (text, golds) in enumerate(zip(texts, wanted, strict=True)):
        if text != golds:
            same = next(n for n in count() if text[n : n + 1] != golds[n : n + 1])
            found, expected = (each[max(same - 10, 0) : same + 20] for each in (text, golds))
            show = ascii if composed(found) == composed(expected) else repr
            raise BadData(
                f"{table.at(row)} has another text than {gold.at(row)}, from offset {same}: "
                f"{show(found)} against {show(expected)}. Mark gold's texts, in the same order."
            )


def sentences_of(column: Column, texts: list[str]) -> list[Sentence]:
    """Read each record's spans. Refuse those that overlap, or lie outside the text."""
    table, sentences = column.table, []
    for row, (cell, text) in enumerate(zip(column.cells, texts, strict=True)):
        if not is_a_list(cell) and cell is not MISSING:  # Prodigy leaves out an empty list
            raise BadData(f"{table.at(row)}: the spans must be a list. Write none as [].")
        written = [] if cell is MISSING else cell
        spans = sorted(span_in(text, each, table.at(row)) for each in written)
        spans = [span for span in spans if span.kind != "O"]  # a pipeline may list these too
        for one, other in pairwise(spans):
            if other.start < one.end:
                raise BadData(
                    f"{table.at(row)}: the spans {list(one)} and {list(other)} overlap. Keep one "
                    "of them, or score each layer in files of its own."
                )
        sentences.append(Sentence(text, spans))
    require_whole_entities(table, sentences)
    warn_of_odd_ends(table, sentences)
    warn_of_answers(table)
    return sentences


def span_in(text: str, written: Any, place: str) -> Span:
    """Read one span of a text."""
    start, end, label = parts_of(written) or (0, 0, None)
    are_integers = all(isinstance(x, int | np.integer) and x is not True for x in (start, end))
    if not are_integers or not isinstance(label, str | int) or not str(label).strip():
        raise BadData(
            f"{place}: {shorten(str(written), 80)} is no span. One is two integers and a label, as "
            'in [0, 4, "LOC"] or {"start": 0, "end": 4, "label": "LOC"}.'
        )
    span = Span(int(start), int(end), composed(str(label).strip()))
    if not 0 <= span.start < span.end <= len(text):
        fault = "is empty" if span.start >= span.end else "is outside the text"
        raise BadData(
            f"{place}: the span {list(span)} {fault}, which has "
            f"{counted(len(text), 'character')}. {CONVENTION}"
        )
    covered = text[span.start : span.end]
    quoted = written.get("text", covered) if isinstance(written, Mapping) else covered
    if isinstance(quoted, str) and quoted.strip() != covered.strip():
        raise BadData(
            f"{place}: the span {list(span)} covers {covered[:60]!r}, but says {quoted[:60]!r}. "
            f"{CONVENTION} An emoji such as \N{GRINNING FACE} counts as one."
        )
    return span


def require_whole_entities(table: Table, sentences: list[Sentence]) -> None:
    """Refuse spans that are single tokens with their tags."""
    kinds = {span.kind for sentence in sentences for span in sentence.spans}
    if kinds and all(re.match("[BI]-", kind) for kind in kinds):
        raise BadData(
            f"{table.source.name} has a span for each token, with tags such as {min(kinds)}. Join "
            'them into entities, as a pipeline does with aggregation_strategy="simple".'
        )


def warn_of_odd_ends(table: Table, sentences: list[Sentence]) -> None:
    """Warn of spans whose offsets may count otherwise than ours: they cut words, or take spaces."""
    spans = [(row, x.text, span) for row, x in enumerate(sentences) for span in x.spans]
    spaced, cutting = [], []
    for row, text, (start, end, _) in spans:
        if text[start].isspace() or text[end - 1].isspace():
            spaced.append((row, text[start:end]))
        if any(n and INSIDE_A_WORD.match(text, n - 1) for n in (start, end)):
            cutting.append((row, text[start:end]))
    odd = {"white space at an end": spaced}
    if 2 * len(cutting) > len(spans):  # a model that reads parts of words has a few
        odd["an end inside a word"] = cutting
    for fault, found in odd.items():
        if found:
            warn(
                f"{table.source.name} has {counted(len(found), 'span')} with {fault}, such as "
                f"{found[0][1][:60]!r} at {table.at(found[0][0])}. They are compared as they "
                f"stand. {CONVENTION}"
            )


def warn_of_answers(table: Table) -> None:
    """Warn of the records that were not accepted in Prodigy."""
    answers = table.cells(table.headings.index("answer")) if "answer" in table.headings else []
    if rows := [row for row, answer in enumerate(answers) if answer in ("reject", "ignore")]:
        warn(
            f"records whose answer is reject or ignore are scored like the others: {len(rows)}, "
            f"from {table.at(rows[0])}. To leave them out, take them out of every file."
        )
