"""Texts as rows of numbered tokens."""

import unicodedata
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec

import numpy as np
import regex

import nlref

from .bootstrap import with_progress
from .records import BadData
from .rows import Numbering, Rows

# These scripts put no space between words, so each of their letters is a token.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = r"[\p{L}\p{N}]"
WORD = regex.compile(
    rf"[{LETTER}&&{UNSPACED}]\p{{M}}*|(?:[{LETTER}--{UNSPACED}]\p{{M}}*)+", regex.VERSION1
)
INVISIBLE = regex.compile("[\u00ad\u200c\u200d\u2060\ufe0f]")  # the soft hyphen, joiners and such
SHORTEST_STEMMED = 4  # letters, as in rouge-score


def words(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, with their accents and vowel signs."""
    text = text.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text)).replace("i\u0307", "i")
    elif text.isalnum():
        return [text]
    return WORD.findall(text)


TOKENIZERS: dict[str, Callable[[str], list[str]]] = {"words": words, "lessons": nlref.tokenize}


def stemmer() -> Callable[[str], str]:
    if not find_spec("nltk"):
        raise BadData('--stem needs nltk: `pip install nltk`, or ".[stem]" in a clone.')
    from nltk.stem.porter import PorterStemmer

    stem = PorterStemmer().stem
    return cache(lambda word: stem(word) if len(word) >= SHORTEST_STEMMED else word)


class Vocabulary(dict[str, bytes]):
    """For each piece between spaces, the numbers of its tokens. So each is tokenized only once."""

    def __init__(self, tokens: str, stem: bool) -> None:
        if tokens not in TOKENIZERS:
            raise BadData(f"there are no tokens {tokens!r}: use one of {list(TOKENIZERS)}.")
        self.tokenize = TOKENIZERS[tokens]
        self.stem = stemmer() if stem else str
        self.numbers: Numbering[str] = Numbering()

    def __missing__(self, piece: str) -> bytes:
        numbers = [self.numbers[self.stem(token)] for token in self.tokenize(piece)]
        self[piece] = array("q", numbers).tobytes()
        return self[piece]

    def rows(self, texts: Sequence[str]) -> Rows:
        """Numbers are kept as bytes, since those can be joined at once."""
        rows = []
        for text in with_progress(texts, "reading"):
            rows.append(b"".join(map(self.__getitem__, text.split())))
        items = np.frombuffer(b"".join(rows), np.int64)
        return Rows(items, np.array([len(row) // items.itemsize for row in rows], np.int64))
