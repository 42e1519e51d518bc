"""The conventional names of fields, and the forms of tags."""

import re
from collections.abc import Iterable
from unicodedata import normalize

# Each pattern is for a name in lower case, without its spaces, dots, hyphens and underscores.
SENTENCE = "sent(ence)?(id|idx|index|no|nr|num|number|#)?|sid"
DOCUMENT = "doc(ument)?id"
ID = f"(meta|[ug]?u|q|s|sent(ence)?|article|example|sample)?id|{DOCUMENT}|sentence#|idx|fname|url"
KEY = rf"{ID}|unnamed:?\d+|index|(index)?level0"  # an id, or the index that pandas writes
TOKENS = "tokens?|words?|form"
TEXT = "text|sentence|content|data"
TAGS = "(ner|bio|iob)?(tags?|labels?)|ner?|spans|entities|ents"
GOLD = f"(gold|y?true)({TAGS})?"
PREDICTED = f"(model|system|y)?(pred(icted|ictions?|s)?|outputs?|hyp(othes[ie]s)?)({TAGS})?"
SUMMARY = "summar(y|ies)(text)?"
SYSTEM = f"({PREDICTED}|generated|candidates?)({SUMMARY}|text)?|(model|system){SUMMARY}"
REFERENCE = rf"(ref(erence)?s?|targets?|tgt|gold|human)({SUMMARY}|text)?\d*|highlights|abstract"
SOURCE = "(sources?|src|articles?|documents?|dialogue|input)(text)?"
HEADING = "|".join([ID, TOKENS, "text", TAGS, GOLD, SUMMARY, SYSTEM, REFERENCE, SOURCE])

TAG = re.compile(r"[Oo_]|none|(?i:[BIMELSU])[-_]\S+|\S+[-_][BIMELSU]")


def plain_name(name: str) -> str:
    """Return a name without the differences that do not matter, so `Doc_ID` becomes `docid`."""
    return re.sub(r"[\s._-]", "", normalize("NFKC", name).casefold())


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that a pattern above describes."""
    return [name for name in names if re.fullmatch(pattern, plain_name(name))]


def not_matching(pattern: str, names: Iterable[str]) -> list[str]:
    """Return the names that a pattern above does not describe."""
    return matching(f"(?s)(?!({pattern})$).*", names)
