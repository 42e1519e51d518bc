"""What is wrong with a fiction's settings, and what is valid but probably not intended."""

import reprlib
from collections.abc import Iterator
from typing import Any

from nlref.fiction import Fiction, from_settings
from nlref.summaries import pointed_to
from nlref.validity import bad_settings
from nlspec.contract.compare import NOTHING
from nlspec.contract.json_values import JsonPath, is_number, path_text
from nlspec.contract.shapes import Record, Scalar, Shape, members, shape_of
from nlspec.lessons.study import FILLER_COUNTS

from .errors import suggestion

MOST_NOTES = 1_000_000
MOST_TEXT = 100 * MOST_NOTES  # the length of any one phrase, times the number of notes
MOST_SEARCHED = 2000  # each text is searched for every phrase, which takes quadratic time
TYPE_NAMES = {
    int: "a whole number, with no quotes or decimal point",
    float: "a number such as 0.46, with no quotes, decimal comma or per cent sign",
    str: "text in quotes",
    list: "a list in [brackets]",
    dict: "a table of keys and values",
}


def problems_with(settings: dict[str, Any]) -> list[str]:
    """List all bad keys and types. If there are none, list all bad values."""
    return [*bad_structure(settings, shape_of(Fiction))] or [*bad_values(from_settings(settings))]


def bad_structure(value: Any, shape: Shape, path: JsonPath = ()) -> Iterator[str]:
    """Describe each key that is unknown or missing, and each value of the wrong type."""
    wanted: type = dict if isinstance(shape, Record) else list
    if isinstance(shape, Scalar):
        wanted = shape.type
    if value is NOTHING:
        yield f"{path_text(path)}: is missing"
    elif not (is_number(value) if wanted is float else type(value) is wanted):
        yield f"{path_text(path)}: must be {TYPE_NAMES[wanted]}, not {reprlib.repr(value)}"
    elif isinstance(shape, Record):
        for key in sorted(value.keys() - shape.fields):
            hint = suggestion(key, shape.fields) or (
                f" The keys here are {', '.join(shape.fields)}. In TOML, a key belongs to the "
                "last [heading] above it."
            )
            yield f"{path_text((*path, key))}: is not a known key.{hint}"
    for step, member, item in members(shape, value):
        yield from bad_structure(item, member, (*path, step))


def bad_values(fiction: Fiction) -> Iterator[str]:
    """Describe each value that the reference rejects, or that makes the corpus too large."""
    for key, problem in bad_settings(fiction):
        is_a_fraction = key.partition(".")[0] in ("kinds", "chances", "thresholds")
        yield f"{key}: {problem}" + (" (write 46% as 0.46)" if is_a_fraction else "")
    notes = fiction.train_size + fiction.held_out_size
    if notes > MOST_NOTES:
        yield f"train_size and held_out_size: must add up to at most {MOST_NOTES:,} notes"
        return
    for key, text, _ in texts_of(fiction):
        if len(text) * notes > MOST_TEXT:
            yield f"{key}: must have at most {MOST_TEXT // notes:,} characters, for {notes:,} notes"


def texts_of(fiction: Fiction) -> Iterator[tuple[str, str, str]]:
    """Yield the key of each phrase or word, its text, and the kind that it belongs to, if any."""
    for i, kind in enumerate(fiction.kinds):
        yield f"kinds[{i}].canonical", kind.canonical, kind.name
        for j, phrase in enumerate(kind.phrases):
            yield f"kinds[{i}].phrases[{j}]", phrase, kind.name
    for key in ("noise", "line_markers", "filler"):
        for j, text in enumerate(getattr(fiction, key)):
            yield f"{key}[{j}]", text, ""
    yield "report_word", fiction.report_word, ""


def warnings_about(fiction: Fiction) -> Iterator[str]:
    """Yield a warning for each thing in a valid fiction that is probably a mistake."""
    if len(fiction.filler) < max(FILLER_COUNTS):
        yield f"filler: needs {max(FILLER_COUNTS)} words to fill the filler table; add more"
    texts = {key: text for key, text, _ in texts_of(fiction)}
    for i, kind in enumerate(fiction.kinds):
        texts[f"kinds[{i}].name"] = kind.name
        if kind.share == 0:
            yield f"kinds[{i}].share: is 0, so no note is of kind {kind.name!r}"
    for key, text in texts.items():
        if text != text.strip() or not text.isprintable():
            yield f"{key}: {text!r} has a stray space or an invisible character; retype it"
    for number, (key, text, own_kind) in enumerate(texts_of(fiction)):
        if number == MOST_SEARCHED:
            yield f"{key}: this text and later ones are not searched for other kinds' phrases"
            return
        for other in sorted(pointed_to(fiction, text) - {own_kind}):
            yield (
                f"{key}: {text!r} contains a phrase or the canonical sentence of {other!r}, so the "
                "content check will find that kind in it; reword one of the two"
            )
