"""Finding the format and the layout of an input of tags, and opening it as a sheet."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from nlspec.tool.scoring.errors import BadData

from .choosing import TAG_HEADING, is_header
from .columns import EMPTY, Columns, cells_of
from .conllu import ConlluColumns, declared_columns
from .inputs import Input
from .lines import Lines
from .records import Records, is_record, read_records
from .sentences import Sentences, pieces
from .sheets import COLUMNS, SAMPLE, SENTENCES, NamedRows, Sheet
from .tables import Row, Table, no_table, read_table
from .tags import INTEGER, SPECIAL, UNMARKED, looks_like_a_tag


def open_sheet(
    source: Input, lines: Lines, layout: str | None, gold: NamedRows | None = None
) -> Sheet:
    """Take an input apart. `layout` decides where both are possible, or else `gold` does."""
    if records := read_records(source, lines):
        return Sentences(as_sentences(records))
    if declared := declared_columns(source, lines):
        return ConlluColumns(source, lines, declared)
    sample = [line for line in lines.first(SAMPLE) if not line.startswith("#")]
    has_tabs = all("\t" in line for line in sample if line.strip())
    if source.suffix in (".csv", ".tsv") or (has_tabs and not is_in_blocks(sample)):
        table = read_table(source, lines)
        if table and has_sentence_rows(table, layout):
            return Sentences(table_records(source, table))
        if table and source.suffix in (".csv", ".tsv"):
            return table_columns(source, table)
        if source.suffix == ".csv":
            raise no_table(source, lines)
    if layout_of(source, sample, layout, gold) == SENTENCES:
        return Sentences(line_records(source, lines))
    return Columns(source, "CoNLL", lines)


def as_sentences(records: Records) -> Records:
    """Take a JSON array of single tags for one sentence."""
    items = list(records.items.values())
    are_tags = all(isinstance(item, str) and " " not in item for item in items)
    is_one = records.format == "JSON array" and items and are_tags
    return replace(records, items={1: items}) if is_one else records


def is_tag_or_id(text: str) -> bool:
    return looks_like_a_tag(text) or bool(SPECIAL.fullmatch(text) or INTEGER.fullmatch(text))


def is_in_blocks(lines: list[str]) -> bool:
    """Tell whether blank lines part blocks of lines, nearly all as wide, as they do in columns."""
    rows = list(map(cells_of, lines))
    blocks = [list(block) for is_filled, block in groupby(rows, key=bool) if is_filled]
    widths = [len(row) for row in rows if row]
    is_even = widths and widths.count(max(set(widths), key=widths.count)) > 0.8 * len(widths)
    return bool(is_even) and 1 < len(blocks) < len(widths)


def layout_of(source: Input, lines: list[str], asked: str | None, gold: NamedRows | None) -> str:
    """Tell whether each line of a plain file has a token or a sentence. Refuse any doubt."""
    rows = [line.split() for line in lines if line.strip()]
    if not rows or is_in_blocks(lines):
        return COLUMNS
    is_golds_one_sentence = gold and gold.rows.lengths.tolist() == [len(rows)]
    if asked == SENTENCES and not is_golds_one_sentence:
        return SENTENCES
    if not are_all_tags(rows):
        return COLUMNS
    width = len(rows[0])
    if any(len(row) != width for row in rows):
        return SENTENCES
    if asked == COLUMNS or (source.field and source.field != "1"):
        return COLUMNS
    if gold:
        return SENTENCES if (gold.rows.lengths == width).all() else COLUMNS
    if width == 1 or len(rows) == 1:
        return COLUMNS if width == 1 else SENTENCES
    raise BadData(
        f"{source.name} has two readings, since every line has {width} tags. If each line is a "
        "sentence, give --layout sentences. If it is a token, name the column, as in "
        f"{source.with_field(width)}."
    )


def are_all_tags(rows: list[Row]) -> bool:
    """Tell whether lines hold tags alone. Where they are bare, a label is what ends some line."""
    cells = [cell for row in rows for cell in row]
    are_bare = not any(looks_like_a_tag(cell) for cell in set(cells) - set(UNMARKED))
    labels = {row[-1] for row in rows} if are_bare else set()
    tags = labels | set(filter(is_tag_or_id, set(cells)))
    if not all(map(INTEGER.fullmatch, cells)):  # then the integers rather number the tokens
        tags = {tag for tag in tags if not INTEGER.fullmatch(tag)}
    firsts = [row[0] for row in rows]
    return all(sum(x in tags for x in some) > 0.7 * len(some) for some in (firsts, cells))


def line_records(source: Input, lines: Lines) -> Records:
    """Make a record of each line, but for comments and a header."""
    items = {number: line for number, line in enumerate(lines, 1) if is_record(line)}
    skipped = {"comments": sum(bool(line.strip()) for line in lines) - len(items)}
    first = next(iter(items), 0)
    if len(items) > 1 and TAG_HEADING.fullmatch(items[first].strip()):
        del items[first]
        skipped["header"] = 1
    return Records(source, "lines", items, skipped)


def has_sentence_rows(table: Table, asked: str | None) -> bool:
    """Tell whether some column of a table has the tags of a sentence in each cell.

    After a tab, two tags on every line are gold and a prediction, unless there are two words.
    """
    rows = list(filter(None, table.rows.values()))[:SAMPLE]
    columns = list(zip(*(rows[1:] or rows), strict=True))  # the first row may be a header
    lengths = [[len(pieces(cell)) for cell in column] for column in columns]
    for column, own in zip(columns, lengths, strict=True):
        several = [cell for cell in column if cell and pieces(cell) != [cell]]
        is_of_sentences = table.format == "CSV" or len(set(own)) > 1 or lengths.count(own) > 1
        if several and is_of_sentences and (asked == SENTENCES or hold_tags(several, column)):
            return True
    return False


def hold_tags(*groups: Sequence[str]) -> bool:
    """Tell whether, in each group of cells, at least a quarter of the pieces are tags."""
    every = ([piece for cell in cells for piece in pieces(cell)] for cells in groups)
    return all(4 * sum(map(is_tag_or_id, own)) >= max(len(own), 1) for own in every)


def table_records(source: Input, table: Table) -> Records:
    """Make a record of each row, under the table's headings or else the columns' numbers."""
    rows = {line: row for line, row in table.rows.items() if row}
    skipped = {"comments": table.comments}
    headings = [str(number) for number in range(1, len(table.first_row) + 1)]
    openings = [[next(iter(pieces(cell)), "") for cell in row] for row in list(rows.values())[:200]]
    if len(rows) > 1 and is_header([table.first_row, *openings[1:]], source.field):
        named = zip(rows.pop(min(rows)), headings, strict=True)
        headings = [x if x and table.first_row.count(x) == 1 else number for x, number in named]
        skipped["header"] = 1
    items = {line: dict(zip(headings, row, strict=True)) for line, row in rows.items()}
    return Records(source, table.format, items, skipped)


def table_columns(source: Input, table: Table) -> Columns:
    """Read a table that has a token in each row as columns."""
    lines = [
        "\t".join(" ".join(cell.split()) or EMPTY for cell in row) for row in table.rows.values()
    ]
    columns = Columns(source, table.format, Lines.of(lines), list(table.rows))
    columns.skipped["comments"] += table.comments
    return columns
