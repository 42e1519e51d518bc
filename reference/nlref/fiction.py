"""The fiction: kinds of event, the phrases that report them, and the odds of each."""

from collections.abc import Iterator, Mapping
from typing import Any

from .text import tokenize

NONE = "none"  # the label of an unmarked token
KEYS = 2**32  # how many random streams there are

Settings = Mapping[str, Any]
Faults = Iterator[tuple[str, str]]


class Fiction(dict[str, Any]):
    """Settings that are known to be valid, with the look-ups that the operations share."""

    def __init__(self, settings: Settings) -> None:
        if found := [f"{key} {fault}" for key, fault in faults(settings)]:
            raise ValueError("invalid fiction: " + "; ".join(found))
        super().__init__(settings)
        self.kinds = {kind["name"]: kind for kind in self["kinds"]}
        self.kind_of: dict[str, str] = {
            phrase: kind["name"] for kind in self["kinds"] for phrase in kind["phrases"]
        }

    def require_kind(self, kind: str) -> None:
        if kind not in self.kinds:
            raise ValueError(f"unknown kind {kind!r}: use one of {list(self.kinds)}")


def checked(settings: Settings) -> Fiction:
    """Validate once: a caller with many calls to make can pass the result to any operation."""
    return settings if isinstance(settings, Fiction) else Fiction(settings)


def faults(settings: Settings) -> Faults:
    """Everything that makes a fiction invalid, as (key, what is wrong)."""
    yield from number_faults(settings)
    yield from wording_faults(settings)


def number_faults(settings: Settings) -> Faults:
    floors = {"seed": 0, "stream_offset": 0, "train_size": 1, "held_out_size": 1}
    for key, floor in floors.items():
        if settings[key] < floor:
            yield key, f"must be at least {floor}"
    if sum(settings[key] for key in floors) > KEYS:
        yield "seed", f"is too large: with stream_offset and both sizes it must not pass {KEYS}"
    for table in ("chances", "thresholds"):
        for key, value in settings[table].items():
            if not 0 <= value <= 1:
                yield f"{table}.{key}", "must be from 0 to 1"
    shares = [kind["share"] for kind in settings["kinds"]]
    for i, share in enumerate(shares):
        if not share >= 0:
            yield f"kinds[{i}].share", "must be 0 or more"
    if abs(sum(shares) - 1) > 1e-9:
        yield "kinds", f"must have shares that sum to 1, not to {sum(shares):.12g}"


def wording_faults(settings: Settings) -> Faults:
    kinds = {f"kinds[{i}]": kind for i, kind in enumerate(settings["kinds"])}
    lists = {f"{key}.phrases": kind["phrases"] for key, kind in kinds.items()}
    lists |= {key: settings[key] for key in ("noise", "line_markers")}
    phrases = {f"{key}[{i}]": p for key, items in lists.items() for i, p in enumerate(items)}
    names = {f"{key}.name": kind["name"] for key, kind in kinds.items()}
    canonicals = {f"{key}.canonical": kind["canonical"] for key, kind in kinds.items()}
    words = {f"filler[{i}]": word for i, word in enumerate(settings["filler"])}
    owner = {phrase: key for key, kind in kinds.items() for phrase in kind["phrases"]}

    for key, items in (lists | {"filler": settings["filler"]}).items():
        if not items:
            yield key, "must have at least one entry"
    for key, name in names.items():
        if name in ("", NONE):
            yield key, f"must not be empty or {NONE!r}, the label of unmarked tokens: rename it"
    for key, phrase in (phrases | canonicals).items():
        if "," in phrase or not tokenize(phrase):
            yield key, f"must have a word and no comma (commas part phrases), unlike {phrase!r}"
    for key, word in (words | {"report_word": settings["report_word"]}).items():
        if len(tokenize(word)) != 1:
            yield key, f"must be one word, unlike {word!r}"
    for key, kind in kinds.items():
        if owner.get(kind["canonical"], key) != key:
            yield f"{key}.canonical", "is a phrase of another kind: reword one of the two"
    for distinct in (names, phrases, canonicals):
        first: dict[str, str] = {}
        for key, text in distinct.items():
            if first.setdefault(text, key) != key:
                yield key, f"repeats {text!r} from {first[text]}: keep one of the two"
