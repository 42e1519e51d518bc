"""Checks that a fiction is valid, as rule NL56.valid-fiction describes in words.

Nothing here affects a score, so you can skip this module on a first reading.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .fiction import KEYS, Fiction, Settings, from_settings
from .text import tokenize
from .values import NONE

Texts = dict[str, str]  # some texts of a fiction, by the key of their setting


class BadSetting(NamedTuple):
    key: str
    problem: str


def checked(fiction: Fiction | Settings) -> Fiction:
    """Turn settings into a valid Fiction. A Fiction is returned as it is, without a new check."""
    if isinstance(fiction, Fiction):
        return fiction
    record = from_settings(fiction)
    problems = [f"{key} {problem}" for key, problem in bad_settings(record)]
    if problems:
        raise ValueError("invalid fiction: " + "; ".join(problems))
    return record


def bad_settings(fiction: Fiction) -> Iterator[BadSetting]:
    yield from bad_numbers(fiction)
    yield from bad_shares(fiction)
    yield from empty_lists(fiction)
    yield from bad_wording(fiction)


def bad_numbers(fiction: Fiction) -> Iterator[BadSetting]:
    least = {"seed": 0, "stream_offset": 0, "train_size": 1, "held_out_size": 1}
    for key in least:
        if getattr(fiction, key) < least[key]:
            yield BadSetting(key, f"must be at least {least[key]}")
    if fiction.seed + fiction.stream_offset + fiction.train_size + fiction.held_out_size > KEYS:
        yield BadSetting(
            "seed", f"is too large: added to stream_offset and both sizes, it exceeds {KEYS}"
        )
    for table in ("chances", "thresholds"):
        for key, value in vars(getattr(fiction, table)).items():
            if not 0 <= value <= 1:
                yield BadSetting(f"{table}.{key}", "must be from 0 to 1")


def bad_shares(fiction: Fiction) -> Iterator[BadSetting]:
    for i, kind in enumerate(fiction.kinds):
        if not kind.share >= 0:
            yield BadSetting(f"kinds[{i}].share", "must be 0 or more")
    total = sum(kind.share for kind in fiction.kinds)
    if abs(total - 1) > 1e-9:
        yield BadSetting("kinds", f"must have shares that sum to 1, not to {total:.12g}")


def phrase_lists(fiction: Fiction) -> dict[str, list[str]]:
    lists = {f"kinds[{i}].phrases": kind.phrases for i, kind in enumerate(fiction.kinds)}
    return lists | {"noise": fiction.noise, "line_markers": fiction.line_markers}


def empty_lists(fiction: Fiction) -> Iterator[BadSetting]:
    for key, items in (phrase_lists(fiction) | {"filler": fiction.filler}).items():
        if not items:
            yield BadSetting(key, "must have at least one entry")


def entries(lists: dict[str, list[str]]) -> Texts:
    return {f"{key}[{i}]": text for key in lists for i, text in enumerate(lists[key])}


def bad_wording(fiction: Fiction) -> Iterator[BadSetting]:
    names = {f"kinds[{i}].name": kind.name for i, kind in enumerate(fiction.kinds)}
    canonicals = {f"kinds[{i}].canonical": kind.canonical for i, kind in enumerate(fiction.kinds)}
    phrases = entries(phrase_lists(fiction))
    words = entries({"filler": fiction.filler}) | {"report_word": fiction.report_word}

    for key, name in names.items():
        if name in ("", NONE):
            yield BadSetting(
                key, f"must not be empty or {NONE!r}, the label of unmarked tokens: rename it"
            )
    for key, phrase in (phrases | canonicals).items():
        if "," in phrase or not phrase.split():
            yield BadSetting(
                key, f"must have a word and no comma (commas separate phrases), but is {phrase!r}"
            )
    for key, word in words.items():
        if len(tokenize(word)) != 1:
            yield BadSetting(key, f"must be one word, but is {word!r}")
    for key, kind in zip(canonicals, fiction.kinds, strict=True):
        if kind.canonical in fiction.kind_of and kind.canonical not in kind.phrases:
            yield BadSetting(key, "is a phrase of another kind: reword one of the two")
    for texts in (names, phrases, canonicals):
        yield from repeats(texts)


def repeats(texts: Texts) -> Iterator[BadSetting]:
    first_key: dict[str, str] = {}
    for key, text in texts.items():
        if text in first_key:
            yield BadSetting(key, f"repeats {text!r} from {first_key[text]}: keep one of the two")
        else:
            first_key[text] = key
