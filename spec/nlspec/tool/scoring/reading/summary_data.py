"""Reading the references, the systems and the sources into one record."""

import re
from collections import Counter

from nlspec.tool.core.display import warn
from nlspec.tool.scoring.data import Reading, SummaryData
from nlspec.tool.scoring.errors import BadData, some_of

from .inputs import Input
from .lining_up import COMMENT, Lines, lined_up
from .text_files import TextFile, read_text_file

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


def read_summary_data(
    systems: dict[str, Input], references: list[Input], source: Input | None
) -> SummaryData:
    """Read all inputs, and line them up text for text."""
    if not systems:
        raise BadData("there are no systems: give at least one.")
    inputs = [(each, "reference") for each in references]
    inputs += [(each, "system") for each in systems.values()]
    inputs += [(source, "source")] if source else []
    files = [read_text_file(each, role == "reference") for each, role in inputs]
    chosen, paired_by = lined_up(files)
    if not chosen[0]:
        raise BadData(f"{references[0].name} has no texts. Is it the right file?")
    texts = [[file.texts[n] for n in lines] for file, lines in zip(files, chosen, strict=True)]
    of_references = texts[: len(references)]
    unreferenced = without_references(of_references)

    readings = []
    for (_, role), file, lines, field in zip(inputs, files, chosen, paired_by, strict=True):
        scored_empty = unreferenced if role == "reference" else None
        readings.append(checked_reading(file, role, lines, field, scored_empty))
    warn_of_markers(files)

    kept = [
        (number, text)
        for of_file in of_references
        for number, several in enumerate(of_file)
        for text in several
        if text.strip()
    ]
    kept += [(number, "") for number in sorted(unreferenced)]
    others = iter([text for [text] in of_file] for of_file in texts[len(references) :])
    return SummaryData(
        references=[text for _, text in kept],
        owners=[number for number, _ in kept],
        most_references=sum(max(map(len, of_file)) for of_file in of_references),
        systems={name: next(others) for name in systems},
        sources=next(others, None),
        readings=readings,
    )


def without_references(files: list[list[list[str]]]) -> set[int]:
    """Return the numbers of the texts whose references are all empty, in all files."""
    return {
        number
        for number, of_text in enumerate(zip(*files, strict=True))
        if not any(text.strip() for several in of_text for text in several)
    }


def checked_reading(
    file: TextFile, role: str, lines: Lines, paired_by: str | None, unreferenced: set[int] | None
) -> Reading:
    """Record how a file was read, and warn of its skipped lines and its empty texts.

    An empty reference is no reference, unless its text is among the `unreferenced`.
    """
    source, skipped = file.source, Counter(file.skipped)
    if left_out := sorted(set(file.texts) - set(lines)):
        first = source.at(left_out[0])
        warn(f"blank lines, comments or a header are skipped: {len(left_out)}, from {first}.")
    for text in map(file.text, left_out):
        skipped[
            "comments" if COMMENT.match(text) else "header" if text.strip() else "blank lines"
        ] += 1
    if file.is_plain and COMMENT.match(file.text(lines[0])):
        warn(f"{source.at(lines[0])} is scored as a text. If it is a comment, remove it.")
    empty = []
    for number, line in enumerate(lines):
        if unreferenced is not None and number not in unreferenced:
            skipped["empty references"] += sum(not text.strip() for text in file.texts[line])
        elif not file.text(line).strip():
            empty.append(line)
    if empty:
        warn(f"empty texts are scored as such: {len(empty)}, from {source.at(empty[0])}.")
    return Reading(
        source.name,
        role,
        file.format,
        file.column,
        file.heading,
        len(lines),
        dict(+skipped),
        paired_by,
    )


def warn_of_markers(files: list[TextFile]) -> None:
    """Give one warning that names the markers of tokenizers in the texts, and their files."""
    markers: dict[str, None] = {}
    names: dict[str, None] = {}
    for file in files:
        text = "\n".join(map(file.text, file.texts))
        for sign, pattern in MARKERS.items():
            if sign in text and (found := re.findall(pattern, text)):
                markers |= dict.fromkeys(found)
                names[file.source.name] = None
    if markers:
        warn(
            f"markers of a tokenizer or a toolkit stand in {some_of(names)}: {some_of(markers)}. "
            "They count as words, or split words, so take them out of the texts first."
        )
