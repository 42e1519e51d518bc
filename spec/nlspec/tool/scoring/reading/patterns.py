"""The headings and the cells that the reader recognises. A heading may be in any case."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

from nlspec.tool.scoring.words import UNSPACED

TOKENS_HEADING = re.compile(r"(?i)tokens?|words?|form")
GOLD_HEADING = re.compile(r"(?i)(gold|true)([ _-]?(tags?|labels?|ner))?|y[ _-]?true")
USUAL_HEADING = re.compile(r"(?i)((ner|bio|iob)[ _-]?)?(tags?|labels?)|ner?")
PREDICTED_HEADING = re.compile(r"(?i).*(pred|output|hyp).*|system")
TAG_HEADING = re.compile(
    r"(?i)((ner|bio|iob|gold|true|pred(icted)?|y)[ _-]?)?"
    r"(tags?|labels?|ner|bio|iob|gold|true|pred(ict(ed|ions?))?|output|system|entity|class)"
)
SOURCE_HEADING = re.compile(r"(?i)(sources?|src|articles?|documents?|dialogue|input)(.?text)?")
PROSE_HEADING = re.compile(r"(?i)tokens?|words?|form|texts?|sentence|content|data")
TEXT_HEADING = re.compile(
    r"(?i)\W*((gold|generated|model|system|reference|predicted)[ _-]?)?"
    r"(summar(y|ies)|ref(erence)?s?|sources?|src|texts?|pred(iction)?s?|outputs?|candidates?"
    r"|targets?|tgt|hyp(othes[ie]s)?|articles?|documents?|system|highlights|dialogue|abstract)"
    r"_?\d*\W*"
)
SENTENCE_HEADING = re.compile(r"(?i)sent(ence)?[ _.-]?(id|idx|index|no|nr|num|number|#)?|s_?id")
# Prodigy's own keys start with _, and such as _annotator_id are no ids of the record.
ID_HEADING = re.compile(r"_id|(?!_)((?i:(.*[ _.-])?(id|idx)|(u|uu|gu|q|doc)id|fname)|.*[a-z]I[dD])")
INDEX_HEADING = re.compile(r"(?i)index|unnamed: \d+|__index_level_0__|row|line|n[or]\.?|number|#")
HEADINGS = (TOKENS_HEADING, TAG_HEADING, TEXT_HEADING, SENTENCE_HEADING, ID_HEADING, INDEX_HEADING)

UNMARKED = ("O", "o", "none")
PLACEHOLDERS = ("", "-", "_", "0")  # which people write for no mark, or for a tag that is missing
PREFIXED = re.compile(r"(?P<letter>[BIMELSU])[-_](?P<kind>.+)", re.IGNORECASE)
SUFFIXED = re.compile(r"(?P<kind>.+)[-_](?P<letter>[BIMELSU])")
SPECIAL = re.compile(r"\[[A-Za-z_]+\]|</?[A-Za-z_|]+>|_*(PAD|UNK)_*|X")  # of a tokenizer or model

INTEGER = re.compile(r"-?\d+")
NUMBER = re.compile(r"(?i)[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?%?|nan|n/a")
CODE = re.compile(r"(?=.*\d)[!-~]+")  # one word with a digit, such as d17, test_0 or 0.94
NAME = re.compile(r"([^\W\d][\w.-]{0,40})?")  # what a heading may be, where a text has spaces
PROSE = regex.compile(rf"\S\s+\S|{UNSPACED}")  # more than one word

A_LIST = re.compile(r"""\[\s*(['"\d-].*)?\]""", re.DOTALL)  # in a cell, as pandas writes one
LISTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?\d+)""")


def is_a_known_heading(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in HEADINGS)


def heads_ids(heading: str) -> bool:
    return any(x.fullmatch(heading) for x in (ID_HEADING, INDEX_HEADING))


def looks_like_a_tag(text: str) -> bool:
    """Tell whether a text is no mark, or says where in a span its token stands."""
    return text in (*UNMARKED, "B", "I") or bool(
        PREFIXED.fullmatch(text) or SUFFIXED.fullmatch(text)
    )


def is_a_mark(text: str) -> bool:
    return looks_like_a_tag(text) and text not in UNMARKED


@lru_cache(2**16)  # every file has the same words
def may_be_predicted(text: str) -> bool:
    """Tell whether a text is a tag, or a special token that a model has put in a tag's place."""
    return looks_like_a_tag(text) or bool(SPECIAL.fullmatch(text))


def pieces(text: str) -> list[str]:
    """Split a sentence that is written as one text: at its spaces, or as a list is written."""
    if A_LIST.fullmatch(text):
        return ["".join(groups) for groups in LISTED.findall(text)]
    return text.split()


def are_prose(texts: Sequence[str]) -> bool:
    """Tell whether at least half of the texts that are not empty have several words."""
    filled = [text for text in texts if text.strip()]
    return 2 * sum(bool(PROSE.search(text)) for text in filled) >= max(len(filled), 1)


def composed(text: str) -> str:
    """Join loose accents to their letters, so that a word is equal however it was saved."""
    return unicodedata.normalize("NFC", text)
