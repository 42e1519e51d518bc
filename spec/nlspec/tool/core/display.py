"""Formatting values, tables and prose. Text from a user or an implementation is escaped here."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from nlspec.contract.json_values import Described, is_number

WIDTH = 100  # of prose that we print
WIDEST_DATA = 160


def plain(text: str) -> str:
    """Escape control characters, so that none reaches a terminal or an XML file."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def plain_lines(text: str) -> str:
    return "\n".join(plain(line.removesuffix("\r")) for line in text.split("\n"))


def warn(text: str) -> None:
    print(plain(f"nlspec: warning: {text}"), file=sys.stderr)


def markdown(text: str) -> str:
    """Escape a text, so that Markdown shows it as it is."""
    return re.sub(r"[\\`*_\[\]<>|&~#$@]|:(?=//)", r"\\\g<0>", plain(text))


def abridge(value: Any, room: int = 24) -> Any:
    """Return a JSON value of bounded size that begins and ends as this one does."""
    if isinstance(value, Described):
        return value
    if isinstance(value, str):
        return value if len(value) <= 200 else f"{value[:120]}...{value[-80:]}"
    if isinstance(value, list | dict) and value and not room:
        return Described("...")
    if isinstance(value, dict):
        inner = min(room * 2 // 3, 12)
        return {abridge(k): abridge(v, inner) for k, v in islice(value.items(), max(room, 6))}
    if isinstance(value, list):
        if len(value) > room:
            head, tail = room - room // 3, room // 3
            more = Described(f"... {len(value) - room} more")
            value = [*value[:head], more, *value[len(value) - tail :]]
        return [abridge(item, room // 2) for item in value]
    if type(value) in (int, float) and not is_number(value):
        return Described(json.dumps(value)[:24])
    return value


def show(value: Any, exactly: bool = False) -> str:
    """Format a value as JSON on one line, with words that stand for values left unquoted.

    Invisible characters and loose accents are escaped. `exactly` escapes all that is not ASCII.
    """
    if isinstance(value, Described):
        return plain(value)
    if isinstance(value, dict):
        pairs = [f"{show(key, exactly)}: {show(item, exactly)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(show(item, exactly) for item in value) + "]"
    text = json.dumps(value, ensure_ascii=exactly)
    return "".join(json.dumps(c)[1:-1] if is_hard_to_see(c) else c for c in text)


def is_hard_to_see(character: str) -> bool:
    loose_accent = "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f"
    return loose_accent or not character.isprintable()


def wrapped(text: str, first: str = "", others: str = "", width: int = WIDTH) -> str:
    """Fold a text at its spaces. `first` opens the first line, and `others` each of the rest."""
    return textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=others,
        break_on_hyphens=False,
        break_long_words=False,
    )


def folded(text: str, others: str = "  ") -> list[str]:
    """Fold a line of data, after a comma if there is one. No character of it is lost."""
    lines = []
    while len(text) > WIDEST_DATA:
        end = text.rfind(", ", WIDEST_DATA // 2, WIDEST_DATA) + 2
        end = end if end > 1 else WIDEST_DATA
        lines.append(text[:end])
        text = others + text[end:]
    return [*lines, text]


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in `1 span` or `1,079 spans`."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def digits(column: str, value: object) -> str:
    """Write a cell of a table with the digits that the lessons give its column."""
    if not isinstance(value, float):
        return str(value)
    if "length" in column:
        return f"{value:.2f}"
    return f"{value:+.4f}" if column == "difference" else f"{value:.4f}"


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


@dataclass(frozen=True)
class Section:
    """A titled table, a remark, or both."""

    title: str
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    remark: str = ""
    widths: Sequence[int | None] | None = None  # at which to fold each column, on a terminal


def grid(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    style: str = "text",
    widths: Sequence[int | None] | None = None,
    tight: bool = False,
) -> str:
    """Lay out a table, as text or Markdown.

    Cells are printed as given, never re-read as numbers. Columns of numbers align right. A
    `tight` table of text has no spare room beside its headers.
    """
    from tabulate import tabulate  # It takes a while to load, and many commands print no table.

    escape = markdown if style == "markdown" else plain
    cells = [[escape(str(cell)) for cell in row] for row in rows]
    numeric = [
        any(column) and all(re.fullmatch(r"[-+]?[\d.]*%?", cell) for cell in column)
        for column in zip(*cells, strict=True)
    ]
    headers = [escape(header) for header in headers]
    if tight and style == "text":
        rules = ["-" * max(map(len, column)) for column in zip(headers, *cells, strict=True)]
        cells, headers, style = [headers, rules, *cells], [], "plain"
    return tabulate(
        cells,
        headers,
        tablefmt={"markdown": "pipe", "plain": "plain"}.get(style, "simple"),
        disable_numparse=True,
        maxcolwidths=None if style == "markdown" else widths,
        colalign=["right" if right else "left" for right in numeric],
    )


def render(sections: Iterable[Section], style: str = "text") -> str:
    """Lay out sections one after another, as text or Markdown."""
    escape, mark = (markdown, "### ") if style == "markdown" else (plain, "")
    blocks = []
    for section in sections:
        blocks.append(mark + escape(section.title))
        if section.rows:
            blocks.append(grid(section.headers, section.rows, style, section.widths))
        if section.remark:
            blocks.append(escape(section.remark))
    return "\n\n".join(blocks)
