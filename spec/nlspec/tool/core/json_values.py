"""Two things to know of a JSON value before it is compared or shown."""

from typing import Any


class Described(str):
    """Words that stand in for a value, and so are shown without quotes."""


def is_number(value: Any) -> bool:
    """Not a boolean, NaN or infinity."""
    return type(value) in (int, float) and abs(value) < 1e308
