"""Choosing the lines of each file of texts, so that the files line up.

An empty line may be an empty summary, and a summary may start with #. So every line is a text,
unless the files line up only without some. Records that have ids are paired by them.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile

from nlspec.tool.core.display import counted
from nlspec.tool.scoring.errors import BadData

from .ids import order_by_id
from .text_files import HEADING, TextFile

COMMENT = re.compile("#+( |$)")

Lines = list[int]


def lined_up(files: list[TextFile]) -> tuple[list[Lines], list[str | None]]:
    """Return the line of each text in each file, and the field by which each file was paired.

    The first file is a reference.
    """
    orders = orders_by_id(files)
    chosen = without_shared_lines(files, matching_readings(files))
    lines = [
        [own[n] for n in order] if order else own for own, order in zip(chosen, orders, strict=True)
    ]
    fields = [
        x.ids.field if x.ids and order else None for x, order in zip(files, orders, strict=True)
    ]
    return lines, fields


def orders_by_id(files: list[TextFile]) -> list[list[int] | None]:
    """Return the order in which each file has the ids of the first that has any.

    A reference without ids is in some order of its own, so the others must then agree on theirs.
    """
    first = next((file for file in files if file.ids), None)
    if first is None:
        return [None] * len(files)
    orders = [None if file is first else order_by_id(first.ids, file.ids) for file in files]
    for file, order in zip(files, orders, strict=True):
        if order and order != sorted(order) and first is not files[0]:
            raise BadData(
                f"{file.source.name} and {first.source.name} have their ids in different orders, "
                f"and {files[0].source.name} has none. Give it ids, or sort the files alike."
            )
    return orders


def readings(file: TextFile) -> Iterator[Lines]:
    """Yield each choice of lines that may be a file's texts, the likeliest first."""
    lines = list(file.texts)
    yield lines
    if not file.is_plain:
        return
    uncommented = list(dropwhile(lambda n: COMMENT.match(file.text(n)), lines))
    for kept in (lines, uncommented):
        yield from without_blanks(file, kept)
        first = next((n for n in kept if file.text(n).strip()), None)
        if first and HEADING.fullmatch(file.text(first)):
            yield from without_blanks(file, [n for n in kept if n > first])


def without_blanks(file: TextFile, lines: Lines) -> Iterator[Lines]:
    """Yield the lines less blank ones: at the end, one by one; at the start; of double spacing."""
    filled = [place for place, n in enumerate(lines) if file.text(n).strip()]
    first, after = (filled[0], filled[-1] + 1) if filled else (0, 0)
    for end in range(min(len(lines), after + 100), after - 1, -1):
        yield lines[:end]
    yield lines[first:after]
    if len(filled) > 1 and all((place - first) % 2 == 0 for place in filled):
        yield lines[first:after:2]


def matching_readings(files: list[TextFile]) -> list[Lines]:
    """Choose the readings that leave out least, and give every file as many texts.

    Refuse files that cannot be made to line up.
    """
    by_count: list[dict[int, Lines]] = []
    possible: set[int] = set()
    for file in files:
        own: dict[int, Lines] = {}
        for lines in readings(file):
            own.setdefault(len(lines), lines)
        if by_count and not possible & set(own):
            raise misalignment(files[0], by_count[0][min(possible)], file)
        possible = possible & set(own) if by_count else set(own)
        by_count.append(own)
    return [own[max(possible)] for own in by_count]


def without_shared_lines(files: list[TextFile], chosen: list[Lines]) -> list[Lines]:
    """Drop each line that is blank in every file, and a first one that is a header in all."""
    if not all(file.is_plain for file in files):
        return chosen
    kept: list[tuple[int, ...]] = []
    for lines in zip(*chosen, strict=True):
        texts = [file.text(n) for file, n in zip(files, lines, strict=True)]
        is_header = not kept and all(map(HEADING.fullmatch, texts))
        if any(map(str.strip, texts)) and not is_header:
            kept.append(lines)
    return [[lines[i] for lines in kept] for i in range(len(files))]


def misalignment(reference: TextFile, wanted: Lines, file: TextFile) -> BadData:
    """Make the error for a file that has another number of texts than the reference."""
    found = list(file.texts)
    shared = min(len(wanted), len(found))

    def location(of: TextFile, lines: Lines) -> str:
        return of.source.at(lines[shared] if shared < len(lines) else max(lines, default=0) + 1)

    longer = file if len(found) > len(wanted) else reference
    blank = next((n for n in longer.texts if not longer.text(n).strip()), None)
    hint = f" A blank line, as at {longer.source.at(blank)}, is an empty text." if blank else ""
    return BadData(
        f"{location(file, found)} does not line up with {location(reference, wanted)}: it has "
        f"{counted(len(found), 'text')}, and the reference {len(wanted)}. Give each file one "
        f"line for each text, in the same order.{hint}"
    )
