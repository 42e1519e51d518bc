"""Hints that can be read off one wrong reply, mostly about how it is written as JSON."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from nlspec.contract.compare import FOR_FLOAT32, NOTHING, same
from nlspec.contract.json_values import JsonPath, is_number, value_at
from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.replies import Failure, Reply
from nlspec.tool.core.checks import Call
from nlspec.tool.core.display import abridge, show

SHORTEST_BUFFER = 1000  # bytes. A failure on a shorter request is not blamed on its length.
LONG_REQUEST = (
    "Long requests fail. The program has answered only shorter ones, but a request can be 1 MB "
    "long. Is the buffer that reads a line large enough?"
)
LESSON_STYLE = {"rng", "build_note", "measure", "p_copy"}


def value_or_nothing(value: Any, path: JsonPath) -> Any:
    try:
        return value_at(value, path)
    except (LookupError, TypeError):
        return NOTHING


def form_hint(failure: Failure, others: list[tuple[Call, Reply]]) -> str:
    """Return a hint if an answer seems to be wrong only in its form.

    One number can look rounded by chance, so the `others` that were asked must look so too.
    """
    at = failure.at
    if at is None:
        return ""
    if at.actual is NOTHING and at.path and isinstance(at.path[-1], str):
        keys = abridge(list(value_at(failure.reply.value, at.path[:-1])))
        return (
            f'The key "{at.path[-1]}" is missing among {show(keys)}. Spell it exactly so, and '
            "write it even if its value is 0 or empty, which some JSON libraries omit."
        )
    pairs = [
        (value_or_nothing(call.expected, at.path), value_or_nothing(reply.value, at.path))
        for call, reply in [(failure.call, failure.reply), *others]
    ]
    numbers = [pair for pair in pairs if all(map(is_number, pair))]
    return type_hint(*pairs[0]) or (number_hint(numbers) if pairs[0] in numbers else "")


def type_hint(expected: Any, actual: Any) -> str:
    if expected == [] and actual in (None, {}):
        return f"Write an empty list as [], not as {show(actual)}."
    if isinstance(expected, list) and same(expected, [actual]):
        return "A list of one item is still a list. Stop the JSON library from unwrapping it."
    if same([expected], actual):
        return "The value is right, but it is wrapped in a list. Write the value by itself."
    if isinstance(expected, bool) and is_number(actual):
        return "The answer is a boolean. Write true or false, not 1 or 0."
    if is_number(expected) and isinstance(actual, str) and re.fullmatch(r"[-+\d.,e/]+", actual):
        return "The number is in quotes. Write it as a JSON number."
    if actual is None:
        return (
            "There is no value. Is a `return` missing? Some JSON libraries also write NaN as null."
        )
    return ""


def number_hint(pairs: list[tuple[float, float]]) -> str:
    """Tell from some expected and actual numbers whether all are rounded, or are in float32."""
    for digits in range(2, 9):
        if all(round(expected, digits) == actual for expected, actual in pairs) and pairs[0][1]:
            return f"This is the right number, rounded to {digits} decimals. Write all its digits."
    if all(abs(expected - actual) <= FOR_FLOAT32 * abs(expected) for expected, actual in pairs):
        return (
            "The number is right to about 7 digits, as a float32 is. Compute in doubles, or allow "
            "for it with --tolerance=1e-6 (tolerance=1e-6 in nlspec.testing)."
        )
    return ""


def reading_hint(failure: Failure, longest_answered: int) -> str:
    """Return a hint on how a program may have misread a request."""
    request = failure.call.request
    if failure.reply.kind != "answer" and failure.size > max(longest_answered, SHORTEST_BUFFER):
        return LONG_REQUEST
    if failure.reply.kind == "rejection":
        return (
            "JSON-RPC libraries also send this code, -32602, if they cannot match the parameters. "
            f"They come by name: {', '.join(request.arguments)}."
        )
    if not request.params.isascii():
        return "This request has characters beyond ASCII. Does the program read and write UTF-8?"
    return ""


def naming_hint(operation: str, functions: Collection[str]) -> str:
    """Point out a function whose name is nearly an operation's, or names from the lessons."""
    others = set(functions) - OPERATIONS.keys()
    if len(others & LESSON_STYLE) > 1 and "corpus" not in functions:
        return "The code seems to be written in the lessons' own style. Check it with --as-lesson."
    close = get_close_matches(operation, others, 1, cutoff=0.85)
    if close and operation not in functions:
        return f"It defines {close[0]}. If that is meant to be {operation}, rename it."
    return ""
