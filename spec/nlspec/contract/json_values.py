"""What counts as a number in JSON, and words that stand in for a value."""

from typing import Any


class Described(str):
    """Words that stand in for a value, and so are shown without quotes."""


def is_number(value: Any) -> bool:
    """Tell whether a value is a finite number. A boolean is not."""
    return type(value) in (int, float) and abs(value) < 1e308
