"""What is wrong with a fiction's settings, and what is valid but probably not meant.

The reference's record gives the keys and types, and the reference says which values are valid.
This module adds the wording, and the limits of what the commands will compute.
"""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from nlref import tokenize
from nlref.fiction import Fiction, from_settings
from nlref.summaries import pointed_to
from nlref.validity import BadSetting, bad_settings
from nlref.values import NONE
from nlspec.contract.compare import NOTHING
from nlspec.contract.json_values import JsonPath, is_number, path_text
from nlspec.contract.shapes import Record, Scalar, Shape, members, shapes_in
from nlspec.lessons.study import FILLER_COUNTS

from .errors import closest

LARGEST_CORPUS = 1_000_000
MOST_TEXT = 100 * LARGEST_CORPUS  # the length of any one phrase, times the number of notes

FICTION = Record("Fiction", shapes_in(Fiction))
# For a value of each type: what is wanted, and a stand-in that lets the other checks go on.
WANTED: dict[type, tuple[str, Any]] = {
    int: ("a whole number, with no quotes and no point", 1),
    float: ("a number such as 0.46, with no quotes, decimal comma or per cent sign", 0),
    str: ("text in quotes", ""),
    list: ("a list in [brackets]; each kind is a table headed [[kinds]]", []),
    dict: ("a table of keys and values", {}),
}
MOST_COMPARED = 2000  # each text is searched for every phrase, which is quadratic


def all_bad_settings(settings: dict[str, Any]) -> list[BadSetting]:
    """List all that is wrong with a fiction's settings.

    Bad keys and types are patched over in a copy, so that they hide no bad value.
    """
    patched = deepcopy(settings)
    found = [*mend_keys(patched, FICTION, (), patched), *mend_types(patched, FICTION, ())]
    unread = {key for key, _ in found}
    fiction = from_settings(patched)
    for key, problem in [*bad_settings(fiction), *beyond_limits(fiction)]:
        if not is_about_a_stand_in(key, unread):
            found.append(BadSetting(key, problem + advice(key, fiction)))
    return found


def is_about_a_stand_in(key: str, unread: set[str]) -> bool:
    """Tell whether a complaint is only about a value that we put in place of an unreadable one."""
    if key == "kinds":  # the sum of the shares
        return any(re.fullmatch(r"kinds(\[\d+\](\.share)?)?", other) for other in unread)
    return within(key, unread)


def mend_keys(
    value: Any, shape: Shape, path: JsonPath, settings: dict[str, Any]
) -> Iterator[BadSetting]:
    """Report each unknown key, and move its value to the key that was probably meant."""
    if isinstance(shape, Record) and isinstance(value, dict):
        for key in [key for key in value if key not in shape.fields]:
            held = value.pop(key)
            if key in FICTION.fields and key not in settings:
                settings[key] = held
                cure = "move it above the first [table] heading"
            elif meant := closest(key, shape.fields):
                value.setdefault(meant, held)
                cure = f"did you mean {meant}?"
            else:
                cure = f"the keys here are {', '.join(shape.fields)}"
            yield BadSetting(path_text((*path, key)), f"is not a known key; {cure}")
    for step, member, item in members(shape, value):
        yield from mend_keys(item, member, (*path, step), settings)


def mend_types(holder: Any, shape: Shape, path: JsonPath) -> list[BadSetting]:
    """Report each value that is missing or of the wrong type, and put a stand-in for it."""
    found = []
    for step, member, item in members(shape, holder):
        own = (*path, step)
        wanted = (
            member.type
            if isinstance(member, Scalar)
            else dict
            if isinstance(member, Record)
            else list
        )
        if is_number(item) if wanted is float else type(item) is wanted:
            found += mend_types(item, member, own)
            continue
        words, stand_in = WANTED[wanted]
        problem = "is missing; add it" if item is NOTHING else f"must be {words}, not {item!r}"
        found.append(BadSetting(path_text(own), problem))
        holder[step] = deepcopy(stand_in)
        mend_types(holder[step], member, own)  # a table gets a stand-in for each of its keys
    return found


