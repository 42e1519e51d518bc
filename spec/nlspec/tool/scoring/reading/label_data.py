"""Reading gold, the systems and the training file of `score labels`, and comparing them."""

import numpy as np

from ..data import NO_TOKEN, LabelData, Labelling
from ..errors import BadData, some_of
from ..notations import split_tags
from ..offsets import on_tokens
from ..rows import Column, Numbering
from ..schemes import BARE, NO_KIND, Marks, marks_of
from .inputs import Input
from .names import plain_name
from .pairing import Pairing
from .spans import has_spans, read_spans
from .tag_fields import TAG_OR_CONFIDENCE, Fields, read_table

NO_TAG = (
    "Write O for no mark, and names such as B-PER in place of ids or special tokens. If this is "
    "a header, name the column. A table needs the suffix .csv, and lists must be saved as JSON "
    "Lines. Add --scheme bare only if each label is a whole kind, and none stands for a B or an I."
)


class Labels:
    """One input's tags, tokens and marks. A system's spans by offset are put on gold's tokens."""

    def __init__(
        self, fields: Fields, field: str, role: str, scheme: str | None, gold: "Labels | None"
    ) -> None:
        table = self.table = fields.table
        self.kinds: Numbering[str] = gold.kinds if gold else Numbering({"": NO_KIND})
        self.tokens: Column | None
        entities = None
        if has_spans(table.fields[field]) or not any(table.fields[field]):
            beside = (gold.table, gold.tokens) if gold and role == "system" else (table, None)
            pieces, self.tokens = read_spans(table, field, *beside)
            self.tags, entities = on_tokens(pieces, self.tokens, self.kinds)
            scheme = "BIO"
            if role == "gold" and NO_TOKEN in entities.firsts:
                place = table.at(entities.sentences[entities.firsts.argmin()])
                raise BadData(f"{place} has a span that splits a token. Remove the field tokens.")
        else:
            self.tags, self.tokens = fields.tags_and_tokens(field)
        if table.header and field in self.tags.values:
            table.source.suspect(
                f"{table.source.name} has its heading {field!r} as a label too. Give it one header."
            )
        parts = split_tags(self.tags, scheme)
        for tag, number in self.tags.values.items():
            if tag not in parts:
                place = table.at_token(self.tags, (self.tags.rows.items == number).argmax())
                raise BadData(f"{place}: {tag[:60]!r} is not a tag. {NO_TAG}")
        usual = gold.marks.scheme if gold else "BIO"
        self.marks: Marks = marks_of(self.tags.rows, parts.values(), self.kinds, scheme, usual)
        self.result = Labelling(
            self.marks, entities, self.tags, self.tokens, table.reading(role, field)
        )

    def suspect(self, token: int | np.intp, problem: str) -> None:
        self.table.source.suspect(f"{self.table.at_token(self.tags, token)} {problem}")


def read_label_data(
    source: Input,
    systems: dict[str, Input],
    train: Input | None,
    schemes: tuple[str | None, str | None],
    layout: str | None,
) -> LabelData:
    """Read every input. A system may be gold's own `source`, which then has both."""
    fields = Fields(read_table(source, layout))
    field = fields.gold(has_prediction=source in systems.values())
    gold = Labels(fields, field, "gold", schemes[0], None)
    check_gold(gold)
    data, pairing = LabelData(gold.result, gold.kinds), Pairing(gold.table)
    for name, given in systems.items():
        own = fields if given is source else Fields(pairing.pair(read_table(given, layout)))
        system = Labels(own, own.prediction(fields, field), "system", schemes[1], gold)
        check_tokens(gold, system)
        check_kinds(gold, system)
        wanted, marks = gold.marks.scheme, system.marks
        if not schemes[1] and not system.result.entities and marks.may_be_in(wanted):
            if not schemes[0]:
                fix = f"If the system uses {marks.scheme}, add --scheme {wanted},{marks.scheme}."
                system.suspect(marks.slips(wanted).argmax(), f"is not valid in {wanted}. {fix}")
            marks.scheme = wanted
        data.systems[name] = system.result
    if train:
        fields = Fields(read_table(train, layout))
        training = Labels(fields, fields.gold(), "train", schemes[0], gold)
        check_gold(training)
        check_kinds(gold, training)
        data.train = training.result
    return data


def check_gold(gold: Labels) -> None:
    """Reject labels that mark nothing or everything, and sentences that look wrongly divided."""
    table, marks = gold.table, gold.marks
    if not marks.marked.any():
        raise BadData(f"{table.source.name} marks no token. Is it the right file and column?")
    if marks.scheme == BARE and marks.marked.all():
        gold.suspect(0, "and all other tokens are marked. Write O for no mark.")
    if table.source.file and 1 < len(table) == len(marks.roles):
        gold.suspect(0, "and all other tokens are sentences by themselves. Group them.")
    for name, column in table.fields.items():
        if (
            isinstance(column, Column)
            and column.has_runs()
            and not column.is_all(TAG_OR_CONFIDENCE)
        ):
            changes = (np.diff(column.rows.items, prepend=0) > 0) & (column.rows.positions > 0)
            if changes.any() and column is not gold.tags:
                fix = "Call that column sentence_id, or put a blank line after each sentence."
                gold.suspect(
                    changes.argmax(), f"seems to start a sentence, by column {name}. {fix}"
                )


def check_tokens(gold: Labels, system: Labels) -> None:
    """Reject a system whose sentences have other lengths or other tokens than gold's."""
    own, wanted = system.tags.rows.lengths, gold.tags.rows.lengths
    fix = "Give both the same tokens, in the same sentences and order."
    for item in np.flatnonzero(own != wanted):
        raise BadData(
            f"the sentence at {system.table.at(item)} has {own[item]} tokens, but the one at "
            f"{gold.table.at(item)} has {wanted[item]}. {fix}"
        )
    if gold.tokens and system.tokens and len(others := gold.tokens.differences(system.tokens)):
        system.suspect(
            others[0],
            f"has the token {system.tokens.at(others[0])!r}, but gold has "
            f"{gold.tokens.at(others[0])!r} (differences in all: {len(others):,}). {fix}",
        )


def check_kinds(gold: Labels, own: Labels) -> None:
    """Reject kinds that gold lacks, if they are spelt like gold's or seem to replace some."""
    names = list(gold.kinds)
    wanted, found = ({names[kind] for kind in x.marks.kinds_used} for x in (gold, own))
    foreign = sorted(found - wanted)
    is_foreign = np.isin(names, foreign)[own.marks.kinds.items]
    pairs = [sorted([plain_name(a), plain_name(b)]) for a in foreign for b in wanted]
    is_replacement = wanted - found and is_foreign[own.marks.spans.firsts].sum() > 1
    if is_replacement or any(longer.startswith(shorter) for shorter, longer in pairs):
        own.suspect(
            is_foreign.argmax(),
            f"has a kind that gold lacks. Those are {some_of(foreign)}, and gold's are "
            f"{some_of(sorted(wanted))}. Use gold's names, and O for no mark.",
        )
