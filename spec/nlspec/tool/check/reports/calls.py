"""Writing out a call for a reader, as briefly as it can be."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from nlspec.tool.core.display import abridge, shorten, show
from nlspec.tool.core.fictions import published
from nlspec.tool.core.json_values import Described
from nlspec.tool.core.notation import Pets
from nlspec.tool.core.requests import Request

LONG_RUN = 6  # so many equal items or more are written once, with their number


def brief(value: Any, exactly: bool = False) -> Any:
    """Return a value without what follows from the rest: a note's texts, the pets' defaults,
    repeats.
    """
    if isinstance(value, Pets):
        return Described(f"pets with {show(value.changes)}" if value.changes else "pets")
    if isinstance(value, dict) and "kinds" in value and value == asdict(published()):
        return Described("published")
    if isinstance(value, dict) and value.keys() == {"kind", "phrases", "text", "summary"}:
        phrases = abridge(brief(value["phrases"], exactly))
        return Described(f"note({show(value['kind'], exactly)}, {show(phrases, exactly)})")
    if isinstance(value, dict):
        return {key: brief(item, exactly) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    items = []
    for item, run in groupby(value):
        length = len(list(run))
        shown = brief(item, exactly)
        if length >= LONG_RUN:
            items.append(Described(f"{show(abridge(shown), exactly)} x {length}"))
        else:
            items += [shown] * length
    return items


def call_text(request: Request, exactly: bool = False) -> str:
    """Write a request as a call of a function, on one line."""
    arguments = [
        f"{name}={shorten(show(abridge(brief(value, exactly), 36), exactly), 900)}"
        for name, value in request.arguments.items()
    ]
    return f"{request.operation}({', '.join(arguments)})"
