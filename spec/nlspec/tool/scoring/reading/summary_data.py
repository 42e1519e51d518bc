"""Reading the references, the systems and the sources into one record."""

import re
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from nlspec.tool.scoring.data import InputRead, SummaryData
from nlspec.tool.scoring.errors import BadData, some_of, warn

from .alignment import require_as_many
from .choosing import choose, text_candidates
from .detecting import table_of_texts
from .inputs import Input
from .pairing import headed_ids, paired
from .patterns import CODE, NAME, PROSE, are_prose, composed
from .spare_lines import COMMENT, is_plain, without_spare_lines
from .table import MISSING, Table, is_a_list

WRITTEN_OUT = re.compile(r"""[\[{]+['"]""")  # the start of a list or an object, in a string
# What tokenizers and toolkits leave in texts, by the character without which none is looked for.
MARKERS = {
    "<": r"</?(?i:[nqst]|br ?/?|pad|unk|[bes]os|sep|mask|s_sep|extra_id_\d+|\|\w+\|)>",
    "[": r"\[(?:CLS|SEP|PAD|UNK|MASK|[BE]OS|X_SEP|/?INST|unused\d+)\]",
    "@": r"@@(?=\s|$)|@[-,.]@|@highlight|@entity(?=\d)",
    "#": r"##(?<=\w ##)(?=\w)",
    "▁": "▁",
    "Ġ": r"Ġ(?=\w+ ?Ġ)",
    "-": r"-(?i:[lr][rsc]b)-",
    "&": r"&(?:apos|quot|amp|#\d+);",
    "\\": r"\\n",
    "_": r"__(?:start|end|null|unk|newln)__",
}


class Texts(NamedTuple):
    """One input, in the order of the first reference. Only a reference has several in a row."""

    table: Table
    column: int
    role: str
    paired_by: str | None
    rows: list[list[str]]


def read_summary_data(
    systems: dict[str, Input], references: list[Input], source: Input | None
) -> SummaryData:
    """Read all inputs, and pair them text for text."""
    if not systems:
        raise BadData("there are no systems: give at least one.")
    roles = ["reference"] * len(references) + ["system"] * len(systems) + ["source"] * bool(source)
    tables = [table_of_texts(each) for each in (*references, *systems.values(), source) if each]
    files = paired_texts(without_spare_lines(tables), roles)
    of_references, others = files[: len(references)], files[len(references) :]

    kept = [
        (number, text)
        for file in of_references
        for number, several in enumerate(file.rows)
        for text in several
        if text.strip()
    ]
    unreferenced = set(range(len(files[0].rows))) - {number for number, _ in kept}
    kept += [(number, "") for number in sorted(unreferenced)]
    readings = [checked_reading(file, unreferenced) for file in files]
    warn_of_first_lines([file.table for file in files if is_plain(file.table)])
    warn_of_markers(files)
    texts = iter([text for [text] in file.rows] for file in others)
    return SummaryData(
        references=[text for _, text in kept],
        owners=[number for number, _ in kept],
        most_references=sum(max(map(len, file.rows)) for file in of_references),
        systems={name: next(texts) for name in systems},
        sources=next(texts, None),
        readings=readings,
        remarks=list(filter(None, map(remark_on_lists, of_references))),
    )


def paired_texts(tables: list[Table], roles: list[str]) -> list[Texts]:
    """Choose each table's column, and put its texts in the order of the first."""
    if not tables[0].rows:
        raise BadData(f"{tables[0].source.name} has no texts. Is it the right file?")
    columns = [choose(table, "texts", partial(text_candidates, table)) for table in tables]
    files: list[Texts] = []
    for table, column, role in zip(tables, columns, roles, strict=True):
        table.warn_of_skipped()
        paired_by = None
        if files:
            table, paired_by = paired(tables[0], table, (columns[0], column))
        rows = [texts_in(table, row, column, role) for row in range(len(table.rows))]
        require_as_many(tables[0], table, "text")
        files.append(Texts(table, column, role, paired_by, rows))
    require_one_order([file for file in files if not file.paired_by])
    return files


def require_one_order(by_place: list[Texts]) -> None:
    """Refuse files that are paired with the first reference by place, if their own ids disagree."""
    with_ids = [file for file in by_place[1:] if headed_ids(file.table, file.column)]
    for file in with_ids[1:]:
        first = with_ids[0]
        table, _ = paired(first.table, file.table, (first.column, file.column))
        if table.lines.tolist() != file.table.lines.tolist():
            raise BadData(
                f"{file.table.source.name} and {first.table.source.name} have their ids in "
                f"different orders, and {by_place[0].table.source.name} has none like them. Give "
                "it those ids, or sort the files alike."
            )


