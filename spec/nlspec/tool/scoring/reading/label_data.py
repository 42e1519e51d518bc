"""Reading gold, the systems and the training file of `score labels`, and checking them."""

import numpy as np

from nlspec.lessons.tables import Data
from nlspec.tool.core.display import shorten

from ..errors import BadData, some_of
from ..rows import Column, Flags, Numbering
from ..schemes import BARE, NO_KIND, Marks, marks_of
from .inputs import Input
from .names import plain_name
from .notations import split_tags
from .pairing import Pairing
from .spans import has_spans, read_spans
from .table import SHOWN
from .tag_fields import TAG_OR_CONFIDENCE, Fields, read_table


class Labels:
    """One input's tags, its tokens if it has any, and the marks that the tags stand for."""

    tokens: Column | None
    by_offset = None  # its spans, if it gives them by offset

    def __init__(
        self, fields: Fields, field: str, role: str, scheme: str | None, gold: "Labels | None"
    ) -> None:
        table = fields.table
        self.table, self.field, self.role = table, field, role
        self.kinds: Numbering = gold.kinds if gold else Numbering({"": NO_KIND})
        if has_spans(table.fields[field]) or not any(table.fields[field]):
            beside = (gold.table, gold.tokens) if gold and role == "system" else (table, None)
            self.tags, self.tokens, self.by_offset = read_spans(table, field, self.kinds, *beside)
            scheme = "BIO"
        else:
            self.tags, self.tokens = fields.tags_and_tokens(field)
        parts, usual = split_tags(table, self.tags, scheme), gold.marks.scheme if gold else "BIO"
        self.marks: Marks = marks_of(self.tags.rows, parts, self.kinds, scheme, usual)

    def suspect(self, tokens: Flags, problem: str) -> None:
        self.table.source.suspect(f"{self.table.at_first(self.tags, tokens)} {problem}")

    def description(self) -> Data:
        first = next(iter(self.tags))
        if self.tokens:
            first = list(map("{}/{}".format, next(iter(self.tokens)), first))
        has_columns = isinstance(self.table.fields[self.field], Column)
        return self.table.description(self.role, self.field) | {
            "first": shorten(" ".join(first), SHOWN),
            "layout": "columns" if has_columns else "sentences",
            "scheme": "offsets" if self.by_offset else self.marks.scheme,
        }


def read_label_data(
    source: Input,
    systems: dict[str, Input],
    train: Input | None,
    schemes: tuple[str | None, str | None],
    layout: str | None,
) -> tuple[Labels, dict[str, Labels], Labels | None]:
    """Read gold, the systems and the training data. A system may be in gold's own `source`."""
    fields = Fields(read_table(source, layout))
    field = fields.gold(has_prediction=source in systems.values())
    gold = Labels(fields, field, "gold", schemes[0], None)
    if gold.by_offset and (broken := gold.by_offset.sentences[gold.by_offset.firsts < 0]).size:
        place = gold.table.at(broken[0])
        raise BadData(f"{place} has a span that splits a token. Correct or remove its tokens.")
    check_gold(gold)
    pairing, found, training = Pairing(gold.table), {}, None
    for name, given in systems.items():
        if given is source:
            own, chosen = fields, fields.prediction_beside(field)
        else:
            own = Fields(pairing.pair(read_table(given, layout)))
            chosen = own.prediction(fields, field)
        system = found[name] = Labels(own, chosen, "system", schemes[1], gold)
        check_tokens(gold, system)
        check_kinds(gold, system)
        if not schemes[1] and not system.by_offset:
            settle_scheme(system, gold.marks.scheme, is_named=bool(schemes[0]))
    if train:
        fields = Fields(read_table(train, layout))
        training = Labels(fields, fields.gold(), "train", schemes[0], gold)
        check_gold(training)
        check_kinds(gold, training)
    return gold, found, training


def check_gold(gold: Labels) -> None:
    """Reject labels that mark nothing or everything, and sentences that look wrongly divided."""
    table, source, marks = gold.table, gold.table.source, gold.marks
    if not marks.marked.any():
        raise BadData(f"{source.name} marks no token. Is it the right file and column?")
    if marks.scheme == BARE and marks.marked.all():
        source.suspect(f"{source.name} marks every token. Write O for a token that has no mark.")
    if source.file and 1 < len(table) == len(marks.roles):
        source.suspect(f"every sentence of {source.name} has one token. Group them into sentences.")
    for name, column in table.fields.items():
        if isinstance(column, Column) and column is not gold.tags and column.has_runs():
            changes = (np.diff(column.rows.items, prepend=0) > 0) & (column.rows.positions > 0)
            if changes.any() and not column.is_all(TAG_OR_CONFIDENCE):
                fix = "Call that column sentence_id, or put a blank line after each sentence."
                gold.suspect(changes, f"may start a sentence, since column {name} changes. {fix}")


def check_tokens(gold: Labels, system: Labels) -> None:
    """Reject a system whose sentences have other lengths or other tokens than gold's."""
    own, wanted = system.tags.rows.lengths, gold.tags.rows.lengths
    fix = "Give both the same tokens, in the same sentences and order."
    for item in np.flatnonzero(own != wanted):
        raise BadData(
            f"the sentence at {system.table.at(item)} has {own[item]} tokens, but the one at "
            f"{gold.table.at(item)} has {wanted[item]}. {fix}"
        )
    if gold.tokens and system.tokens and (differs := gold.tokens.differences(system.tokens)).any():
        system.suspect(
            differs,
            f"has the token {system.tokens.first(differs)!r}, but gold has "
            f"{gold.tokens.first(differs)!r} (tokens that differ: {differs.sum():,}). {fix}",
        )


def check_kinds(gold: Labels, own: Labels) -> None:
    """Reject kinds that gold lacks, if they are spelt like gold's or seem to replace some."""
    names = list(gold.kinds)
    wanted, found = ({names[kind] for kind in np.unique(x.marks.spans.kinds)} for x in (gold, own))
    foreign = sorted(found - wanted)
    is_foreign = np.isin(names, foreign)[own.marks.kinds.items]
    pairs = [sorted([plain_name(a), plain_name(b)]) for a in foreign for b in wanted]
    is_replacement = wanted - found and is_foreign[own.marks.spans.firsts].sum() > 1
    if is_replacement or any(longer.startswith(shorter) for shorter, longer in pairs):
        own.suspect(
            is_foreign,
            f"has a kind that gold lacks ({some_of(foreign)}). Use gold's names for the kinds "
            f"({some_of(sorted(wanted))}), and O for no mark.",
        )


def settle_scheme(system: Labels, wanted: str, is_named: bool) -> None:
    """Read a system in gold's scheme, unless one side is bare or it has letters that gold lacks."""
    marks = system.marks
    if marks.scheme == wanted or BARE in (marks.scheme, wanted) or marks.foreign_to(wanted).any():
        return
    if not is_named:
        fix = f"If the system uses {marks.scheme}, add --scheme {wanted},{marks.scheme}."
        system.suspect(marks.errors(wanted), f"has a tag that is not valid in {wanted}. {fix}")
    marks.scheme = wanted
