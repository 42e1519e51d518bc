"""What the contract lets us send: its limits, its characters, and notes that are consistent.

docs/contract.md states the same numbers.
"""

from collections.abc import Iterator
from typing import Any

from nlref.values import NONE, Note

MOST_TOKENS = 2000  # in a text or a note; also of labels in a row
MOST_NOTES = 1600  # in a corpus, or in a list
MOST_KINDS = 1100
MOST_PHRASES = 2000  # in one list of a fiction
LONGEST_STRING = 100_000  # in characters
LARGEST_COUNT = 70_000  # for n, and for the outputs of a stream
LONGEST_REQUEST = 1_000_000  # in bytes


def is_portable(character: str) -> bool:
    """Tell whether all runtimes lower-case a character alike, and agree if it is white space."""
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


def beyond_limits(value: Any, key: str = "params") -> str:
    """Say which limit some well-formed arguments exceed, or return "" if they exceed none."""
    sizes: list[tuple[int, int, str]] = []
    inner: list[tuple[str, Any]] = []
    if isinstance(value, str):
        sizes = [(len(value), LONGEST_STRING, "characters")]
        sizes += [(len(value.split()), MOST_TOKENS, "tokens")]
    elif isinstance(value, list):
        most = MOST_TOKENS if key in ("labels", "a row", "phrases") else MOST_NOTES
        most = MOST_PHRASES if key in ("filler", "noise", "line_markers") else most
        most = MOST_KINDS if key == "kinds" and value and isinstance(value[0], dict) else most
        sizes = [(len(value), most, "items")]
        # Most items are short strings, which can exceed no limit.
        others = [item for item in value if not isinstance(item, str) or len(item) > MOST_TOKENS]
        inner = [("a row" if isinstance(item, list) else key, item) for item in others]
    elif isinstance(value, dict):
        sizes = [(value.get("train_size", 0) + value.get("held_out_size", 0), MOST_NOTES, "notes")]
        inner = list(value.items())
    elif key in ("n", "count") and value > LARGEST_COUNT:
        return f"{key} is above {LARGEST_COUNT:,}"
    for size, most, unit in sizes:
        if size > most:
            return f"{key} has more than {most:,} {unit}"
    return next(filter(None, (beyond_limits(item, name) for name, item in inner)), "")


def is_phrase(text: str) -> bool:
    return "," not in text and bool(text.split())


def is_name(text: str) -> bool:
    """Tell whether a text can be the name of a kind."""
    return text not in ("", NONE)


def kinds_of_phrases(fiction: dict[str, Any]) -> dict[str, str]:
    """Map each event phrase of a fiction, given as JSON, to the name of its kind."""
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def whole_note(kind_of: dict[str, str], phrases: list[str]) -> Note:
    """Return the note with these phrases. Raise LookupError unless an event phrase opens it."""
    kind = kind_of[phrases[0]]
    own = [phrase for phrase in phrases if kind_of.get(phrase) == kind]
    return Note(kind=kind, phrases=phrases, text=", ".join(phrases), summary=", ".join(own))
