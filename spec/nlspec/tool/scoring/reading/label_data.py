"""Reading gold, the systems and the training file into one record."""

from dataclasses import replace

import numpy as np

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.bootstrap import with_progress
from nlspec.tool.scoring.data import Entities, InputRead, LabelData
from nlspec.tool.scoring.errors import BadData, require_one_of, some_of, warn
from nlspec.tool.scoring.rows import Integers, Numbering
from nlspec.tool.scoring.schemes import BARE, NO_KIND, SCHEMES, Marks

from . import tag_columns
from .alignment import require_alignment
from .choosing import choose
from .columns import Column, Tagged
from .detecting import table_of_tags
from .inputs import Input
from .offsets import may_have_spans
from .pairing import paired
from .patterns import PREFIXED, PROSE_HEADING
from .projecting import gold_by_offset, system_by_offset
from .sentences import in_named_sentences, warn_of_unused_parts
from .table import COLUMNS, LAYOUTS, Table
from .tags import Tags, agreeing_scorer, gold_marks, marks_beside, tags_of

OTHER_NAMES = {"IOB2": "BIO", "IOBES": "BIOES", "BIOUL": "BILOU", "IOE": "IOE2", "BARE": BARE}


def read_label_data(
    gold: Input,
    systems: dict[str, Input],
    train: Input | None,
    scheme: str | None,
    layout: str | None,
) -> LabelData:
    """Read all inputs, and line the systems up with gold. With no systems, gold has its own."""
    schemes = schemes_in(scheme)
    if layout is not None:
        require_one_of(layout, LAYOUTS, "layout")
    if systems:
        reader = Reader(read_gold(gold, layout), *schemes)
        for name in with_progress(systems, "reading"):
            reader.read_system(name, systems[name], layout)
    elif gold.path:
        columns = columns_of(read_table(gold, COLUMNS))
        predicted = tag_columns.prediction_beside_gold(columns)
        table = predicted.table
        index = choose(
            table, "tags", lambda: tag_columns.gold_beside_prediction(columns, predicted)
        )
        if index == predicted.index:
            raise tag_columns.alone(table, "only one column of tags")
        reader = Reader(tagged(columns, index), *schemes)
        reader.add_system(gold.path.name, columns, predicted.index, None)
    else:
        raise BadData("there are no systems: give at least one.")
    return reader.data(read_gold(train, layout) if train else None)


def schemes_in(typed: str | None) -> tuple[str | None, str | None]:
    """Return gold's scheme and the systems' own, from `BIO` or `BIO,IOB1`. None is not named."""
    if typed is None:
        return None, None
    names = [OTHER_NAMES.get(name.upper(), name.upper()) for name in str(typed).split(",", 1)]
    for name in names:
        require_one_of(name, SCHEMES, "scheme")
    if len(names) == 2:
        return names[0], names[1]
    return names[0], BARE if names[0] == BARE else None


def read_table(source: Input, layout: str | None, gold: Integers | None = None) -> Table:
    table = in_named_sentences(table_of_tags(source, layout, gold))
    if not table.top:
        raise BadData(f"{source.name} has no tokens. Is it the right file?")
    table.warn_of_skipped()
    return table


def columns_of(table: Table) -> list[Column]:
    return [Column.of(table, index) for index in range(table.width)]


def read_gold(source: Input, layout: str | None) -> Tagged:
    """Read gold, or the training file."""
    table = read_table(source, layout)
    columns = columns_of(table)
    return tagged(columns, choose(table, "tags", lambda: tag_columns.gold_candidates(columns)))


def tagged(columns: list[Column], index: int) -> Tagged:
    """Return a column as tags, with its tokens. Refuse prose, and a token that has no tag."""
    tags = columns[index]
    if may_have_spans(tags):
        return gold_by_offset(tags)
    tags.require_whole()
    if any(name.startswith(("[[", "[{", "[(")) for name in tags.names):
        raise BadData(f"{tags.described} has spans in a table's cells. Save it as JSON Lines.")
    if tags.are_prose():
        raise BadData(
            f"{tags.described} has prose ({some_of(tags.names[:6])}). {tag_columns.EXAMPLES}"
        )
    if tokens := tag_columns.tokens_among(columns, tags):
        tokens.require_whole()
        uneven = np.flatnonzero(tokens.rows.lengths != tags.rows.lengths)
        if uneven.size:
            row = uneven[0]
            raise BadData(
                f"{tags.table.at(row)} has {counted(tokens.rows.lengths[row], 'token')} but "
                f"{counted(tags.rows.lengths[row], 'tag')}. Give each token one tag."
            )
    if not tags.size:
        raise BadData(f"{tags.table.source.name} has no tokens. Is it the right file?")
    warn_of_unused_parts([x for x in columns if x not in (tags, tokens)])
    return Tagged(tags, tokens)


