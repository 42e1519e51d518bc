"""CoNLL columns and CoNLL-U: a token on each line, and a blank line after a sentence."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData, warn
from nlspec.tool.scoring.rows import Numbering

from .inputs import Input
from .patterns import PREFIXED, looks_like_a_tag
from .table import Row, Table, usual_width

BOUNDARY = re.compile(r"-DOCSTART-|-X-(\s|$)")  # of a document, and of a sentence in conlleval
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
NO_WORD = re.compile(r"\d+[-.]\d+")  # in CoNLL-U, the id of a multiword token or an empty node


def cells_of(line: str) -> Row:
    """Split a line into its columns. Where tabs part them, a token or a label may have spaces."""
    line = line.rstrip(" \t\xa0")
    if line[:1] == "-" and BOUNDARY.match(line):
        return []
    if "\t" not in line:
        return [cell for cell in line.split(" ") if cell]
    if " " not in line and "\t\t" not in line:  # as most lines are
        return line.split("\t")
    *others, last = [cell.strip(" ") for cell in line.split("\t") if cell]
    if " " in last and looks_like_a_tag(last.split()[-1]):
        return [*others, *last.split()]
    return [""] * line.startswith("\t") + [*others, last]


def in_columns(source: Input, format: str, text: str) -> tuple[Table, list[str]]:
    """Split each different line into cells. Return the table, and the line of each distinct row."""
    different: Numbering[str] = Numbering()
    order = different.of(io.StringIO(text))
    lines = [line.removesuffix("\n") for line in different]
    numbers = np.arange(len(order)) + 1
    return Table(source, format, [], list(map(cells_of, lines)), order, numbers), lines


def skipping(table: Table, what: str, chosen: Iterable[bool]) -> Table:
    """Skip rows wherever they stand. `chosen` has a flag for each distinct one."""
    return table.skipping(what, np.flatnonzero(np.fromiter(chosen, np.bool_)[table.order]).tolist())


def from_conll(source: Input, text: str) -> Table:
    """Read CoNLL columns, without their comments. A header is still among the rows."""
    table, lines = in_columns(source, "CoNLL", text)
    is_a_boundary = np.array([bool(BOUNDARY.match(line)) for line in lines], np.bool_)
    table = replace(table, skipped={"boundaries": table.lines[is_a_boundary[table.order]].tolist()})
    return without_comments(table.in_sentences(), lines).without_headings()


def without_comments(table: Table, lines: list[str]) -> Table:
    """Skip the rows that start with #, but not a token such as #oslo, which has a tag."""
    others = [table.distinct[n] for n in table.used if table.distinct[n][0][:1] != "#"]
    width, labels = usual_width(others) if others else 2, {row[-1] for row in others} - {""}
    are_bare = not any(map(PREFIXED.fullmatch, labels))

    def is_a_comment(line: str, row: Row) -> bool:
        if not row or row[0][:1] != "#":
            return False
        has_a_tag = row[-1] in labels or any(map(looks_like_a_tag, row[1:]))
        may_have_a_new_label = are_bare and "\t" in line.strip()
        return len(row) != width or not (has_a_tag or may_have_a_new_label)

    return skipping(table, "comments", map(is_a_comment, lines, table.distinct))


def declared_columns(source: Input, sample: list[str]) -> list[str] | None:
    """Return the names of a CoNLL-U file's columns, or None if it is no such file."""
    if declared := next(filter(None, map(DECLARATION.match, sample[:20])), None):
        return declared[1].split()
    first = next((line for line in sample if line.strip() and not line.startswith("#")), "")
    is_standard = source.suffix in (".conllu", ".conllup") and first.count("\t") >= 9
    return CONLLU if is_standard else None


def from_conllu(source: Input, text: str, declared: list[str]) -> Table:
    """Read CoNLL-U, or CoNLL-U Plus, whose columns are `declared`. More may follow them."""
    table, lines = in_columns(source, "CoNLL-U", text)
    width = usual_width([row for row in table.distinct if row and row[0][:1] != "#"])
    has_ids = [name.upper() for name in declared[:1]] == ["ID"]
    comments = (x.startswith("#") and (has_ids or x.count("\t") != width - 1) for x in lines)
    table = skipping(table.in_sentences(), "comments", comments)
    no_words = (has_ids and bool(row and NO_WORD.fullmatch(row[0])) for row in table.distinct)
    table = skipping(table, "multiword tokens or empty nodes", no_words)
    if table.rows and len(declared) > width:
        raise BadData(
            f"{source.name} declares {len(declared)} columns, but has {width}. "
            "Correct its line `# global.columns`."
        )
    return replace(table, headings=declared + [""] * (width - len(declared)))


def with_whole_rows(table: Table) -> Table:
    """Refuse a row with too few columns, or more after its tag. Any others are a token's spaces."""
    if table.is_rectangular:
        return table
    width = table.width
    for n, row in enumerate(table.rows):
        goes_on = len(row) > width and looks_like_a_tag(row[width - 1])
        goes_on = goes_on and not looks_like_a_tag(row[-1])
        if len(row) < width or goes_on:
            other_cure = " If each line has the tags of a sentence, give --layout sentences."
            raise BadData(
                f"{table.at(n)} has {'more' if goes_on else 'fewer'} than the usual {width} "
                "columns. Give each token the same ones, such as its word and its tag."
                f"{other_cure if len(table.starts) == 1 else ''}"
            )
    long = [n for n, row in enumerate(table.rows) if len(row) > width]
    warn(
        f"{table.source.name} has {counted(len(long), 'line')} with more than the usual {width} "
        f"columns, from {table.at(long[0])}. Their tokens are taken to have spaces."
    )
    rows = [[*row[:1], *row[1 - width :]] if width > 1 else row[-1:] for row in table.distinct]
    return replace(table, distinct=rows)
