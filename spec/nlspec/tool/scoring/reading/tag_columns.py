"""Recognising a table's columns of tokens, of tags and of spans: the candidates for `choose`."""

import re

from nlspec.tool.scoring.errors import BadData, some_of

from .choosing import Candidates
from .columns import Column
from .conll import CONLLU
from .offsets import has_other_lists, has_spans, may_have_spans
from .patterns import (
    GOLD_HEADING,
    PREDICTED_HEADING,
    TAG_HEADING,
    TOKENS_HEADING,
    UNMARKED,
    USUAL_HEADING,
)
from .table import COLUMNS, OF_RECORDS, Table, is_a_list

EXAMPLES = (
    'Tags are as in B-PER and O, and spans JSON, as in {"text": "Oslo", "spans": [[0, 4, "LOC"]]}.'
)


def headed(columns: list[Column], pattern: re.Pattern[str]) -> list[Column]:
    return [column for column in columns if pattern.fullmatch(column.heading)]


def is_standard_conllu(column: Column) -> bool:
    return column.table.format == "CoNLL-U" and column.heading.upper() in CONLLU


def tokens_among(columns: list[Column], tags: Column | None = None) -> Column | None:
    """Return the column of tokens: the one so headed, or else the first that holds words."""
    table, last = columns[0].table, columns[-1]
    others = [x for x in columns if x is not tags and not x.are_ids()]
    if named := headed(others, TOKENS_HEADING):
        return named[0]
    if table.layout != COLUMNS:
        if table.format in OF_RECORDS or tags is None:
            return None
        as_long = [x for x in others if x.rows.lengths.tolist() == tags.rows.lengths.tolist()]
        return next((x for x in as_long if x.share_of(tags.counts) <= 0.5), None)
    # Integers and runs are ids, unless nothing else stands before the last column.
    others = [
        x for x in others if x.index == last.index - 1 or not (x.are_integers() or x.are_in_runs())
    ]
    for column in others:
        is_first = column is others[0] and (column is not last or tags is columns[0])
        known = () if column is last else last.counts
        if (is_first and not column.are_mostly_tags(known)) or column.are_prose():
            return column
    return None


def free_columns(columns: list[Column]) -> list[Column]:
    """List the columns that may hold tags or spans: no tokens, ids or confidences."""
    table = columns[0].table
    if table.format == "CoNLL-U":
        return [x for x in columns if not is_standard_conllu(x)]
    tokens = tokens_among(columns)
    before_tokens = columns[: tokens.index] if tokens and table.layout == COLUMNS else []
    ids = [x for x in before_tokens if x.are_integers() or (x.are_in_runs() and not x.are_tags())]
    ids += [x for x in columns if x.are_ids()]
    ids = [x for x in ids if not PREDICTED_HEADING.fullmatch(x.heading)]
    return [x for x in columns if x is not tokens and x not in ids and not x.are_confidences()]


def recognised(groups: list[list[Column]], gold: Column | None) -> list[Column]:
    """Return the columns of tags, or else of spans or labels, in the first group that has any.

    The last group has all the others in it.
    """
    for group in groups:
        tags = distinct([x for x in group if x.are_tags(gold.counts if gold else ())], gold)
        spans = list(filter(has_spans, group))
        empty = [x for x in group if may_have_spans(x) and x not in spans]
        if gold or (group is groups[-1] and not spans):  # a system may mark nothing
            spans += empty[:1]
        if spans and gold and has_spans(gold):
            return spans
        labels = [x for x in group if may_be_labels(x, gold)]
        if found := tags or spans or ([] if any(map(has_spans, groups[-1])) else labels):
            return found
    return []


def distinct(found: list[Column], gold: Column | None) -> list[Column]:
    """Leave out a column that some record lacks or that is repeated, and chunks among others."""
    found = [x for x in found if x.broken is None] or found[:1]
    if not (gold and gold.are_chunks()) and not all(x.are_chunks() for x in found):
        last = found[-1] if found[-1].table.layout == COLUMNS else None
        found = [x for x in found if x is last or not x.are_chunks()]
    return [x for n, x in enumerate(found) if not any(map(x.equals, found[n + 1 :]))]


def may_be_labels(column: Column, gold: Column | None) -> bool:
    """Tell whether a column with hardly an O holds tag ids, or labels such as parts of speech."""
    if column.are_integers():
        return True
    if not column.have_letters() or column.are_prose():
        return False
    if column.table.format in OF_RECORDS and column.table.headings == [""]:
        return True  # it was given as the list of tags
    if gold:
        return column.share_of(gold.counts) > 0
    are_capitals = column.index > 0 and "".join(column.names).isupper()
    return bool(TAG_HEADING.fullmatch(column.heading)) or column.repeat(2) or are_capitals


