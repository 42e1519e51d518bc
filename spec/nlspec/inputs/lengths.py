"""Input of great length: long strings, long shared stretches and large n.

The one difference that decides is at the start, inside or at the end.
"""

from collections.abc import Iterator
from random import Random

from nlspec.contract.limits import LARGEST_COUNT, LONGEST_STRING, MOST_TOKENS

from .builders import NOTES, TestInput, fiction, for_all_variants, rows, texts, world
from .sizes import different
from .spellings import Pair
from .strings import P, as_labels, as_words, confusable, everywhere

LENGTHS = (9, 17, 33, 65, 129, 257, 1025, 4097)  # of a word or a label
PHRASE_LENGTHS = (40, 300, 1100)  # of all else. The longest shows any cap, and each costs much.


def long_strings(rng: Random) -> Iterator[TestInput]:
    """Yield the test inputs of this generator."""
    for length in LENGTHS:
        for pair in differing_once(rng.choices("abcdefgh", k=length), ""):
            yield from as_words(*pair)
            yield from as_labels(*pair)
    for length in PHRASE_LENGTHS:
        for pair in differing_once(rng.choices("abcdefgh", k=length), ""):
            inputs = [*everywhere(pair), *confusable(pair)]
            yield from for_all_variants(inputs) if length == PHRASE_LENGTHS[0] else inputs
    for words in (9, 70):
        for pair in differing_once(different("w", words), " "):
            yield from everywhere(pair)
    yield from everywhere(colliding_pair(1024, ""))
    for letter, length in (("a", 66_000), ("水", 22_000), ("💧", 17_000)):
        yield from very_long(letter * length)
    yield from at_the_limit()
    yield from long_separators()
    yield from large_n(rng)


def differing_once(pieces: list[str], separator: str) -> Iterator[Pair]:
    """Yield pairs of long strings that differ at the start, inside or at the end."""
    for position in (0, len(pieces) // 2 + 1, len(pieces) - 1):
        other = list(pieces)
        other[position] = "x"
        yield separator.join(pieces), separator.join(other)


def colliding_pair(length: int, separator: str) -> Pair:
    """Return the Thue-Morse sequence and its complement, which collide in polynomial hashes."""
    bits = [position.bit_count() % 2 for position in range(length)]
    return separator.join("ab"[bit] for bit in bits), separator.join("ba"[bit] for bit in bits)


def very_long(stem: str) -> Iterator[TestInput]:
    """Yield strings past 64 KB, where a character can fall across two reads of the pipe."""
    one, other = f"{stem}b", f"{stem}c"
    yield texts(f"{one} su", f"{other} su", orders=[1])
    yield texts(one, f"su {one}", orders=[1])
    yield rows([[one, "x"]], [[other, "x"]], tokens=[[one, other]], kinds=[other])
    yield world(
        fiction({"cat": [P], "dog": ["barks"]}),
        train=[[P], ["barks"]],
        blind=[[f"{stem} barks", "barks"]],
        scored=[(["barks"], f"{stem} barks"), (["barks"], f"barks {stem} {P}")],
    ).only_where(*NOTES)


def at_the_limit() -> Iterator[TestInput]:
    """Yield the longest strings that may be sent, also as a phrase, a name and a canonical."""
    one, other = (f"{'a' * (LONGEST_STRING - 1)}{last}" for last in "bc")
    yield texts(one, other, orders=[1])
    yield rows([[one, one]], [[one, other]], tokens=[[one, other]], kinds=[one], fallback=other)
    settings = fiction({"cat": [P], "dog": [one]}, train_size=1, held_out_size=1)
    settings["chances"] = dict.fromkeys(settings["chances"], 0)
    yield world(settings, [[one]], [[one], [other]], [([P], one)])
    settings = fiction({"cat": [P], one: ["barks"]}, ["case!", other[8:]], train_size=1)
    yield world(settings, [["barks"]], [["barks"]], [(["barks"], other)])


def long_separators() -> Iterator[TestInput]:
    """Yield texts with long runs of commas and spaces."""
    for length in (4, 9, 33, 257, 1025):
        commas, spaces = "," * length, " " * length
        yield texts(f"{commas}su{commas}{spaces}yok{commas}var", f"su {commas}\n{spaces}yok")


def large_n(rng: Random) -> Iterator[TestInput]:
    """Yield texts whose long n-grams differ in one word."""
    for n in [*range(2, 14), 16, 17, 22, 32, 33, 64, 65, 129, 256, 257, 1025]:
        # Few words fill few bits of a packed n-gram, but make a plain comparison of two slow.
        pools = [different("w", n + 2)]
        if n <= 129:
            pools.append(rng.choices("ab", k=n + 2))
        for words in pools:
            text = " ".join(words)
            for position in (1, n // 2 + 1, n):
                other = " ".join([*words[:position], "x", *words[position + 1 :]])
                yield texts(text, other, orders=[n]).only_where("n")
            yield texts(text, " ".join(words[1:-1]), orders=[n - 1, n, n + 1]).only_where("n")
    for n in (128, 1024):
        yield texts(*colliding_pair(n, " "), orders=[n]).only_where("n")
    longest = " ".join(different("w", MOST_TOKENS))
    yield texts(longest, longest, orders=[MOST_TOKENS, MOST_TOKENS + 1]).only_where("n")
    yield texts("a b c", "a b c", orders=[257, 65_537, LARGEST_COUNT]).only_where("n")
