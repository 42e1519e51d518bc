"""Building a note from its phrases, without the reference, which is under test too."""

from typing import Any

from nlref.values import Note


def kinds_of_phrases(fiction: dict[str, Any]) -> dict[str, str]:
    """Map each event phrase of a fiction, given as JSON, to the name of its kind."""
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def whole_note(kind_of: dict[str, str], phrases: list[str]) -> Note:
    """Return the note with these phrases. Raise LookupError unless an event phrase opens it."""
    kind = kind_of[phrases[0]]
    own = [phrase for phrase in phrases if kind_of.get(phrase) == kind]
    return Note(kind=kind, phrases=phrases, text=", ".join(phrases), summary=", ".join(own))
