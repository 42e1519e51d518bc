"""Generated notes and candidates in the published fiction, the only one that a lesson's code knows.

Each list of notes fills the published corpus evenly, as worker/lesson.py needs.
"""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from random import Random

from nlref.fiction import Fiction

from .builders import NOTES, Phrases, TestInput, world

WORLDS = 6
STEPS = 20  # of a rate, from 0 to 1
UNSEEN = "never seen"


def even_size(least: int, whole: int) -> int:
    """Return the smallest size from `least` up that divides the whole."""
    return next((size for size in range(least, whole) if whole % size == 0), whole)


def in_a_fiction(fiction: Fiction, random: Random) -> Iterator[TestInput]:
    """Yield generated notes and candidates that a lesson with this fiction can be given."""
    settings = asdict(fiction)
    for number in range(WORLDS):
        events = [random.choice(kind.phrases) for kind in fiction.kinds * 2]
        random.shuffle(events)
        events = events[: 2 + number]
        phrases = [*events, random.choice(fiction.noise)]
        sizes = even_size(2 + 2 * number, fiction.train_size), even_size(4, fiction.held_out_size)
        train, held_out = (
            [[random.choice(events), *random.choices(phrases, k=i % 4)] for i in range(size)]
            for size in sizes
        )
        scored = [(note, candidate_for(note, random)) for note in held_out]
        yield world(settings, train, blind_notes(phrases), scored).only_where(*NOTES)
    yield world(settings, *around_the_thresholds(fiction))
    for kind in fiction.kinds:
        texts = [kind.canonical, kind.phrases[0].upper(), f"x{kind.phrases[-1]}x", ""]
        texts += [f"{kind.phrases[0]}, {other.phrases[-1]}" for other in fiction.kinds]
        for text in texts:
            yield TestInput({"fiction": settings, "candidate": text, "kind": kind.name}).only_where(
                "kind"
            )


def blind_notes(phrases: Phrases) -> list[Phrases]:
    """List all notes of one or two phrases, from these and one unseen phrase."""
    phrases = [*phrases, UNSEEN]
    return [[phrase] for phrase in phrases] + [list(pair) for pair in product(phrases, repeat=2)]


def candidate_for(note: Phrases, random: Random) -> str:
    """Make a candidate that repeats, drops, adds and reorders a note's phrases."""
    return ", ".join(random.choices([*note, UNSEEN], k=random.randint(1, 4)))


def around_the_thresholds(fiction: Fiction) -> tuple[list[Phrases], list[Phrases]]:
    """Make training notes that give some phrases a rate at each threshold, and a step to either
    side.
    """
    own, other = fiction.kinds[0], fiction.kinds[-1]
    counts = {
        round(threshold * STEPS) + step
        for threshold in vars(fiction.thresholds).values()
        for step in (-1, 0, 1)
    }
    count_of = dict(zip(own.phrases[1:], sorted(counts), strict=False))
    train = []
    for i in range(STEPS):
        train.append([own.phrases[0], *(each for each in count_of if i < count_of[each])])
        train.append([other.phrases[0], *(each for each in count_of if i >= count_of[each])])
    size = even_size(len(train), fiction.train_size)
    train += [[other.phrases[0]]] * (size - len(train))
    return train[:size], [[own.phrases[0], phrase] for phrase in count_of]
