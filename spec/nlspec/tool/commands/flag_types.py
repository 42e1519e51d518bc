"""The types of the flags' values."""

import re
from argparse import ArgumentTypeError
from fractions import Fraction


def count(text: str) -> int:
    """Read a whole number of 1 or more."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def share(text: str) -> Fraction:
    """Read a share from 0 to 1. It is kept exact, so that 95 of 100 seeds meet 0.95."""
    if not re.fullmatch(r"[01]|0?\.\d+|1\.0+", text):
        raise ArgumentTypeError(f"give a share from 0 to 1, such as 0.95, not {text!r}")
    return Fraction(text)
