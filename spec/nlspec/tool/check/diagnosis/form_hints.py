"""Hints on how a request is read and an answer is written, whatever the operation."""

import re
import struct
from typing import Any

from nlspec.contract.compare import NOTHING, same
from nlspec.contract.json_values import Described, JsonPath, is_number, value_at
from nlspec.contract.operations import OPERATIONS
from nlspec.inputs.answers import answer_if_any
from nlspec.tool.core.checks import WrongReply
from nlspec.tool.core.display import abridge, show

from .naming import Answers

SMALLEST_BUFFER = 1000  # bytes
FOR_SINGLES = "--tolerance=1e-6 (tolerance=1e-6 in nlspec.testing)"


def form_hint(wrong: WrongReply) -> str | None:
    """Return a hint if a reply seems wrong only in how it is written as JSON, or else None."""
    if wrong.at is None:
        return None
    path = wrong.at.path
    expected, actual = value_if_any(wrong.call.expected, path), wrong.at.actual
    if isinstance(actual, Described) and path and isinstance(path[-1], str):
        steps = tuple(0 if isinstance(step, int) else step for step in path[:-1])
        keys = value_at(OPERATIONS[wrong.call.request.operation].outline, steps)
        holder = value_if_any(wrong.actual, path[:-1])
        others = [key for key in holder if key not in keys] if isinstance(holder, dict) else []
        return missing_key_hint(path[-1], expected, others)
    is_in_a_list = bool(path) and isinstance(path[-1], int)
    return (
        None if is_in_a_list and actual is None and expected != [] else type_hint(expected, actual)
    )


def reading_hint(wrong: WrongReply) -> str | None:
    """Name the fault of reading a line that a program's failed request could have met."""
    if wrong.reply_kind != "answer" and wrong.size > SMALLEST_BUFFER:
        return (
            f"This request has {wrong.size / 1024:.0f} KB, and one can reach 1 MB. Does the buffer "
            "that reads a line hold it?"
        )
    if not wrong.call.request.params.isascii():
        return "This request has letters beyond ASCII. Is standard input read as UTF-8?"
    return None


def value_if_any(value: Any, path: JsonPath) -> Any:
    """Return what stands at a path, or NOTHING."""
    try:
        return value_at(value, path)
    except (LookupError, TypeError):
        return NOTHING


def missing_key_hint(key: str, expected: Any, others: list[str]) -> str | None:
    """Hint that a key is one of the answer's `others`, or is left out as its value is empty."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    for other in others:
        if letters(other) == letters(key):
            return f'The answer has the key {show(other)}. Spell it "{key}": case matters.'
    if others:
        return f'The answer has no key "{key}". It has {show(others)}, which the contract lacks.'
    if not expected:
        return (
            f'The key "{key}" is missing, and its value would be {show(expected)}. Some JSON '
            "libraries omit such keys, as Go's omitempty does. Always write it."
        )
    return None


def type_hint(expected: Any, actual: Any) -> str | None:
    """Hint that a value is right but of the wrong JSON type, or is missing."""
    if expected == [] and actual in (None, {}):
        return (
            f"An empty list is written as [], not {show(actual)}. Allocate it before it is filled."
        )
    if isinstance(expected, list) and len(expected) == 1 and same(abridge(expected[0]), actual):
        return "A list of one item is still a list. Keep the JSON library from unboxing it."
    if isinstance(actual, list) and len(actual) == 1 and same(expected, actual[0]):
        return "The value is right, but is wrapped in a list. Have the JSON library unbox it."
    if isinstance(expected, bool) and is_number(actual) and actual == expected:
        return "The answer is a boolean: write true or false, not 1 or 0."
    if is_number(expected) and isinstance(actual, str) and re.fullmatch(r"[-+\d.,e/]+", actual):
        return "The number is in quotes. Write it as a JSON number."
    if is_number(expected) and actual is None:
        return "Is a `return` missing? Some JSON libraries also write null for NaN, or 0 / 0."
    if actual is None:
        return "There is no value here. Is a `return` missing?"
    if isinstance(expected, str) and isinstance(actual, str) and is_mojibake(expected, actual):
        return "These are the right UTF-8 bytes, read as Windows-1252. Read and write UTF-8."
    return None


def is_mojibake(expected: str, actual: str) -> bool:
    """Tell whether a string is the expected one's UTF-8, misread as a legacy encoding."""
    misread = [expected.encode().decode(name, "replace") for name in ("cp1252", "latin-1")]
    return not expected.isascii() and actual.lower() in [text.lower() for text in misread]


def in_single_precision(number: float) -> float:
    """Round a number to float32."""
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 1e38 else 0


def is_rounded(expected: float, actual: float, digits: int) -> bool:
    """Tell whether a number is another to so many decimals or digits. A half may go either way."""
    if actual == round(actual, digits) and abs(expected - actual) <= 0.5001 / 10**digits:
        return True
    return actual == float(f"{expected:.{digits}g}")


def precision_hint(wrong: WrongReply, answers: Answers) -> str | None:
    """Hint that a wrong number is only rounded, or computed in float32.

    Every one of the variant's `answers` must be so at that place, the right ones too. A rounded
    number must use its last digit, and have so many that they do not agree by chance.
    """
    at = wrong.at
    if not (at and is_number(at.expected) and is_number(at.actual)):
        return None
    pairs = {(at.expected, at.actual)}
    for request, reply in answers:
        pair = value_if_any(answer_if_any(request), at.path), value_if_any(reply.value, at.path)
        if all(map(is_number, pair)):
            pairs.add(pair)
    are_near = all(abs(expected - actual) <= 1e-6 * abs(expected) for expected, actual in pairs)
    are_single = all(in_single_precision(actual) == actual for _, actual in pairs)
    if are_near and are_single and any(actual != round(actual, 5) for _, actual in pairs):
        return (
            "The number is right to about 7 digits, as a float32 is. Compute in doubles, or allow "
            f"for it with {FOR_SINGLES}."
        )
    for digits in range(2, 9):
        are_rounded = all(is_rounded(*pair, digits) for pair in pairs)
        use_all = {actual for _, actual in pairs if actual != round(actual, digits - 1)}
        if are_rounded and len(use_all) >= (1 if digits > 3 else 2):
            return (
                f"This is the right number, rounded to {digits} digits. Some JSON libraries and "
                "format strings do that. Write all digits: numbers are compared within 1e-9."
            )
    return None
