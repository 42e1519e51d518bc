"""Reading a pins file, which says which value each number in a lesson's sentences shows.

Earlier releases wrote these files. Each key is a sentence with # for each of its numbers. A key may
include a neighbouring sentence, which has … for each of its numbers.
"""

import json
import re
import tomllib
from itertools import permutations
from pathlib import Path

import regex

from nlspec.lessons.tables import Data
from nlspec.tool.author.lesson_tables import PROCEDURE_TITLES, SYSTEM_TITLES
from nlspec.tool.core.cells import cells
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import read_text

RANKED = rf"\b(?:{'|'.join([*PROCEDURE_TITLES.values(), *PROCEDURE_TITLES, *SYSTEM_TITLES])})\b"
SLOT = rf"{RANKED}(?:\s+[>=]\s+{RANKED}){{2,}}|(?>\d+(?:[.,]\d+)*%?)"  # a ranking or a number
# A whole sentence, with no other word before it or after it.
SENTENCE = r"(?<=\A|[\n?!|]|\.(?!\d))[\W_]*?{}(?![^\n.?!|]*?[^\W_])"
OTHER_NAMES = {
    "count / copy's recall below 1": "procedure_counts.copy.recall_below_one",
    "count / procedures": "procedures | length",
    "count / systems": "systems | length",
    "count / metrics": "baselines | length",
    "fiction / size": "(fiction.train_size + fiction.held_out_size)",
    "fiction / phrases of a kind": (
        "agreed(*fiction.kinds | map(attribute='phrases') | map('length'))"
    ),
}


def values_in(names: Data) -> dict[str, str]:
    """Map the name that a pin has for each number or ranking to its expression in a template."""
    values = dict(OTHER_NAMES)
    for (table, *keys), value in cells(names):
        steps = (f".{key}" if key.isidentifier() else f"[{json.dumps(key)}]" for key in keys)
        name, expression = " / ".join([table, *keys]), table + "".join(steps)
        if table.endswith("_rankings"):
            values[f"printed_rankings / {keys[0]}"] = expression
        elif keys and not table.startswith("learned_") and not isinstance(value, str):
            values[name] = f"{expression} | length" if isinstance(value, list) else expression
    for index in range(len(names["fiction"]["kinds"])):
        values[f"fiction / shares / {index}"] = f"fiction.kinds[{index}].share"
    return values


def leads_in(names: Data) -> dict[str, str]:
    """Do the same for how far each procedure or system is ahead of another, or of a baseline."""
    columns: dict[str, dict[str, str]] = {}
    for table in ("procedures", "systems", "baselines"):
        for (row, column), _ in cells(names[table]):
            metric, name = (row, column) if table == "baselines" else (column, row)
            columns.setdefault(metric, {})[name] = f"{table}.{row}.{column}"
    return {
        f"{metric}: {ahead} minus {behind}": f"lead({scores[ahead]}, {scores[behind]})"
        for metric, scores in columns.items()
        for ahead, behind in permutations([name for name in scores if name != "difference"], 2)
    }


def read_pins(path: Path, encoding: str | None) -> dict[str, list[str]]:
    """Return each sentence of a pins file with the names of its numbers."""
    try:
        settings = tomllib.loads(read_text(path, encoding))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}.") from None
    pins = settings.get("pins")
    if settings.get("format") != 1 or not isinstance(pins, dict):
        raise UserError(f"{path} is not a pins file, which has `format = 1` and a table [pins].")
    for sentence, names in pins.items():
        if not isinstance(names, list) or [*map(type, names)] != [str] * sentence.count("#"):
            raise UserError(f"{path}: give one name in quotes for each # of {sentence!r}.")
    return pins


def pinned_spans(text: str, pins: dict[str, list[str]]) -> dict[tuple[int, int], str]:
    """Map the start and the end of each pinned number in a text to its pin."""
    patterns = {"#": f"({SLOT})", "…": f"(?:{SLOT})"}
    spans: dict[tuple[int, int], str] = {}
    for sentence in sorted(pins, key=len):  # A key that has a neighbour wins over one without.
        words = [patterns.get(word, word) for word in re.findall(r"[^\W_]+|[#…]", sentence)]
        pattern = SENTENCE.format(r"[\W_]+?".join(words))
        for match in regex.finditer(pattern, text, regex.IGNORECASE):
            spans |= {match.span(group): name for group, name in enumerate(pins[sentence], 1)}
    return spans
