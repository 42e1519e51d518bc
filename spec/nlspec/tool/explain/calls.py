"""Writing out a call for a reader, as briefly as possible."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from nlspec.contract.json_values import Described
from nlspec.contract.operations import Request
from nlspec.tool.core.display import abridge, counted, folded, shorten, show
from nlspec.tool.core.fictions import published
from nlspec.tool.core.notation import Pets

LONG_RUN = 6  # this many equal items are written once, with their number
LONG_TEXT = 200  # characters, beyond which the middle of a text is left out
LONGEST_LINE = 120


def brief(value: Any, exactly: bool) -> Any:
    """Shorten a value. A well-known fiction is shown by its name, and a note by its phrases."""
    if isinstance(value, Pets):
        return Described(f"pets with {show(value.changes)}" if value.changes else "pets")
    if isinstance(value, dict):
        if "summary" in value:
            phrases = show(abridge(brief(value["phrases"], exactly)), exactly)
            return Described(f"note({show(value['kind'], exactly)}, {phrases})")
        if "kinds" in value and value == asdict(published()):
            return Described("published")
        return {key: brief(item, exactly) for key, item in value.items()}
    if isinstance(value, str) and len(value) > LONG_TEXT:
        size = f"{len(value):,} characters, {counted(len(value.split()), 'word')}"
        return Described(f"{show(value[:100], exactly)} ... {show(value[-60:], exactly)} ({size})")
    if not isinstance(value, list):
        return value
    items = []
    for item, run in groupby(value):
        shown, length = brief(item, exactly), len(list(run))
        if length < LONG_RUN:
            items += [shown] * length
        else:
            items.append(Described(f"{show(abridge(shown), exactly)} x {length}"))
    return items


def arguments_of(request: Request, exactly: bool, room: int) -> list[str]:
    """Write each argument as NAME=VALUE. `exactly` escapes every character beyond ASCII."""
    return [
        f"{name}={shorten(show(abridge(brief(value, exactly), 36), exactly), room)}"
        for name, value in request.arguments.items()
    ]


def call_text(request: Request, exactly: bool = False) -> str:
    """Write a request as a function call, on one line or with a line for each argument."""
    arguments = arguments_of(request, exactly, 2000)
    line = f"{request.operation}({', '.join(arguments)})"
    if len(line) <= LONGEST_LINE:
        return line
    lines = [line for argument in arguments for line in folded(f"  {argument},", "      ")]
    return "\n".join([f"{request.operation}(", *lines])[:-1] + ")"
