"""Splitting texts into tokens."""

import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

import regex

import nlref

from .errors import BadData
from .rows import Numbering, Rows

# These scripts put no space between words, so each of their letters is a token.
# `scx` includes the letters that scripts share, such as the long vowel ー of both kana.
UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = r"[\p{L}\p{N}]"
WORD = regex.compile(
    rf"[{LETTER}&&{UNSPACED}]\p{{M}}*|(?:[{LETTER}--{UNSPACED}]\p{{M}}*)+", regex.VERSION1
)
INVISIBLE = regex.compile("[\u00ad\u200c\u200d\u2060\ufe0f]")  # such as the soft hyphen
# This table for bytes.translate lower-cases ASCII letters, and turns punctuation into spaces.
WORDS_ALONE = bytes(c if c > 127 or chr(c).isalnum() else ord(" ") for c in range(256)).lower()


def words(text: str) -> list[str]:
    """Split a text into lower-cased runs of letters and digits, with accents and vowel signs."""
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", text.lower()))
    return WORD.findall(text.replace("i\u0307", "i"))


TOKENIZERS: dict[str, Callable[[str], list[str]]] = {"words": words, "lessons": nlref.tokenize}


def stemmer() -> Callable[[str], str]:
    """Return Porter's stemmer. Like rouge-score, it leaves words of up to three letters alone."""
    if not find_spec("nltk"):
        raise BadData("--stem needs nltk. Install it with `pip install nltk`.")
    from nltk.stem.porter import PorterStemmer

    stem = PorterStemmer().stem
    return cache(lambda word: stem(word) if len(word) > 3 else word)


def tokenized(files: list[list[str]], tokenizer: str, stem: bool) -> tuple[list[Rows], list[str]]:
    """Return the numbered tokens of each file's texts, and the token that each number stands for.

    For speed, texts are split at spaces as bytes, and each different piece is tokenized once.
    """
    table = WORDS_ALONE if tokenizer == "words" else None
    stemmed = stemmer() if stem else str

    def split(text: str) -> list[bytes]:
        return text.encode(errors="surrogatepass").translate(table).split()

    def tokens_of(piece: bytes) -> list[str]:
        text = piece.decode(errors="surrogatepass")
        tokens = [text.lower()] if piece.isalnum() else TOKENIZERS[tokenizer](text)
        return list(map(stemmed, tokens))

    pieces, vocabulary = Numbering(), Numbering()
    in_pieces = [Rows.of(map(split, texts), pieces) for texts in files]
    meanings = Rows.of(map(tokens_of, pieces), vocabulary)
    return [rows.expand(meanings) for rows in in_pieces], list(vocabulary)
