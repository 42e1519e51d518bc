"""Reading texts, one on each line or in each record, so that the files line up.

An empty line may be an empty summary, and a summary may start with #. So every line is a text,
unless the files line up only without some. Whatever is left out gets a warning.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from nlspec.tool.core.display import counted, warn

from .records import BadData, Input, Records, first_of, some_of

HEADING = re.compile(
    r"\W*(summar(y|ies)|references?|sources?|texts?|predictions?|outputs?|candidates?|targets?"
    r"|hypothes[ie]s|articles?|documents?|system)\d*\W*",
    re.IGNORECASE,
)
COMMENT = re.compile("#+( |$)")

Texts = dict[int, str]  # by line number


@dataclass(frozen=True)
class TextFile:
    """A file's possible texts, by line number."""

    origin: Input
    texts: Texts
    is_plain: bool  # or else its records are texts beyond doubt
    ids: Sequence[str] = ()  # of its records, if they all have one

    def readings(self) -> Iterator[list[int]]:
        """Yield each choice of lines that may be its texts, the likeliest first."""
        lines = list(self.texts)
        yield lines
        if not self.is_plain:
            return
        uncommented = list(dropwhile(lambda n: COMMENT.match(self.texts[n]), lines))
        for kept in (lines, uncommented):
            yield from self.without_blanks(kept)
            first = next((n for n in kept if self.texts[n].strip()), None)
            if first and HEADING.fullmatch(self.texts[first]):
                yield from self.without_blanks([n for n in kept if n > first])

    def without_blanks(self, lines: list[int]) -> Iterator[list[int]]:
        """Yield the lines less blank ones: at the end, one by one; at the start; and of double
        spacing.
        """
        filled = [location for location, n in enumerate(lines) if self.texts[n].strip()]
        first, after = (filled[0], filled[-1] + 1) if filled else (0, 0)
        for end in range(min(len(lines), after + 100), after - 1, -1):
            yield lines[:end]
        yield lines[first:after]
        if len(filled) > 1 and all((location - first) % 2 == 0 for location in filled):
            yield lines[first:after:2]


def read_file(origin: Input) -> TextFile:
    """Read a file's texts, from its records or its lines."""
    lines = origin.lines()
    records = origin.records(lines)
    if records is not None:
        ids = [str(r["id"]) for r in records.values() if isinstance(r, Mapping) and "id" in r]
        return TextFile(
            origin, texts_in(origin, records), False, ids if len(ids) == len(records) else ()
        )
    if origin.path and origin.path.suffix.lower() in (".csv", ".tsv"):
        warn(f"{origin.name} is read as one text on each line, with all its columns.")
    return TextFile(origin, dict(enumerate(lines, 1)), is_plain=True)


def texts_in(origin: Input, records: Records) -> Texts:
    """Take each record's text from the named field, or from its only one."""
    field = origin.field
    first = first_of(records)
    if field is None and isinstance(first, Mapping):
        if len(first) != 1:
            raise BadData(
                f"name the field of the texts, as in {origin.name}:FIELD. It has: {some_of(first)}."
            )
        [field] = first
    texts = {}
    for number, record in records.items():
        text = origin.value(record, field, number)
        if not isinstance(text, str):
            raise BadData(
                f'{origin.at(number)}: a text must be a string. Write an empty one as "".'
            )
        texts[number] = text
    return texts


def read_texts(inputs: Sequence[Input]) -> list[list[str]]:
    """Read the texts of each input. The first input is a reference."""
    files = [read_file(origin) for origin in inputs]
    chosen = without_shared_lines(files, matching_readings(files))
    require_one_order([file for file in files if file.ids])
    if not chosen[0]:
        raise BadData(f"{inputs[0].name} has no texts. Is it the right file?")
    for file, lines in zip(files, chosen, strict=True):
        warn_of_odd_lines(file, lines)
    return [[file.texts[n] for n in lines] for file, lines in zip(files, chosen, strict=True)]


def require_one_order(files: list[TextFile]) -> None:
    """Refuse files that have the same ids in another order."""
    for file in files[1:]:
        first = files[0]
        if set(first.ids) != set(file.ids):
            continue
        for wanted, found, line, own in zip(
            first.ids, file.ids, first.texts, file.texts, strict=True
        ):
            if wanted != found:
                raise BadData(
                    f"{file.origin.at(own)} does not line up with {first.origin.at(line)}: its id "
                    f"is {found[:60]}, and not {wanted[:60]}. Sort the files alike."
                )


def matching_readings(files: list[TextFile]) -> list[list[int]]:
    """Choose the readings that leave out least, and give every file as many texts.

    Refuse files that cannot be made to line up.
    """
    by_count: list[dict[int, list[int]]] = []
    possible: set[int] = set()
    for file in files:
        own: dict[int, list[int]] = {}
        for lines in file.readings():
            own.setdefault(len(lines), lines)
        if by_count and not possible & set(own):
            raise misalignment(files[0], by_count[0][min(possible)], file)
        possible = possible & set(own) if by_count else set(own)
        by_count.append(own)
    return [own[max(possible)] for own in by_count]


def without_shared_lines(files: list[TextFile], chosen: list[list[int]]) -> list[list[int]]:
    """Drop each line that is blank in every file, and a first one that is a header in all."""
    if not all(file.is_plain for file in files):
        return chosen
    kept: list[tuple[int, ...]] = []
    for lines in zip(*chosen, strict=True):
        texts = [file.texts[n] for file, n in zip(files, lines, strict=True)]
        is_header = not kept and all(map(HEADING.fullmatch, texts))
        if any(map(str.strip, texts)) and not is_header:
            kept.append(lines)
    return [[lines[i] for lines in kept] for i in range(len(files))]


def misalignment(reference: TextFile, wanted: list[int], file: TextFile) -> BadData:
    """Make the error for a file that has another number of texts than the reference."""
    found = list(file.texts)
    shared = min(len(wanted), len(found))

    def location(of: TextFile, lines: list[int]) -> str:
        return of.origin.at(lines[shared] if shared < len(lines) else max(lines, default=0) + 1)

    longer = file if len(found) > len(wanted) else reference
    blank = next((n for n, text in longer.texts.items() if not text.strip()), None)
    hint = f" A blank line, as at {longer.origin.at(blank)}, is an empty text." if blank else ""
    return BadData(
        f"{location(file, found)} does not line up with {location(reference, wanted)}: it has "
        f"{counted(len(found), 'text')}, and the reference {len(wanted)}. Give each file one "
        f"line for each text, in the same order.{hint}"
    )


def warn_of_odd_lines(file: TextFile, lines: list[int]) -> None:
    """Warn of skipped lines, of empty texts, and of a first text that looks like a comment."""
    if skipped := sorted(set(file.texts) - set(lines)):
        first = file.origin.at(skipped[0])
        warn(f"blank lines, comments or a header are skipped: {len(skipped)}, from {first}.")
    if file.is_plain and COMMENT.match(file.texts[lines[0]]):
        warn(f"{file.origin.at(lines[0])} is scored as a text. If it is a comment, remove it.")
    if empty := [n for n in lines if not file.texts[n].strip()]:
        warn(f"empty texts are scored as such: {len(empty)}, from {file.origin.at(empty[0])}.")
