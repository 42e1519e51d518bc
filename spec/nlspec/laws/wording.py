"""The strings in the laws' examples: plain words, or odd spellings in their place.

Hypothesis draws the shape of an example, such as which word goes where, and a `style`. In style 0
the strings are plain, so that is what a failure shrinks to whenever it can. In any other style they
are chosen by a hash of the whole shape. Most of hypothesis's examples are small changes to an
earlier one, and in this way each of them still gets strings that have not been tried.
"""

from collections.abc import Callable
from random import Random

from nlspec.contract.limits import is_portable
from nlspec.inputs.spellings import MINIMAL_PAIRS, SEPARATORS, SPECIAL, WHITE_SPACE_RUNS

# The alphabets whose lower case the contract fixes, and some characters from further afield.
CODES = [*range(0x180), *range(0x391, 0x3CA), *range(0x410, 0x450)]
CHARACTERS = [*filter(is_portable, map(chr, CODES)), *"\u0301\u200b\u200d\uff65水한אक💧𠮷"]


def odd_strings(rng: Random) -> list[str]:
    """Return a few strings of one sort. Those that could be confused come together."""
    match rng.randrange(9):
        case 0 | 1 | 2:
            return rng.sample(rng.choice(MINIMAL_PAIRS), 2)
        case 3 | 4 | 5:
            return rng.sample(SPECIAL, 2)
        case 6:  # free-form text
            start, end = ("".join(rng.choices(CHARACTERS, k=rng.randint(0, 6))) for _ in range(2))
            return [start + end, start + rng.choice(WHITE_SPACE_RUNS) + end]
        case 7:  # strings that contain or overlap each other
            return ["".join(rng.choices("ab", k=rng.randint(2, 4))) for _ in range(3)]
    return ["a", f"a{rng.choice(SEPARATORS)}b", "b"]


class Wording:
    """The source of strings for one example."""

    def __init__(self, style: int, *shape: object) -> None:
        self.rng = Random(repr((style, shape))) if style else None

    def in_place_of(self, plain: list[str], allowed: Callable[[str], bool]) -> list[str]:
        """Return as many different strings as `plain` has, all of which are allowed."""
        if not self.rng:
            return plain
        found: dict[str, None] = {}
        while len(found) < len(plain):
            found |= dict.fromkeys(filter(allowed, odd_strings(self.rng)))
        return list(found)[: len(plain)]

    def shuffled(self, items: list[str]) -> list[str]:
        """Return the items in a random order, unless the style is plain."""
        return self.rng.sample(items, len(items)) if self.rng else items


def words_of(*texts: str) -> list[str]:
    """Return the tokens of some phrases. A phrase has no comma, so this needs no tokenizer."""
    return " ".join(texts).lower().split()


def words_of_summary(summary: str) -> list[str]:
    """Return the tokens of a summary, which is some phrases joined with commas."""
    return words_of(*summary.split(", "))


def is_token(text: str) -> bool:
    """Tell whether a text is one token, exactly as it is."""
    return [text] == text.lower().strip(",").split()
