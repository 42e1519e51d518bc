"""Random test inputs, from few values, so that repeats, ties and rates on a threshold abound."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from nlref import tokenize
from nlref.fiction import KEYS
from nlref.values import NONE
from nlspec.contract.limits import is_name, is_phrase

from .builders import TestInput, fiction, rows, texts, world
from .spellings import MINIMAL_PAIRS, SPECIAL
from .strings import confusable, everywhere

WORDS = ["su", "yok", "var", "kapi", "vana", "ev"]
PHRASES = [*WORDS, *(" ".join(pair) for pair in product(WORDS, repeat=2))]
NAMES = ["x", "y", "k", "m", "b", "t"]
SEPARATORS_IN_TEXT = [" "] * 8 + [", ", "  ", "\n", "\t", " ,", "\r\n", ",", ",, "]
FRACTIONS = [0.5, 0.5, 0, 1, 0.25, 1 / 3, 0.4, 0.6, 2 / 3, 0.75]


def mixed(rng: Random) -> Iterator[TestInput]:
    """Yield random test inputs: half in plain words, and half in odd spellings."""
    for _ in range(25):
        yield from plain_inputs(rng)
        odd = [text for pair in rng.sample(MINIMAL_PAIRS, 5) for text in pair] + rng.sample(
            SPECIAL, 5
        )
        yield from inputs_over(rng, odd[:5] + odd[-1:], odd + PHRASES, odd + NAMES)


def overlapping_strings(rng: Random) -> Iterator[TestInput]:
    """Yield strings of two letters, which contain and overlap each other and themselves."""
    for pair in (
        ("ab", "aba"),
        ("aaa", "aa"),
        ("ab", "bab"),
        ("ab ab", "ba ab"),
        ("ba", "ab ba ab"),
    ):
        yield from everywhere(pair)
        yield from confusable(pair)
    words = ["".join(letters) for size in (1, 2, 3, 4) for letters in product("ab", repeat=size)]
    for _ in range(30):
        few = rng.sample(words, 4)
        phrases = few + [f"{one} {other}" for one, other in product(few, repeat=2)]
        yield from inputs_over(rng, few, rng.sample(phrases, 20), rng.sample(words, 6))
    for cue in ("aab", "abab", "ababb", "aabaaa", "ab ab b", "b a b"):
        settings = fiction({"cat": [cue], "dog": ["bba"], "owl": ["c"]}, ["cca", "cac"])
        for start in range(1, len(cue) + 1):
            candidates = [
                cue[:start] + cue,
                cue + cue[start:],
                cue[:start] + "bba",
                cue[:-1] + "bba",
            ]
            scored = [([cue], text) for text in candidates] + [(["bba"], candidates[-1])]
            yield world(settings, scored=scored).only_where("candidate", "candidates")


def plain_inputs(rng: Random) -> Iterator[TestInput]:
    """Yield a few random test inputs in plain words."""
    phrases, names = rng.sample(PHRASES, len(PHRASES)), rng.sample(NAMES, len(NAMES))
    yield from inputs_over(rng, WORDS, phrases, names)
    for _ in range(2):
        yield TestInput({"precision": rng.random(), "recall": rng.random()})
        yield TestInput({"key": rng.randrange(KEYS), "count": rng.randint(1, 30)})


def inputs_over(
    rng: Random, words: list[str], phrases: list[str], names: list[str]
) -> Iterator[TestInput]:
    """Yield random texts, rows and notes, from the words, phrases and names that come first."""
    for _ in range(2):
        pool = words[: rng.randint(2, len(words))]
        yield texts(any_text(rng, pool), any_text(rng, pool), rng.sample(range(1, 5), 2))
        yield any_rows(rng, pool, names[: rng.randint(2, 4)], rng.randint(1, 5))
    yield any_world(rng, any_fiction(rng, phrases, names))


def any_text(rng: Random, words: Sequence[str]) -> str:
    picked = rng.choices(words, k=rng.randint(0, 14))
    return "".join(word + rng.choice(SEPARATORS_IN_TEXT) for word in picked).removesuffix(" ")


def capitalized(text: str) -> str:
    """Put ASCII letters in capitals. The contract does not fix the case of all other letters."""
    return text.encode().upper().decode()


def any_row(rng: Random, labels: Sequence[str], length: int) -> list[str]:
    """Make a random row whose labels come in runs, as spans do."""
    row: list[str] = []
    while len(row) < length:
        row += [rng.choice(labels)] * rng.choice((1, 1, 2, 3))
    return row[:length]


def any_rows(
    rng: Random, words: Sequence[str], marks: list[str], notes: int, length: int | None = None
) -> TestInput:
    """Make random gold and predicted rows.

    The prediction is gold with some labels changed. Any row but one may be empty.
    """
    labels = [NONE, NONE, *marks]
    lengths = [length or rng.randint(0 if i else 1, 8) for i in range(notes)]
    rng.shuffle(lengths)
    gold = [any_row(rng, labels, size) for size in lengths]
    predicted = [[x if rng.random() < 0.7 else rng.choice(labels) for x in row] for row in gold]
    tokens = [rng.choices(words, k=size) for size in lengths]
    return rows(gold, predicted, tokens, rng.choices(labels[1:], k=notes), rng.choice(labels[1:]))


def any_fiction(rng: Random, phrases: list[str], names: list[str]) -> dict[str, Any]:
    """Make a random valid fiction from these phrases and names."""
    unused = [phrase for phrase in dict.fromkeys(phrases) if is_phrase(phrase)]
    names = [name for name in dict.fromkeys(names) if is_name(name)]
    words = [text for text in unused if len(tokenize(text)) == 1]

    def take(least: int, most: int) -> list[str]:
        return [unused.pop(0) for _ in range(rng.randint(least, most))]

    kinds = {name: take(1, 3) for name in names[: rng.choice((1, 2, 3, 3, 3, 4))]}
    noise, line_markers = take(1, 2), take(1, 2)
    canonicals = [own[-1] if rng.random() < 0.2 else unused.pop(0) for own in kinds.values()]
    if rng.random() < 0.2:
        canonicals[-1] = noise[0]
    settings = fiction(kinds, canonicals, noise=noise, line_markers=line_markers)
    weights = [rng.randint(0, 4) for _ in kinds]
    weights[rng.randrange(len(kinds))] += 1
    for kind, weight in zip(settings["kinds"], weights, strict=True):
        kind["share"] = weight / sum(weights)
    settings["kinds"] = [shuffled(rng, kind) for kind in settings["kinds"]]
    settings |= {
        "seed": rng.randrange(KEYS // 2),
        "stream_offset": rng.choice((0, 1, 41000, rng.randrange(KEYS // 2 - 100))),
        "train_size": rng.randint(1, 8),
        "held_out_size": rng.randint(1, 8),
        "report_word": rng.choice(words),
        "filler": rng.choices(words, k=rng.randint(1, 4)),
        "chances": shuffled(rng, {key: rng.choice(FRACTIONS) for key in settings["chances"]}),
        "thresholds": shuffled(rng, {key: rng.choice(FRACTIONS) for key in settings["thresholds"]}),
    }
    return shuffled(rng, settings)


def shuffled(rng: Random, table: dict[str, Any]) -> dict[str, Any]:
    """Shuffle an object's keys, whose order must mean nothing."""
    return dict(rng.sample(list(table.items()), len(table)))