def candidates(found: list[Column], free: list[Column]) -> Candidates:
    """Offer the columns that were recognised. One with no telling heading must be the last."""
    if not found:
        for column in free:
            if column.table.width == 1 or USUAL_HEADING.fullmatch(column.heading):
                column.require_whole()
        maybe = [x.index for x in free if x.have_letters() and x.repeat(1) and not x.are_prose()]
        proviso = " Bare labels with hardly an O are not recognised." if maybe else ""
        return Candidates(
            maybe, f"has no plain reading: nothing in it looks like tags. {EXAMPLES}{proviso}"
        )
    first, table = found[0], found[0].table
    patterns = (TAG_HEADING, USUAL_HEADING, PREDICTED_HEADING)
    is_vouched_for = table.format == "CoNLL-U" or any(x.fullmatch(first.heading) for x in patterns)
    later = [x for x in free if x.index > first.index and not x.are_prose()]
    if len(found) == 1 and later and table.layout == COLUMNS and not is_vouched_for:
        others = [x.index for x in later if x.have_letters() or x.are_integers()]
        doubt = "has two readings: its last column does not look like tags."
        return Candidates([first.index, *others], doubt)
    return Candidates([x.index for x in found])


def gold_candidates(columns: list[Column]) -> Candidates:
    """List the columns that may be gold's, the ones so headed first."""
    free = free_columns(columns)
    groups = [headed(free, GOLD_HEADING), headed(free, USUAL_HEADING), free]
    return candidates(recognised(groups, None), free)


def system_candidates(columns: list[Column], gold: Column) -> Candidates:
    """List the columns that may be a system's. In columns, a copy of gold may stand before it."""
    free, table = free_columns(columns), columns[0].table
    predicted = headed(free, PREDICTED_HEADING)
    found = recognised([predicted, free], gold)
    if table.layout == COLUMNS:
        found = [x for x in found[:-1] if not x.equals(gold)] + found[-1:]
    offered = candidates(found, free)
    if len(found) != 1 or offered.doubt or found[0] in predicted:
        return offered
    own, others, flaw = found[0], [], "is a copy of gold"
    if may_have_spans(own) and not has_spans(own):
        others, flaw = list(filter(has_other_lists, columns)), "has no spans"
    elif is_a_copy(own, gold):
        tokens = tokens_among(columns, own)
        others = [x for x in columns if may_hide_a_prediction(x, own, tokens, gold.table)]
    if not others:
        return offered
    name = table.name_of(own.index)
    return Candidates(
        [own.index],
        f"has two readings: {name} {flaw}, and the prediction may be in "
        f"{some_of(table.name_of(x.index) for x in others)}. If so, write it there as tags or as "
        "a list of spans, and name it.",
        f"Only if {name} is the prediction, type:",
    )


def is_a_copy(own: Column, gold: Column) -> bool:
    return str(own.cells) == str(gold.cells) if has_spans(own) else own.equals(gold)


def may_hide_a_prediction(column: Column, own: Column, tokens: Column | None, gold: Table) -> bool:
    """Tell whether a column that gold lacks is headed as one, or has lists, or has only numbers."""
    table = column.table
    if column in (own, tokens) or is_standard_conllu(column):
        return False
    if column.heading and column.heading in gold.headings:
        golds = gold.cells(gold.headings.index(column.heading))
        return may_have_spans(column) and str(golds) != str(column.cells)
    if PREDICTED_HEADING.fullmatch(column.heading) or may_have_spans(column):
        return True
    if table.layout == COLUMNS:
        is_added = bool(column.heading) or table.width > gold.width
        if not is_added or (tokens and column.index < tokens.index):
            return False
    elif is_a_list(first := table.rows[0][column.index]) or str(first).startswith("["):
        return len(first) > 0
    return column.size == own.size and not column.are_ids() and not column.have_letters()


def prediction_beside_gold(columns: list[Column]) -> Column:
    """Return the prediction of a file that stands alone: so headed, or last, as for conlleval."""
    table, free = columns[0].table, free_columns(columns)
    predicted = headed(free, PREDICTED_HEADING)
    found = recognised([predicted], None)
    if not predicted and table.layout == COLUMNS:
        found = [x for x in free if not GOLD_HEADING.fullmatch(x.heading)][-1:]
    if not found:
        raise alone(table, "no field 'predicted'")
    if len(found) > 1:
        again = " ".join(table.source.with_field(table.name_of(x.index)) for x in found)
        raise BadData(f"{table.source.name} has several predictions. Name each after it: {again}")
    return found[0]


def gold_beside_prediction(columns: list[Column], predicted: Column) -> Candidates:
    """List the columns that may be gold, in a file that stands alone."""
    free = [x for x in free_columns(columns) if x is not predicted]
    if not predicted.are_chunks() and predicted.share_of(UNMARKED) < 1:
        free = [x for x in free if not x.are_chunks()]
    others = [x for x in free if x.are_tags(predicted.counts) or has_spans(x)]
    found = recognised([headed(free, GOLD_HEADING), headed(free, USUAL_HEADING)], None) or others
    if not found:
        raise alone(predicted.table, "only one column of tags")
    doubt = "has two readings: more than two columns look like tags, and any may be gold."
    return Candidates([x.index for x in found], doubt if len(found) > 1 else "")


def alone(table: Table, lack: str) -> BadData:
    """Make the error for a file that stands alone, and has no prediction."""
    return BadData(
        f"{table.source.name} has {lack}. Name the systems' files after it, or give a file whose "
        "last two columns are gold and the prediction."
    )
