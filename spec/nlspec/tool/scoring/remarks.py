"""Remarks that describe the texts of `score summaries`. None of them changes a score."""

import re
from collections.abc import Iterator

from nlspec.tool.core.display import counted

from .data import SummaryData
from .errors import some_of

# What tokenizers and models leave in a text. Each pattern is under a character that it needs,
# since searching for a character is much faster than searching for the pattern.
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


def remarks(data: SummaryData) -> Iterator[str]:
    """Mention several references, empty summaries, and leftover markers."""
    if (most := max(map(len, data.references))) > 1:
        yield f"A text has up to {most} references, and is scored against the best of them."
    for name, texts in data.systems.items():
        if empty := sum(not text.strip() for text in texts):
            yield f"{name} has {counted(empty, 'empty text')}. An empty text scores 0."
    inputs = {"the references": [x for texts in data.references for x in texts]} | data.systems
    found = {name: own for name, texts in inputs.items() if (own := markers_in("\n".join(texts)))}
    if found:
        markers = dict.fromkeys(marker for own in found.values() for marker in own)
        yield (
            f"There are markers of a tokenizer or a model in {some_of(found)}: {some_of(markers)}. "
            "They are scored as part of the text."
        )


def markers_in(text: str) -> list[str]:
    patterns = [pattern for character, pattern in MARKERS.items() if character in text]
    return list(dict.fromkeys(found for x in patterns for found in re.findall(x, text)))
