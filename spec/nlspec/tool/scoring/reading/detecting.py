"""Telling which format an input has, and reading it into a table whose rows are all as wide."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

from nlspec.tool.scoring.errors import BadData, warn
from nlspec.tool.scoring.rows import Integers

from . import conll, records
from .delimited import COMMAS, TABS, Dialect, no_table, table_in, tables_in
from .headers import (
    TOP,
    heads_texts,
    require_no_doubtful_header,
    with_header_of_tags,
    with_header_of_texts,
)
from .inputs import Input
from .patterns import CODE, INTEGER, is_a_mark, may_be_predicted, pieces
from .table import COLUMNS, SENTENCES, Table, first_lines, lines_of

TABLE_SUFFIXES = (".csv", ".tsv")


def from_lines(source: Input, text: str) -> Table:
    """Read a text, or a sentence of tags, from each line."""
    return Table.of(source, "lines", [""], [[line] for line in lines_of(text)])


def table_of_texts(source: Input) -> Table:
    """Read an input of texts."""
    if source.path is None:
        return records.from_python(source)
    text = source.text()
    if table := records.json_table(source, text):
        return table
    tables = tables_in(source, text, with_header_of_texts)
    table = next((table for dialect, table in tables if are_columns_meant(table, dialect)), None)
    if not table and source.suffix == ".csv":
        table = table_in(source, text, COMMAS[0], with_header_of_texts, keeps_blanks=True)
    if table:
        require_no_doubtful_header(table)
        return replace(table, sentences=None)
    table = from_lines(source, text)
    if names_a_column(source):
        table = with_header_of_texts(table)
    if (source.suffix in TABLE_SUFFIXES or names_a_column(source)) and not any(table.headings):
        require_plain_lines(source, text)
    return table


def names_a_column(source: Input) -> bool:
    """Tell whether the user named a column that plain lines do not have."""
    return source.field not in (None, "1")


def are_columns_meant(table: Table, dialect: Dialect) -> bool:
    """Tell whether a file of texts is a table, since any text may have a comma or a tab in it."""
    source = table.source
    if source.suffix == ".csv" or names_a_column(source):
        return True
    if dialect in COMMAS:
        return any(table.headings) and not any(" " in heading for heading in table.headings)
    if any(table.headings) or (dialect in TABS and (source.suffix == ".tsv" or source.field)):
        return True
    return any(all(map(CODE.fullmatch, table.cells(n))) for n in range(table.width))  # ids


def require_plain_lines(source: Input, text: str) -> None:
    """Refuse a file that was meant as a table, and is none. Warn if it may well be lines."""
    top = [re.split("[,;\t|]", line) for line in first_lines(text)[:TOP]]
    has_a_header = any(len(row) > 1 and heads_texts(row) for row in top)
    has_separators = re.search("[,\t]" if source.suffix == ".csv" else "\t", text)
    if has_a_header or names_a_column(source) or (source.field and has_separators):
        raise no_table(source, text)
    if has_separators:
        warn(f"{source.name} is no table, and is read as one text on each line.")


def table_of_tags(source: Input, layout: str | None, gold: Integers | None = None) -> Table:
    """Read an input of tags or spans.

    Where a line may be a token or a sentence, `layout` decides, or else the lengths of `gold`'s.
    """
    if source.path is None:
        return records.from_python(source)
    text = source.text()
    if table := records.json_table(source, text):
        return records.with_tags_as_one_sentence(table)
    lines = first_lines(text)
    if declared := conll.declared_columns(source, lines):
        return conll.with_whole_rows(conll.from_conllu(source, text, declared))
    sample = below_any_title([line for line in lines if not line.startswith("#")])
    if table := delimited_tags(source, text, sample, layout):
        return table
    if layout_of(source, sample, layout, gold) == COLUMNS:
        return conll.with_whole_rows(with_header_of_tags(conll.from_conll(source, text)))
    table = from_lines(source, text)
    table = table.only([n for n, [line] in enumerate(table.rows) if line.strip()])
    comments = [n for n, [line] in enumerate(table.rows) if records.is_a_comment(line)]
    return with_header_of_tags(table.skipping("comments", comments))


def delimited_tags(source: Input, text: str, sample: list[str], layout: str | None) -> Table | None:
    """Read tags with the csv module, or return None if the file is rather CoNLL or lines."""
    lines = list(filter(str.strip, sample))
    is_a_table = source.suffix in TABLE_SUFFIXES or all(line[0] == '"' for line in lines)
    has_tabs = any("\t" in line for line in lines)
    has_others = any(2 * sum(mark in line for line in lines) > len(lines) for mark in ",;|")
    if not is_a_table and (is_in_blocks(sample) if has_tabs else not has_others):
        return None
    for dialect, table in tables_in(source, text, with_header_of_tags):
        is_meant = is_a_table or (not has_tabs and has_tags(table))
        if has_sentence_rows(table, layout) and (is_meant or dialect in TABS):
            return replace(table, sentences=None)
        if is_meant:
            return conll.without_comments(table, list(map("\t".join, table.distinct)))
    if source.suffix != ".csv":
        return None
    one_column = table_in(source, text, COMMAS[0], with_header_of_tags)
    if one_column is None:
        raise no_table(source, text)
    if not has_sentence_rows(one_column, layout):
        return one_column
    is_parted_by_spaces = layout != SENTENCES and not has_tags(one_column)
    return None if is_parted_by_spaces else replace(one_column, sentences=None)


def share_of_tags(cells: Sequence[str]) -> float:
    """Return the share of tags among the pieces of some cells. Integers alone are tag ids."""
    every = [piece for cell in cells for piece in pieces(cell)]
    are_ids = all(map(INTEGER.fullmatch, every))
    return sum(are_ids or may_be_predicted(piece) for piece in every) / max(len(every), 1)


def has_tags(table: Table) -> bool:
    """Tell whether a table has a header of several columns, or a column that is mostly tags."""
    if table.width > 1 and any(table.headings):
        return True
    return any(share_of_tags(cells) > 0.7 for cells in zip(*table.top, strict=True))


def has_sentence_rows(table: Table, layout: str | None) -> bool:
    """Tell whether some column of a table has the tags of a sentence in each cell.

    After a tab, two tags on every line are gold and a prediction, unless there are two words.
    """
    columns = list(zip(*table.top, strict=True))
    lengths = [[len(pieces(cell)) for cell in column] for column in columns]
    for column, own in zip(columns, lengths, strict=True):
        several = [cell for cell in column if cell and pieces(cell) != [cell]]
        is_of_sentences = table.format == "CSV" or len(set(own)) > 1 or lengths.count(own) > 1
        are_tags = min(share_of_tags(several), share_of_tags(column)) >= 0.25
        is_beside_tokens = lengths.count(own) > 1 and 2 * len(several) > len(column)
        if several and is_of_sentences and (layout == SENTENCES or are_tags or is_beside_tokens):
            return True
    return False


def below_any_title(lines: list[str]) -> list[str]:
    """Drop the few opening lines that have no tag, if tags such as B-PER follow."""
    rest = list(dropwhile(lambda line: not any(map(may_be_predicted, line.split())), lines))
    has_marks = any(map(is_a_mark, {cell for line in rest for cell in line.split()}))
    return rest if has_marks and len(lines) - len(rest) <= TOP else lines


def is_in_blocks(lines: list[str]) -> bool:
    """Tell whether blank lines part blocks of lines, nearly all as wide, as they do in columns."""
    rows = list(map(conll.cells_of, lines))
    blocks = [list(block) for is_filled, block in groupby(rows, key=bool) if is_filled]
    widths = [len(row) for row in rows if row]
    is_even = widths and widths.count(max(set(widths), key=widths.count)) > 0.8 * len(widths)
    return bool(is_even) and 1 < len(blocks) < len(widths)


def layout_of(source: Input, lines: list[str], asked: str | None, gold: Integers | None) -> str:
    """Tell whether each line of a plain file has a token or a sentence. Refuse any doubt."""
    rows = [line.split() for line in lines if line.strip()]
    if not rows or is_in_blocks(lines):
        return COLUMNS
    is_golds_one_sentence = gold is not None and gold.tolist() == [len(rows)]
    if asked == SENTENCES and not is_golds_one_sentence:
        return SENTENCES
    if not hold_tags_alone(rows):
        return COLUMNS
    width = len(rows[0])
    if any(len(row) != width for row in rows):
        return SENTENCES
    if asked == COLUMNS or names_a_column(source):
        return COLUMNS
    if gold is not None:
        return SENTENCES if (gold == width).all() else COLUMNS
    if width == 1 or len(rows) == 1:
        return COLUMNS if width == 1 else SENTENCES
    raise BadData(
        f"{source.name} has two readings, since every line has {width} tags. If each line is a "
        "sentence, give --layout sentences. If it is a token, name the column, as in "
        f"{source.with_field(width)}."
    )


def hold_tags_alone(rows: list[list[str]]) -> bool:
    """Tell whether lines hold tags alone. Where they are bare, a label is what ends some line."""
    cells = [cell for row in rows for cell in row]
    if all(map(INTEGER.fullmatch, cells)):  # beside anything else, they number the tokens
        return True
    tags = set(filter(may_be_predicted, set(cells)))
    if not any(map(is_a_mark, tags)):
        tags |= {row[-1] for row in rows if not INTEGER.fullmatch(row[-1])}
    firsts = [row[0] for row in rows]
    return all(sum(x in tags for x in some) > 0.7 * len(some) for some in (firsts, cells))
