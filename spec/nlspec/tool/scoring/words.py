"""Texts as rows of numbered tokens."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec

import regex

import nlref

from .bootstrap import with_progress
from .errors import BadData, require_one_of
from .rows import Numbering, Rows

# These scripts put no space between words, so each of their letters is a token.
# `scx` takes in the letters that scripts share, such as the long vowel ー of both kana.
UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = r"[\p{L}\p{N}]"
WORD = regex.compile(
    rf"[{LETTER}&&{UNSPACED}]\p{{M}}*|(?:[{LETTER}--{UNSPACED}]\p{{M}}*)+", regex.VERSION1
)
INVISIBLE = regex.compile("[\u00ad\u200c\u200d\u2060\ufe0f]")  # the soft hyphen, joiners and such
# A table for the bytes of UTF-8 that lowers ASCII's letters, and makes spaces of its punctuation.
WORDS_ALONE = bytes(c if c > 127 or chr(c).isalnum() else ord(" ") for c in range(256)).lower()
SHORTEST_STEMMED = 4  # letters, as in rouge-score


def words(text: str) -> list[str]:
    """Split a text into lower-cased runs of letters and digits, with accents and vowel signs."""
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", text.lower()))
    return WORD.findall(text.replace("i\u0307", "i"))


TOKENIZERS: dict[str, Callable[[str], list[str]]] = {"words": words, "lessons": nlref.tokenize}


def stemmer() -> Callable[[str], str]:
    """Return Porter's stemmer, as rouge-score applies it. Refuse if nltk is not installed."""
    if not find_spec("nltk"):
        raise BadData('--stem needs nltk: `pip install nltk`, or ".[stem]" in a clone.')
    from nltk.stem.porter import PorterStemmer

    stem = PorterStemmer().stem
    return cache(lambda word: stem(word) if len(word) >= SHORTEST_STEMMED else word)


class Vocabulary:
    """Numbers the tokens of texts. Each different piece between spaces is tokenized only once."""

    def __init__(self, tokens: str, stem: bool) -> None:
        require_one_of(tokens, TOKENIZERS, "kind of tokens")
        self.tokens, self.is_stemmed = tokens, stem
        self.tokenize = TOKENIZERS[tokens]
        self.simplified = WORDS_ALONE if tokens == "words" else None
        self.stem = stemmer() if stem else str
        self.numbers: Numbering[str] = Numbering()

    def tokens_of(self, piece: bytes) -> list[str]:
        text = piece.decode(errors="surrogatepass")
        return list(map(self.stem, [text.lower()] if piece.isalnum() else self.tokenize(text)))

    def rows(self, files: Sequence[Sequence[str]]) -> list[Rows]:
        """Return, for each file, the numbered tokens of its texts."""
        pieces: Numbering[bytes] = Numbering()
        in_pieces = [Rows.of(self.split(texts), pieces) for texts in files]
        tokens = Rows.of(map(self.tokens_of, pieces), self.numbers)
        return [rows.expand(tokens) for rows in in_pieces]

    def remarks(self) -> list[str]:
        """Say if the texts have letters or digits that rouge-score would drop."""
        others = "".join(token for token in self.numbers if not token.isascii())
        letters = [x for x in dict.fromkeys(others) if x.isalnum() and not x.isascii()]
        if not letters:
            return []
        return [
            f"The texts have letters that rouge-score would drop, such as {' '.join(letters[:3])}. "
            "Here they count, so its scores would differ."
        ]

    def split(self, texts: Sequence[str]) -> Iterator[list[bytes]]:
        """Split texts at their spaces, as bytes, which are the fastest to translate and split."""
        for text in with_progress(texts, "reading"):
            yield text.encode(errors="surrogatepass").translate(self.simplified).split()