def beyond_limits(fiction: Fiction) -> list[BadSetting]:
    """List the settings that would make a corpus too large to compute."""
    notes = fiction.train_size + fiction.held_out_size
    if notes > LARGEST_CORPUS:
        larger = "train_size" if fiction.train_size >= fiction.held_out_size else "held_out_size"
        return [
            BadSetting(
                larger, f"is too large: a corpus has at most {LARGEST_CORPUS:,} notes in all"
            )
        ]
    return [
        BadSetting(
            key, f"is too long for {notes:,} notes: keep it to {MOST_TEXT // notes:,} characters"
        )
        for key, text, _ in wordings(fiction)
        if len(text) * notes > MOST_TEXT
    ]


def advice(key: str, fiction: Fiction) -> str:
    """Return advice if a setting seems to be a percentage where a fraction belongs, or else ""."""
    table, _, name = key.partition(".")
    percent = False
    if key == "kinds":
        percent = abs(sum(kind.share for kind in fiction.kinds) - 100) < 10
    elif table in ("chances", "thresholds"):
        percent = 2 <= getattr(getattr(fiction, table), name) <= 100
    return "; divide percentages by 100 (46% is 0.46)" if percent else ""


def within(key: str, outer: set[str]) -> bool:
    """Tell whether a key is one of the `outer` keys, or lies inside one."""
    return any(key[: step.start()] in outer for step in re.finditer(r"[.\[]|$", key))


class Wording(NamedTuple):
    """One text of a fiction."""

    key: str
    text: str
    kind: str | None  # the kind that it should point to


def wordings(fiction: Fiction) -> Iterator[Wording]:
    """Yield every text of a fiction, with its key."""
    for i, kind in enumerate(fiction.kinds):
        yield Wording(f"kinds[{i}].canonical", kind.canonical, kind.name)
        for j, phrase in enumerate(kind.phrases):
            yield Wording(f"kinds[{i}].phrases[{j}]", phrase, kind.name)
    for key in ("noise", "line_markers", "filler"):
        for j, text in enumerate(getattr(fiction, key)):
            yield Wording(f"{key}[{j}]", text, None)
    yield Wording("report_word", fiction.report_word, None)


def warnings_about(fiction: Fiction) -> Iterator[str]:
    """Yield a warning for each thing in a fiction that is probably not meant."""
    if len(fiction.filler) < max(FILLER_COUNTS):
        yield (
            f"filler: the filler table uses {max(FILLER_COUNTS)} words and stops short with "
            f"{len(fiction.filler)}; add more"
        )
    for i, kind in enumerate(fiction.kinds):
        if kind.share == 0:
            yield f"kinds[{i}].share: is 0, so no note is of kind {kind.name!r}"
    yield from contained_phrases(fiction)
    yield from untidy_spellings(wordings(fiction))
    names = [Wording(f"kinds[{i}].name", kind.name, None) for i, kind in enumerate(fiction.kinds)]
    yield from untidy_spellings([Wording("the label of unmarked tokens", NONE, None), *names])


def contained_phrases(fiction: Fiction) -> Iterator[str]:
    """Warn of each text that contains a phrase of another kind."""
    for number, (key, text, own_kind) in enumerate(wordings(fiction)):
        if number == MOST_COMPARED:
            yield f"{key}: from here on, texts are not searched for other kinds' phrases"
            return
        for other in sorted(pointed_to(fiction, text) - {own_kind}):
            yield (
                f"{key}: {text!r} contains a phrase or the canonical of {other!r}, so the "
                "content check sees that kind in it; reword one of the two"
            )


def untidy_spellings(texts: Iterable[Wording]) -> Iterator[str]:
    """Warn of stray spaces, invisible characters, and texts that differ only in case or spacing."""
    first_spelling: dict[tuple[str, ...], str] = {}
    for key, text, _ in texts:
        if text != text.strip() or not text.isprintable():
            yield f"{key}: {text!r} has a stray space or an invisible character; retype it"
        earlier = first_spelling.setdefault(tuple(tokenize(text)), text)
        if earlier != text:
            yield f"{key}: {text!r} is {earlier!r} but for case or spacing; keep one"
