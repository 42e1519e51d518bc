"""Random scenes. Pools are small, so that repeats, ties and rates on a threshold are common."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from nlref import tokenize
from nlref.fiction import KEYS
from nlref.values import NONE

from .limits import is_phrase
from .scenes import Scene, fiction, rows, texts, world
from .spellings import SPECIAL, TWINS
from .strings import confusable, everywhere

WORDS = ["su", "yok", "var", "kapi", "vana", "ev"]
PHRASES = [*WORDS, *(" ".join(pair) for pair in product(WORDS, repeat=2))]
NAMES = ["x", "y", "k", "m", "b", "t"]
GAPS = [" "] * 8 + [", ", "  ", "\n", "\t", " ,", "\r\n", ",", ",, "]
FRACTIONS = [0.5, 0.5, 0, 1, 0.25, 1 / 3, 0.4, 0.6, 2 / 3, 0.75]


def mixed(chance: Random) -> Iterator[Scene]:
    """Half are in plain words, and half in odd spellings among their twins."""
    for _ in range(25):
        yield from plain_scenes(chance)
        odd = [text for pair in chance.sample(TWINS, 5) for text in pair] + chance.sample(
            SPECIAL, 5
        )
        yield from scenes_over(chance, odd[:5] + odd[-1:], odd + PHRASES, odd + NAMES)


def overlapping_strings(chance: Random) -> Iterator[Scene]:
    """Strings of two letters, which contain and overlap each other and themselves."""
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
        few = chance.sample(words, 4)
        phrases = few + [f"{one} {other}" for one, other in product(few, repeat=2)]
        yield from scenes_over(chance, few, chance.sample(phrases, 20), chance.sample(words, 6))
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


def plain_scenes(chance: Random) -> Iterator[Scene]:
    phrases, names = chance.sample(PHRASES, len(PHRASES)), chance.sample(NAMES, len(NAMES))
    yield from scenes_over(chance, WORDS, phrases, names)
    for _ in range(2):
        yield Scene({"precision": chance.random(), "recall": chance.random()})
        yield Scene({"key": chance.randrange(KEYS), "count": chance.randint(1, 30)})


def scenes_over(
    chance: Random, words: list[str], phrases: list[str], names: list[str]
) -> Iterator[Scene]:
    """The phrases and the names that come first in their lists are used."""
    for _ in range(2):
        pool = words[: chance.randint(2, len(words))]
        yield texts(any_text(chance, pool), any_text(chance, pool), chance.sample(range(1, 5), 2))
        yield any_rows(chance, pool, names[: chance.randint(2, 4)], chance.randint(1, 5))
    yield any_world(chance, any_fiction(chance, phrases, names))


def any_text(chance: Random, words: Sequence[str]) -> str:
    picked = chance.choices(words, k=chance.randint(0, 14))
    return "".join(word + chance.choice(GAPS) for word in picked).removesuffix(" ")


def capitalized(text: str) -> str:
    """In ASCII alone, since the capitals of some other letters are left open."""
    return text.encode().upper().decode()


def any_row(chance: Random, labels: Sequence[str], length: int) -> list[str]:
    """Labels come in runs, as spans do."""
    row: list[str] = []
    while len(row) < length:
        row += [chance.choice(labels)] * chance.choice((1, 1, 2, 3))
    return row[:length]


def any_rows(
    chance: Random, words: Sequence[str], marks: list[str], notes: int, length: int | None = None
) -> Scene:
    """The prediction is gold with some labels changed. Any row but one may be empty."""
    labels = [NONE, NONE, *marks]
    lengths = [length or chance.randint(0 if i else 1, 8) for i in range(notes)]
    chance.shuffle(lengths)
    gold = [any_row(chance, labels, size) for size in lengths]
    predicted = [
        [x if chance.random() < 0.7 else chance.choice(labels) for x in row] for row in gold
    ]
    tokens = [chance.choices(words, k=size) for size in lengths]
    return rows(
        gold, predicted, tokens, chance.choices(labels[1:], k=notes), chance.choice(labels[1:])
    )


def any_fiction(chance: Random, phrases: list[str], names: list[str]) -> dict[str, Any]:
    unused = [phrase for phrase in dict.fromkeys(phrases) if is_phrase(phrase)]
    names = [name for name in dict.fromkeys(names) if name not in ("", NONE)]
    words = [text for text in unused if len(tokenize(text)) == 1]

    def take(least: int, most: int) -> list[str]:
        return [unused.pop(0) for _ in range(chance.randint(least, most))]

    kinds = {name: take(1, 3) for name in names[: chance.choice((1, 2, 3, 3, 3, 4))]}
    noise, line_markers = take(1, 2), take(1, 2)
    canonicals = [own[-1] if chance.random() < 0.2 else unused.pop(0) for own in kinds.values()]
    if chance.random() < 0.2:
        canonicals[-1] = noise[0]
    settings = fiction(kinds, canonicals, noise=noise, line_markers=line_markers)
    weights = [chance.randint(0, 4) for _ in kinds]
    weights[chance.randrange(len(kinds))] += 1
    for kind, weight in zip(settings["kinds"], weights, strict=True):
        kind["share"] = weight / sum(weights)
    settings["kinds"] = [shuffled(chance, kind) for kind in settings["kinds"]]
    settings |= {
        "seed": chance.randrange(KEYS // 2),
        "stream_offset": chance.choice((0, 1, 41000, chance.randrange(KEYS // 2 - 100))),
        "train_size": chance.randint(1, 8),
        "held_out_size": chance.randint(1, 8),
        "report_word": chance.choice(words),
        "filler": chance.choices(words, k=chance.randint(1, 4)),
        "chances": shuffled(chance, {key: chance.choice(FRACTIONS) for key in settings["chances"]}),
        "thresholds": shuffled(
            chance, {key: chance.choice(FRACTIONS) for key in settings["thresholds"]}
        ),
    }
    return shuffled(chance, settings)


def shuffled(chance: Random, table: dict[str, Any]) -> dict[str, Any]:
    """The order of an object's keys means nothing."""
    return dict(chance.sample(list(table.items()), len(table)))


