"""All faults of a fiction's settings: keys and types by pydantic, values by the reference."""

import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from nlref.fiction import faults
from nlspec.tool.basics.errors import closest

from .fiction_warnings import texts

MOST_NOTES = 1_000_000
MOST_TEXT = 100 * MOST_NOTES  # the length of any one phrase, times the number of notes

Fault = tuple[str, str]  # a key, and what is wrong with it
Place = Sequence[int | str]


class Table(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Chances(Table):
    second_phrase: float
    borrowed_phrase: float
    noise: float
    line_marker: float


class Thresholds(Table):
    selector: float
    phrase: float
    token: float


class Kind(Table):
    name: str
    share: float
    canonical: str
    phrases: list[str]


class Settings(Table):
    seed: int
    stream_offset: int
    train_size: int
    held_out_size: int
    report_word: str
    filler: list[str]
    noise: list[str]
    line_markers: list[str]
    chances: Chances
    thresholds: Thresholds
    kinds: list[Kind]


TABLES: dict[object, type[Table]] = {"chances": Chances, "thresholds": Thresholds, "kinds": Kind}

# By pydantic's type of error: what is wanted, and a stand-in that lets the other checks go on.
WANTED: dict[str, tuple[str, Any]] = {
    "int_type": ("a whole number, with no quotes and no point", 1),
    "float_type": ("a number such as 0.46, with no quotes, decimal comma or per cent sign", 0),
    "finite_number": ("a number such as 0.46", 0),
    "string_type": ("text in quotes", ""),
    "list_type": ("a list in [brackets]; each kind is a table headed [[kinds]]", []),
    "model_type": ("a table of keys and values", {}),
}


def all_faults(settings: dict[str, Any]) -> list[Fault]:
    """Faults of form are patched over in a copy, so that they hide no fault of value."""
    patched = deepcopy(settings)
    found = mend_keys(patched)
    while errors := form_errors(patched):
        known = {key for key, _ in found}
        for error in errors:
            if not within(key := key_of(error["loc"]), known):
                found.append((key, explain(error)))
            stand_in = WANTED[error["type"]][1] if error["type"] in WANTED else None
            holder(patched, error["loc"])[error["loc"][-1]] = deepcopy(stand_in)
    unread = {key for key, _ in found}
    shares_unread = any(re.fullmatch(r"kinds(\[\d+\](\.share)?)?", key) for key in unread)
    return found + [
        (key, fault + advice(key, patched))
        for key, fault in [*faults(patched), *limit_faults(patched)]
        if not (shares_unread if key == "kinds" else within(key, unread))
    ]


def form_errors(settings: dict[str, Any]) -> list[ErrorDetails]:
    try:
        Settings.model_validate(settings)
    except ValidationError as error:
        return error.errors()
    return []


def mend_keys(settings: dict[str, Any]) -> list[Fault]:
    """Report each unknown key, and move its value to the key that was probably meant."""
    found = []
    while unknown := [e["loc"] for e in form_errors(settings) if e["type"] == "extra_forbidden"]:
        for place in unknown:
            table, key = holder(settings, place), str(place[-1])
            fields = (TABLES[place[0]] if len(place) > 1 else Settings).model_fields
            value = table.pop(key)
            if key in Settings.model_fields and key not in settings:
                settings[key], cure = value, "move it above the first [table] heading"
            elif meant := closest(key, fields):
                table.setdefault(meant, value)
                cure = f"did you mean {meant}?"
            else:
                cure = f"the keys here are {', '.join(fields)}"
            found.append((key_of(place), f"is not a known key; {cure}"))
    return found


def explain(error: ErrorDetails) -> str:
    if error["type"] == "missing":
        return "is missing; add it"
    return f"must be {WANTED[error['type']][0]}, not {error['input']!r}"


def limit_faults(settings: dict[str, Any]) -> list[Fault]:
    notes = settings["train_size"] + settings["held_out_size"]
    larger = max("train_size", "held_out_size", key=settings.__getitem__)
    if notes > MOST_NOTES:
        return [(larger, f"is too large: a corpus has at most {MOST_NOTES:,} notes in all")]
    return [
        (key, f"is too long for {notes:,} notes: keep it to {MOST_TEXT // notes:,} characters")
        for key, text, _ in texts(settings)
        if len(text) * notes > MOST_TEXT
    ]


def advice(key: str, settings: dict[str, Any]) -> str:
    """A value between 1 and 100 where a fraction belongs is probably a percentage."""
    table, _, name = key.partition(".")
    if key == "kinds":
        percent = abs(sum(kind["share"] for kind in settings["kinds"]) - 100) < 10
    else:
        percent = table in ("chances", "thresholds") and 2 <= settings[table][name] <= 100
    return "; divide percentages by 100 (46% is 0.46)" if percent else ""


def holder(settings: Any, place: Place) -> Any:
    """The table or list in which the value at a place stands."""
    return settings if len(place) == 1 else holder(settings[place[0]], place[1:])


def key_of(place: Place) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)[1:]


def within(key: str, outer: set[str]) -> bool:
    """Is this one of the keys, or something inside one?"""
    return any(key[: step.start()] in outer for step in re.finditer(r"[.\[]|$", key))