class Reader:
    """Reads the other inputs beside gold, and records how each was read."""

    def __init__(self, gold: Tagged, scheme: str | None, systems_scheme: str | None) -> None:
        self.gold, self.table, self.systems_scheme = gold, gold.tags.table, systems_scheme
        self.kinds: Numbering[str] = Numbering({"": NO_KIND})
        if gold.places and scheme not in (None, "BIO"):
            raise BadData(f"{self.table.source.name} has spans by offset, so leave out --scheme.")
        self.tags = by_offset(gold) or tags_of(gold.tags, scheme)
        self.marks = gold_marks(self.tags, self.kinds, "BIO" if gold.places else scheme)
        if not self.marks.marked.any():
            raise BadData(f"{gold.tags.described} marks no token. Is it the gold file?")
        if self.marks.marked.all() and not gold.places:
            warn(f"{gold.tags.described} marks every token. The tag for no mark is O, or none.")
        self.gold_kinds = set(self.kinds) - {""}
        self.systems: dict[str, Marks] = {}
        self.entities: dict[str, Entities] = {}
        self.scorers = [agreeing_scorer(self.tags)]
        self.readings = [reading_of(gold, "gold", self.marks)]

    def read_system(self, name: str, source: Input, layout: str | None) -> None:
        table = read_table(source, layout, self.gold.tags.rows.lengths)
        has_words = any(map(PROSE_HEADING.fullmatch, table.headings))
        table, ids = paired(self.table, table, is_checked=bool(self.gold.tokens) and has_words)
        columns = columns_of(table)
        index = choose(
            table, "tags", lambda: tag_columns.system_candidates(columns, self.gold.tags)
        )
        self.add_system(name, columns, index, ids)

    def add_system(self, name: str, columns: list[Column], index: int, ids: str | None) -> None:
        """Line a system's column up with gold, and keep its marks."""
        if may_have_spans(columns[index]):
            system, self.entities[name] = system_by_offset(columns[index], self.gold, self.kinds)
        else:
            system = tagged(columns, index)
            require_alignment(self.gold, system)
        tags, marks = self.marks_of(system, self.systems_scheme)
        self.systems[name] = marks
        self.scorers.append(agreeing_scorer(tags))
        self.readings.append(reading_of(system, "system", marks, ids))

    def marks_of(self, own: Tagged, scheme: str | None) -> tuple[Tags, Marks]:
        """Turn tags into marks, and warn if their kinds seem to have other names than gold's."""
        if tags := by_offset(own):
            marks = tags.marks(self.kinds, "BIO", own.tags.rows)
        else:
            tags = tags_of(own.tags, scheme, self.tags)
            marks = marks_beside(self.marks, tags, self.kinds, scheme)
        used = {kind for _, kind in tags.parts} - {""}
        foreign, unused = sorted(used - self.gold_kinds), sorted(self.gold_kinds - used)
        if foreign and unused:
            warn(
                f"{own.tags.table.source.name} has {some_of(foreign)}, which gold lacks, and never "
                f"gold's {some_of(unused)}. Do the two name their kinds alike?"
            )
        return tags, marks

    def data(self, train: Tagged | None) -> LabelData:
        """Return all that was read, with the marks from which the baselines learn."""
        training = None
        if train:
            _, training = self.marks_of(train, BARE if self.systems_scheme == BARE else None)
            if not training.marked.any():
                raise BadData("the training file marks no token. Is it the right file?")
            self.readings.append(reading_of(train, "train", training))
        scorer = max(self.scorers, key=["conlleval", "seqeval", "lenient"].index)
        return LabelData(
            gold=self.marks,
            systems=self.systems,
            entities=self.entities,
            train=training,
            words=self.gold.tokens.rows if self.gold.tokens else None,
            kinds=list(self.kinds),
            spans="offsets" if self.gold.places or self.entities else scorer,
            readings=self.readings,
        )


def by_offset(own: Tagged) -> Tags | None:
    """Return the tags that were made of spans by offset, whose notation is known, or else None."""
    return Tags(own.tags, {"O"}, PREFIXED) if own.places else None


def reading_of(own: Tagged, role: str, marks: Marks, paired_by: str | None = None) -> InputRead:
    """Record how a file's tags were read."""
    table = own.tags.table
    scheme = "offsets" if own.places else marks.scheme
    return replace(
        table.reading(role, own.tags.index, paired_by), layout=table.layout, scheme=scheme
    )
