"""Writing out a call for a reader, as briefly as it can be."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from nlspec.contract.json_values import Described
from nlspec.contract.operations import Request
from nlspec.tool.core.display import abridge, counted, folded, shorten, show
from nlspec.tool.core.fictions import published
from nlspec.tool.core.notation import Pets

LONG_RUN = 6  # so many equal items or more are written once, with their number
LONG_TEXT = 200  # characters, beyond which a text's middle is left out
LONGEST_LINE = 120  # of a call that is written on one


def brief(value: Any, exactly: bool = False) -> Any:
    """Return a value without what follows from the rest: a note's texts, and repeats."""
    if isinstance(value, dict) and value.keys() == {"kind", "phrases", "text", "summary"}:
        phrases = abridge(brief(value["phrases"], exactly))
        return Described(f"note({show(value['kind'], exactly)}, {show(phrases, exactly)})")
    if isinstance(value, str) and not isinstance(value, Described) and len(value) > LONG_TEXT:
        size = f"{len(value):,} characters, {counted(len(value.split()), 'word')}"
        return Described(f"{show(value[:100], exactly)} ... {show(value[-60:], exactly)} ({size})")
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


def brief_fiction(request: Request) -> Any:
    """Return a request's fiction by its name, or else the part of it that the reference reads."""
    fiction = request.arguments["fiction"]
    if isinstance(fiction, Pets):
        return Described(f"pets with {show(fiction.changes)}" if fiction.changes else "pets")
    if fiction == asdict(published()):
        return Described("published")
    keys = request.variant.settings_read
    thresholds = {
        x: value for x, value in fiction["thresholds"].items() if f"thresholds.{x}" in keys
    }
    kinds = [{key: kind[key] for key in keys if key in kind} for kind in fiction["kinds"]]
    shown = {"kinds": kinds} | {key: fiction[key] for key in keys if key in fiction}
    return shown | {"thresholds": thresholds} if thresholds else shown


def call_lines(request: Request, exactly: bool = False) -> list[str]:
    """Write a request as a call of a function: on one line, or with a line for each argument."""
    arguments = []
    for name, value in request.arguments.items():
        shown = brief(brief_fiction(request) if name == "fiction" else value, exactly)
        arguments.append(f"{name}={shorten(show(abridge(shown, 36), exactly), 900)}")
    line = f"{request.operation}({', '.join(arguments)})"
    if len(line) <= LONGEST_LINE:
        return [line]
    lines = [line for argument in arguments for line in folded(f"  {argument},", "      ")]
    return [f"{request.operation}(", *lines[:-1], f"{lines[-1][:-1]})"]


def call_text(request: Request, exactly: bool = False) -> str:
    return "\n".join(call_lines(request, exactly))