def texts_in(table: Table, row: int, column: int, role: str) -> list[str]:
    """Return a cell's text, or its list of references. Refuse any other value."""
    cell: Any = table.rows[row][column]
    if cell is MISSING and table.headings[column]:
        raise table.no_field(row, column)
    texts = list(cell) if role == "reference" and is_a_list(cell) else [cell]
    if not all(isinstance(text, str) for text in texts):
        several = ", or a list of references" if role == "reference" else ""
        raise BadData(
            f'{table.at(row)}: a text must be a string{several}. Write an empty one as "".'
        )
    return list(map(composed, texts)) if table.source.path else texts


def remark_on_lists(file: Texts) -> str:
    """Say that a file's lists were read as several references, and what to do if they are not."""
    source, counts = file.table.source, sorted({len(several) for several in file.rows})
    if counts[-1] < 2:
        return ""
    if not any(" " in text for several in file.rows for text in several):
        warn(f"each word in the lists of {source.name} is taken for a reference of its own.")
    how_many = f"up to {counts[-1]}" if len(counts) > 1 else counts[-1]
    can_be_named = source.path and file.table.headings == [""]
    example = f"name it, as in {source.with_field(1)}" if can_be_named else "give that alone"
    return (
        f"Each list in {source.name} was read as {how_many} references, of which a text meets the "
        "best. If a list has the sentences of one reference, join them. If only one of its parts "
        f"is the reference, {example}."
    )


def checked_reading(file: Texts, unreferenced: set[int]) -> InputRead:
    """Record how a file was read, and warn of its empty texts and of lines that may be no texts.

    An empty reference is no reference, unless its text is among the `unreferenced`.
    """
    table, empty, no_references = file.table, [], 0
    for row, several in enumerate(file.rows):
        if file.role == "reference" and row not in unreferenced:
            no_references += sum(not text.strip() for text in several)
        elif not "".join(several).strip():
            empty.append(row)
    if is_plain(table):
        warn_of_columns_in_lines(table)
    if all(WRITTEN_OUT.match(text) for several in file.rows for text in several or [""]):
        warn(
            f"each text of {table.source.name} is a list or an object written out, and is scored "
            "whole. Take the texts out of them, or save lists of references as JSON Lines."
        )
    if empty:
        warn(f"empty texts are scored as such: {len(empty)}, from {table.at(empty[0])}.")
    reading = table.reading(file.role, file.column, file.paired_by)
    skipped = {"empty references": no_references} if no_references else {}
    return replace(reading, skipped=reading.skipped | skipped)


def warn_of_first_lines(tables: list[Table]) -> None:
    """Warn of a first line that is a comment, or one word above prose, or alone in being shared."""
    files = [table.cells(0) for table in tables]
    is_shared = [len(set(lines)) == 1 for lines in zip(*files, strict=True)]
    is_a_title = is_shared[:1] == [True] and 2 * sum(is_shared) < len(is_shared)
    for table, (first, *others) in zip(tables, files, strict=True):
        is_a_heading = first and NAME.fullmatch(first) and not PROSE.search(first)
        if is_a_title or COMMENT.match(first) or (is_a_heading and are_prose(others)):
            warn(f"{table.at(0)} is scored as a text. If it is a title or a header, remove it.")


def warn_of_columns_in_lines(table: Table) -> None:
    """Warn of a tab in every line, or of what may be an id at one end of each, a header aside."""
    name, lines = table.source.name, [line.strip() for [line] in table.rows if line.strip()]
    if len(lines) > 1 and all("\t" in line for line in lines):
        warn(f"each line of {name} has a tab, but is one text. If they are columns, name it .tsv.")
        return
    firsts = [re.split(r"[\s,;|]", line, maxsplit=1)[0] for line in lines]
    lasts = [line.rsplit(maxsplit=1)[-1] for line in lines]
    for ends in (firsts, lasts):
        are_unique = len(set(ends)) == len(lines)
        if are_unique and sum(bool(CODE.fullmatch(x)) for x in ends) >= max(len(lines) - 1, 2):
            warn(
                f"each line of {name} has what may be an id ({some_of(ends[:3])}), which is scored "
                "as a word. If they are ids, save it as a table, headed id and text."
            )
            return


def warn_of_markers(files: list[Texts]) -> None:
    """Give one warning that names the markers of tokenizers in the texts, and their files."""
    markers: dict[str, None] = {}
    names: dict[str, None] = {}
    for file in files:
        text = "\n".join(map(" ".join, file.rows))
        for sign, pattern in MARKERS.items():
            if sign in text and (found := re.findall(pattern, text)):
                markers |= dict.fromkeys(found)
                names[file.table.source.name] = None
    if markers:
        warn(
            f"markers of a tokenizer or a toolkit stand in {some_of(names)}: {some_of(markers)}. "
            "They count as words, or split words, so take them out of the texts first."
        )
