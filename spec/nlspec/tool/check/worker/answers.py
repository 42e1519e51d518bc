"""Turning what a Python function returns into JSON, by the shape that its answer should have.

A shape is given as an outline, such as {"train": [{"kind": None}]}. A dict describes an object, a
list of one outline describes a list, and None describes anything else.
"""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from itertools import islice
from typing import Any

USUAL_LONGEST = 2000  # the contract's limit on a note's tokens, which exceeds its limit on notes


def longest_list(params: dict[str, Any]) -> int:
    """Return a length that no list in the right answer to a request exceeds."""
    fiction = params.get("fiction", {})
    sizes = params.get("count", 0), fiction.get("train_size", 0), fiction.get("held_out_size", 0)
    return USUAL_LONGEST + int(sum(max(size, 0) for size in sizes))


def shaped(value: Any, outline: Any, longest: int) -> Any:
    """Convert a value to the dicts and lists of an outline. Leave what does not fit unchanged."""
    if isinstance(outline, dict):
        fields = value if isinstance(value, dict) else fields_of(value, outline)
        if fields is None:
            return value
        nested = [key for key in outline if outline[key] and key in fields]
        return {**fields, **{key: shaped(fields[key], outline[key], longest) for key in nested}}
    if isinstance(outline, list):
        items = value if isinstance(value, (list, tuple)) else items_of(value, longest)
        if items is None:
            return value
        return [shaped(item, outline[0], longest) for item in items] if outline[0] else items
    return value


def fields_of(value: Any, outline: dict[str, Any]) -> dict[str, Any] | None:
    """Return the fields of a mapping, a dataclass or a named tuple, or else None."""
    if isinstance(value, Mapping):
        return dict(value)
    names = getattr(type(value), "__dataclass_fields__", getattr(type(value), "_fields", None))
    if names is None:
        return None
    # A key of the outline may be a property, which is not among the fields.
    return {name: getattr(value, name) for name in [*outline, *names] if hasattr(value, name)}


def items_of(value: Any, longest: int) -> list[Any] | None:
    """Return the items of an iterable, or None for a string, a mapping or any other value."""
    if isinstance(value, (str, bytes, Mapping)):
        return None
    try:
        iterator = iter(value)
    except TypeError:
        return None
    items = list(islice(iterator, longest + 1))
    if len(items) > longest:
        raise OverflowError(
            f"the {type(value).__name__} in its answer seems endless: it gave more than "
            f"{longest:,} items, which no right answer has"
        )
    return items


def as_json(value: Any) -> Any:
    """Convert what the json module cannot write: any real number, and numpy's arrays and scalars.

    Any other object becomes a dict that names its type, which matches no right answer.
    """
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value)
    if hasattr(type(value), "tolist"):
        return value.tolist()
    return {"not a JSON value": f"{type(value).__module__}.{type(value).__name__}"}
