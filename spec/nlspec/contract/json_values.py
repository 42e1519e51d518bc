"""JSON values: what counts as a number, and paths into them, as tuples of keys and indexes."""

import re
from typing import Any

JsonPath = tuple[str | int, ...]


class Described(str):
    """A description that is shown in place of a value, and so without quotes."""


def is_number(value: Any) -> bool:
    """Tell whether a value is a finite number. A boolean is not."""
    return type(value) in (int, float) and abs(value) < 1e308


def value_at(value: Any, path: JsonPath) -> Any:
    """Return the value at a path. Raise LookupError or TypeError if there is none."""
    for step in path:
        value = value[step]
    return value


def with_value(holder: Any, path: JsonPath, value: Any) -> Any:
    """Return a copy with another value at a path. It shares whatever is not on the path."""
    if not path:
        return value
    copy: Any = list(holder) if isinstance(holder, list) else dict(holder)
    copy[path[0]] = with_value(holder[path[0]], path[1:], value)
    return copy


def path_text(path: JsonPath, root: str = "") -> str:
    """Write a path as in `kinds[0].share`, after the name of its root if it has one."""
    steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return (root + steps).removeprefix(".")


def parse_path(text: str) -> JsonPath:
    """Read a path that a person wrote, as `kinds[0].share` or `kinds.0.share`."""
    steps = re.findall(r"[^.\[\]\s]+", text)
    return tuple(int(step) if re.fullmatch("[0-9]{1,9}", step) else step for step in steps)
