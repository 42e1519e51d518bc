"""Mistakes in tokenizing."""

import re
import string
import unicodedata
from collections.abc import Iterable

from nlref import tokenize
from nlspec.contract.mistakes import Mistake


def without_empty(pieces: Iterable[str]) -> list[str]:
    return [piece for piece in pieces if piece]


def stripped(pieces: Iterable[str], characters: str = ",") -> list[str]:
    return without_empty(piece.strip(characters) for piece in pieces)


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


MISTAKES = [
    Mistake(
        "split-at-spaces-only",
        "NL59.white-space",
        "text is split at spaces alone",
        "A text can have other white space. Split at tab, CR and LF too.",
        replaces=tokenize,
        by=lambda text: stripped(text.lower().split(" ")),
    ),
    Mistake(
        "empty-tokens-kept",
        "NL59.commas",
        "a lone comma leaves an empty token",
        "A piece that is empty once its commas are stripped is dropped.",
        replaces=tokenize,
        by=lambda text: [piece.strip(",") for piece in text.lower().split()],
    ),
    Mistake(
        "empty-pieces-from-split",
        "NL59.white-space",
        "white space at an end gives an empty token",
        "Drop every empty piece.",
        replaces=tokenize,
        by=lambda text: [piece.strip(",") for piece in re.split(r"\s+", text.lower())],
    ),
    Mistake(
        "text-truncated",
        "NL59.white-space",
        "only the first 512 tokens are read",
        "Models have such a limit, but this metric has none. Read the whole text.",
        replaces=tokenize,
        by=lambda text: tokenize(text)[:512],
    ),
    Mistake(
        "commas-kept",
        "NL59.commas",
        "commas stay on their words",
        "After splitting at white space, strip commas from both ends of each piece.",
        replaces=tokenize,
        by=lambda text: text.lower().split(),
    ),
    Mistake(
        "commas-split",
        "NL59.commas",
        "a comma inside a word splits it",
        "Split at white space only, then strip the ends.",
        replaces=tokenize,
        by=lambda text: text.lower().replace(",", " ").split(),
    ),
    Mistake(
        "commas-deleted",
        "NL59.commas",
        "a comma inside a word is deleted",
        "Removing every comma differs when one is inside a word. Strip only the ends.",
        replaces=tokenize,
        by=lambda text: text.lower().replace(",", "").split(),
    ),
    Mistake(
        "trailing-commas-only",
        "NL59.commas",
        "commas are stripped from the right end alone",
        "In the notes a comma always follows a word. Strip the left end too.",
        replaces=tokenize,
        by=lambda text: without_empty(piece.rstrip(",") for piece in text.lower().split()),
    ),
    Mistake(
        "one-comma-stripped",
        "NL59.commas",
        "at most one comma is stripped from each end",
        "Strip all commas from both ends.",
        replaces=tokenize,
        by=lambda text: without_empty(re.sub("^,|,$", "", p) for p in text.lower().split()),
    ),
    Mistake(
        "word-character-tokens",
        "NL59.punctuation-stays",
        "tokens are runs of \\w",
        "That is the usual quick tokenizer, but here punctuation stays. Split at white space.",
        replaces=tokenize,
        by=lambda text: re.findall(r"\w+", text.lower()),
    ),
    Mistake(
        "ascii-word-character-tokens",
        "NL59.punctuation-stays",
        "tokens are runs of ASCII \\w",
        "In many languages \\w matches only ASCII letters, and it drops punctuation. Split at "
        "white space.",
        replaces=tokenize,
        by=lambda text: re.findall(r"\w+", text.lower(), re.ASCII),
    ),
    Mistake(
        "ascii-letters-and-digits-only",
        "NL59.punctuation-stays",
        "every character except a-z and 0-9 is treated as a space",
        "ROUGE's own tokenizer does so, and loses whole scripts. Split at white space only.",
        replaces=tokenize,
        by=lambda text: re.findall(r"[a-z0-9]+", text.lower()),
    ),
    Mistake(
        "punctuation-stripped",
        "NL59.punctuation-stays",
        "all punctuation is stripped from a word's ends",
        "The comma is the only character that is stripped.",
        replaces=tokenize,
        by=lambda text: stripped(text.lower().split(), string.punctuation),
    ),
    Mistake(
        "full-stops-stripped",
        "NL59.punctuation-stays",
        "full stops are stripped like commas",
        "A full stop is part of its token. Strip only commas.",
        replaces=tokenize,
        by=lambda text: stripped(text.lower().split(), ",."),
    ),
    Mistake(
        "non-ascii-dropped",
        "NL59.any-script",
        "letters beyond ASCII are cut out",
        "Texts need not be ASCII. Keep every character.",
        replaces=tokenize,
        by=lambda text: tokenize(text.encode("ascii", "ignore").decode()),
    ),
    Mistake(
        "accents-folded",
        "NL59.any-script",
        "accents are removed",
        "Keep letters as they are, with their accents.",
        replaces=tokenize,
        by=lambda text: tokenize(without_accents(text)),
    ),
    Mistake(
        "unicode-composed",
        "NL59.any-script",
        "text is normalised to NFC",
        "Do not normalise. Compare code points as they are given.",
        replaces=tokenize,
        by=lambda text: tokenize(unicodedata.normalize("NFC", text)),
    ),
    Mistake(
        "unicode-compatibility-folded",
        "NL59.punctuation-stays",
        "text is normalised to NFKC",
        "Do not normalise. Compare code points as they are given.",
        replaces=tokenize,
        by=lambda text: tokenize(unicodedata.normalize("NFKC", text)),
    ),
    Mistake(
        "case-kept",
        "NL59.lower-case",
        "case is kept",
        "Lower-case each token.",
        replaces=tokenize,
        by=lambda text: stripped(text.split()),
    ),
    Mistake(
        "ascii-lower-case",
        "NL59.lower-case",
        "only A to Z are lower-cased",
        "Use the language's Unicode lower-casing.",
        replaces=tokenize,
        by=lambda text: stripped(text.encode().lower().decode().split()),
    ),
    Mistake(
        "turkish-lower-case",
        "NL59.lower-case",
        "I is lower-cased as in Turkish",
        "Many examples are Turkish, but lower-casing must not depend on the locale. Lower-case I "
        "to i.",
        replaces=tokenize,
        by=lambda text: tokenize(text.replace("I", "ı")),
    ),
    Mistake(
        "case-folded",
        "NL59.lower-case",
        "case is folded, so that ß becomes ss",
        "Use plain lower-casing, and not case folding.",
        replaces=tokenize,
        by=lambda text: tokenize(text.casefold()),
    ),
]