def any_world(rng: Random, settings: dict[str, Any]) -> TestInput:
    """Make random notes for a fiction, of any consistent form and not only as its corpus would
    draw.
    """
    events = [phrase for kind in settings["kinds"] for phrase in kind["phrases"]]
    canonicals = [kind["canonical"] for kind in settings["kinds"]]
    known = events * 3 + settings["noise"] + settings["line_markers"]
    unknown = ["never seen", events[0].split()[0], events[-1] + " too", *canonicals]
    unknown += [kind["name"] for kind in settings["kinds"] if is_phrase(kind["name"])]
    unknown += [word for word in settings["filler"] if is_phrase(word)]

    def note() -> list[str]:
        pool = known + unknown if rng.random() < 0.2 else known
        return [rng.choice(events), *rng.choices(pool, k=rng.randint(0, 4))]

    def blind() -> list[str]:
        return rng.choices(known + unknown, k=rng.randint(1, 5))

    def candidate(phrases: list[str]) -> str:
        if rng.random() < 0.25:
            return any_text(rng, " ".join([*phrases, capitalized(phrases[0]), ","]).split())
        parts = [*phrases[: rng.randint(0, 2)], *blind()[: rng.randint(0, 2)]]
        return rng.choice((", ", ", ", " ", "")).join(rng.sample(parts, len(parts)))

    held_out = [note() for _ in range(rng.randint(1, 4))]
    return world(
        settings,
        train=[note() for _ in range(rng.randint(1, 9))],
        blind=[blind() for _ in range(rng.randint(1, 6))],
        scored=[(phrases, candidate(phrases)) for phrases in held_out],
    )
