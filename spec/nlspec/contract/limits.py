"""What the contract lets us send. docs/contract.md states the same numbers."""

from collections.abc import Iterator
from typing import Any

MOST_TOKENS = 2000  # in a text or a note; also of labels in a row
MOST_NOTES = 1600  # in a corpus, or in a list
MOST_KINDS = 1100
MOST_PHRASES = 2000  # in one list of a fiction
LONGEST_STRING = 100_000  # in characters
LARGEST_COUNT = 70_000  # for n, and for the outputs of a stream
LONGEST_REQUEST = 1_000_000  # in bytes


def is_portable(character: str) -> bool:
    """Tell whether all runtimes agree on a character's lower case, and on whether it is white
    space.
    """
    if character.isspace() or character in "\ufeff\u180e":
        return character in " \t\r\n"
    if character in "İΣ" or "\ud800" <= character <= "\udfff":
        return False
    has_case = character.lower() != character.upper()
    is_greek = "Α" <= character <= "Ω" or "α" <= character <= "ω"
    is_cyrillic = "А" <= character <= "я"
    return not has_case or character < "\u0180" or is_greek or is_cyrillic


def strings_in(value: Any) -> Iterator[str]:
    """Yield every string inside a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def is_phrase(text: str) -> bool:
    return "," not in text and bool(text.split())
