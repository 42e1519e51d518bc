"""What the contract lets us send: its limits, its characters, and notes that are consistent.

docs/contract.md states the same numbers.
"""

from collections.abc import Iterator
from typing import Any

from nlref.values import Note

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


def kinds_of_phrases(fiction: dict[str, Any]) -> dict[str, str]:
    """Map each event phrase of a fiction, given as JSON, to the name of its kind."""
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def whole_note(kind_of: dict[str, str], phrases: list[str]) -> Note:
    """Return the note with these phrases. Raise LookupError unless an event phrase opens it."""
    kind = kind_of[phrases[0]]
    own = [phrase for phrase in phrases if kind_of.get(phrase) == kind]
    return Note(kind=kind, phrases=phrases, text=", ".join(phrases), summary=", ".join(own))
