"""Reading gold, the systems and the training file into one record."""

from contextlib import closing

import numpy as np

from nlspec.tool.core.display import warn
from nlspec.tool.scoring.bootstrap import with_progress
from nlspec.tool.scoring.data import LabelData, Reading
from nlspec.tool.scoring.errors import BadData, require_one_of, some_of
from nlspec.tool.scoring.rows import Numbering
from nlspec.tool.scoring.schemes import BARE, NO_KIND, SCHEMES, Marks

from .alignment import require_alignment
from .choosing import gold_and_predicted, gold_field, system_field
from .ids import order_by_id
from .inputs import Input, lines_of
from .layouts import open_sheet
from .lines import Lines
from .sheets import COLUMNS, LAYOUTS, Tagged
from .tags import gold_marks, marks_beside, tags_of

OTHER_NAMES = {"IOB2": "BIO", "IOBES": "BIOES", "BIOUL": "BILOU", "IOE": "IOE2", "BARE": BARE}


def read_label_data(
    gold: Input,
    systems: dict[str, Input],
    train: Input | None,
    scheme: str | None,
    layout: str | None,
    workers: int = 1,
) -> LabelData:
    """Read all inputs, and line the systems up with gold. With no systems, gold has its own."""
    schemes = schemes_in(scheme)
    if layout is not None:
        require_one_of(layout, LAYOUTS, "layout")
    if systems:
        with closing(lines_of([gold, *systems.values()], workers)) as lines:
            sheet = open_sheet(gold, next(lines), layout)
            reader = Reader(sheet.tagged(gold_field(sheet)), *schemes, layout)
            names = with_progress(systems, "reading")
            marks = {name: reader.system(systems[name], next(lines)) for name in names}
    elif gold.path:
        tagged, predicted = gold_and_predicted(open_sheet(gold, gold.lines(), COLUMNS))
        reader = Reader(tagged, *schemes, layout)
        marks = {gold.path.name: reader.prediction(predicted, None)}
    else:
        raise BadData("there are no systems: give at least one.")
    training = reader.training(train) if train else None
    words = reader.gold.words.rows if reader.gold.words else None
    return LabelData(reader.marks, marks, training, words, list(reader.kinds), reader.readings)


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


class Reader:
    """Reads the other inputs beside gold, and records how each was read."""

    def __init__(
        self, gold: Tagged, scheme: str | None, systems_scheme: str | None, layout: str | None
    ) -> None:
        require_tokens(gold)
        self.gold, self.systems_scheme, self.layout = gold, systems_scheme, layout
        self.kinds: Numbering[str] = Numbering({"": NO_KIND})
        self.tags = tags_of(gold, scheme)
        self.marks = gold_marks(self.tags, self.kinds, scheme)
        if not self.marks.marked.any():
            raise BadData(f"{gold.described} marks no token. Is it the gold file?")
        if self.marks.marked.all():
            warn(f"{gold.described} marks every token. The tag for no mark is O, or none.")
        self.gold_kinds = set(self.kinds) - {""}
        self.ids = gold.sheet.ids()
        self.readings = [reading_of(gold, "gold", self.marks)]

    def system(self, source: Input, lines: Lines) -> Marks:
        """Read a system's file, in the order of gold's ids if both have ids."""
        sheet = open_sheet(source, lines, self.layout, self.gold.tags)
        ids = sheet.ids()
        if order := order_by_id(self.ids, ids):
            sheet.reorder(order)
        tagged = sheet.tagged(system_field(sheet, self.gold))
        return self.prediction(tagged, ids.field if ids and order else None)

    def prediction(self, tagged: Tagged, paired_by: str | None) -> Marks:
        """Line a system's tags up with gold, and return its marks."""
        require_tokens(tagged)
        require_alignment(self.gold, tagged)
        marks = self.marks_of(tagged, self.systems_scheme)
        self.readings.append(reading_of(tagged, "system", marks, paired_by))
        return marks

    def training(self, source: Input) -> Marks:
        """Read the file from which the baselines learn."""
        sheet = open_sheet(source, source.lines(), self.layout)
        tagged = sheet.tagged(gold_field(sheet))
        require_tokens(tagged)
        marks = self.marks_of(tagged, BARE if self.systems_scheme == BARE else None)
        if not marks.marked.any():
            raise BadData("the training file marks no token. Is it the right file?")
        self.readings.append(reading_of(tagged, "train", marks))
        return marks

    def marks_of(self, tagged: Tagged, scheme: str | None) -> Marks:
        """Turn tags into marks, and warn if their kinds seem to have other names than gold's."""
        marks = marks_beside(self.marks, tags_of(tagged, scheme, self.tags), self.kinds, scheme)
        names = list(self.kinds)
        used = {names[kind] for kind in np.unique(marks.kinds.items[marks.marked])}
        foreign, unused = sorted(used - self.gold_kinds), sorted(self.gold_kinds - used)
        if foreign and unused:
            warn(
                f"{tagged.source.name} has {some_of(foreign)}, which gold lacks, and never gold's "
                f"{some_of(unused)}. Do the two name their kinds alike?"
            )
        return marks


def require_tokens(tagged: Tagged) -> None:
    if not len(tagged.tags.rows.items):
        raise BadData(f"{tagged.source.name} has no tokens. Is it the right file?")


def reading_of(tagged: Tagged, role: str, marks: Marks, paired_by: str | None = None) -> Reading:
    """Record how a file's tags were read."""
    sheet = tagged.sheet
    return Reading(
        name=sheet.source.name,
        role=role,
        format=sheet.format,
        column=tagged.index + 1 if len(sheet.headings) > 1 else None,
        field=sheet.headings[tagged.index] or None,
        count=len(marks.kinds.lengths),
        skipped={what: count for what, count in sheet.skipped.items() if count},
        paired_by=paired_by,
        layout=sheet.layout,
        scheme=marks.scheme,
    )