def any_world(chance: Random, settings: dict[str, Any]) -> Scene:
    """Its notes are of any consistent form, and not only such as its corpus would draw."""
    events = [phrase for kind in settings["kinds"] for phrase in kind["phrases"]]
    canonicals = [kind["canonical"] for kind in settings["kinds"]]
    known = events * 3 + settings["noise"] + settings["line_markers"]
    strangers = ["never seen", events[0].split()[0], events[-1] + " too", *canonicals]
    strangers += [kind["name"] for kind in settings["kinds"] if is_phrase(kind["name"])]
    strangers += [word for word in settings["filler"] if is_phrase(word)]

    def note() -> list[str]:
        pool = known + strangers if chance.random() < 0.2 else known
        return [chance.choice(events), *chance.choices(pool, k=chance.randint(0, 4))]

    def blind() -> list[str]:
        return chance.choices(known + strangers, k=chance.randint(1, 5))

    def candidate(phrases: list[str]) -> str:
        if chance.random() < 0.25:
            return any_text(chance, " ".join([*phrases, capitalized(phrases[0]), ","]).split())
        parts = [*phrases[: chance.randint(0, 2)], *blind()[: chance.randint(0, 2)]]
        return chance.choice((", ", ", ", " ", "")).join(chance.sample(parts, len(parts)))

    held_out = [note() for _ in range(chance.randint(1, 4))]
    return world(
        settings,
        train=[note() for _ in range(chance.randint(1, 9))],
        blind=[blind() for _ in range(chance.randint(1, 6))],
        scored=[(phrases, candidate(phrases)) for phrases in held_out],
    )
