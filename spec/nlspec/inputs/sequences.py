"""Requests that follow each other closely in other ways than by one changed field."""

from collections.abc import Iterator
from itertools import permutations
from random import Random
from typing import Any

from nlspec.contract.operations import OPERATIONS, Request, Variant

from .answers import answer_if_any
from .builders import TestInput, fiction, rows, texts, world
from .mixed import plain_inputs
from .places import COUNTS, UNPAIRED, Place, changed, places_of, values_at

STEPS = (1, 2, 5, 3, 9, 10, 40, 70, 130, 300, 4)  # up several times, and down again
GLUE = ("", " ", "|", ":", "_", "-", ",", "\t", "\n", "#", "/")


def sized_places(request: Request) -> list[list[Place]]:
    """List the outer lists, texts and counts of a request. Paired lists are grouped together."""
    outer = [place for place in places_of(request.operation) if len(place.steps) == 1]
    per_note = [place for place in outer if place.is_list and place.steps[0] not in UNPAIRED]
    counts = [place for place in places_of(request.operation) if place.steps[-1] in COUNTS]
    alone = [place for place in outer if place.role == "text" or place.steps[0] in UNPAIRED]
    return [per_note, *([place] for place in alone + counts)]


def extensions(request: Request) -> Iterator[Request]:
    """Yield the openings of each list, text and count, ever longer, and then a shorter one again.

    The last row of paired lists grows in the same way, and a text also by one character.
    """
    groups = [
        {path: value for place in together for path, value in values_at(request, place).items()}
        for together in sized_places(request)
    ]
    nested = {
        path: value for path, value in groups[0].items() if value and isinstance(value[-1], list)
    }
    groups.append({(*path, len(value) - 1): value[-1] for path, value in nested.items()})
    for values in filter(None, groups):
        for lacking in (5, 2, 1, 0, 3):
            shorter = {path: opening(value, lacking) for path, value in values.items()}
            other = changed(request, shorter)
            if other and answer_if_any(other) is not None:
                yield other


def opening(value: Any, lacking: int) -> Any:
    """Take some items off the end of a list or a text, or that much off a count."""
    return max(value - lacking, 0) if isinstance(value, int) else value[: -lacking or None]


def growing(request: Request) -> Iterator[Request]:
    """Yield a request with each list, text and count at growing sizes, to expose reused work."""
    for together in sized_places(request):
        values = {
            path: value for place in together for path, value in values_at(request, place).items()
        }
        for size in STEPS if values else ():
            other = changed(request, {path: of_size(values[path], size) for path in values})
            if other and is_short(other) and answer_if_any(other) is not None:
                yield other


def is_short(request: Request) -> bool:
    """Tell whether all lists are short. Long ones cost much, and have their own generator."""
    return all(len(value) <= 70 for value in request.arguments.values() if isinstance(value, list))


def of_size(value: object, size: int) -> object:
    """Repeat or cut a list or a text to a size. A number becomes the size."""
    if isinstance(value, list):
        return (value * size)[:size]
    if isinstance(value, str):
        return " ".join((value.split() * size)[:size])
    return size


def unseen_inputs(rng: Random) -> Iterator[TestInput]:
    """Yield test inputs that no other check sends, so that they cannot have been cached."""
    for _ in range(4):
        yield from plain_inputs(rng)


def after_its_siblings(variant: Variant, inputs: list[TestInput]) -> Iterator[Request]:
    """Yield each task for another procedure or system, and straight after it for this one."""
    for sibling in OPERATIONS[variant.operation].variants:
        for test_input in inputs if sibling != variant else ():
            yield from test_input.requests(sibling)
            yield from test_input.requests(variant)


def in_sequence(rng: Random) -> Iterator[TestInput]:
    """Yield all inputs whose order matters, because they trap a wrong cache."""
    yield from glued_arguments()
    yield from same_notes_in_other_fictions()
    yield from tie_both_ways()
    yield from kinds_in_each_order()


def tie_both_ways() -> Iterator[TestInput]:
    """Yield a tie, and then the same in reverse, for a cache that sorts its key."""
    settings = fiction({"cat": ["purrs"], "dog": ["barks"]})
    for phrases in (["purrs", "barks"], ["barks", "purrs"]):
        yield world(settings, train=[["purrs"], ["barks"]], blind=[phrases])
    for row in (["cat", "dog"], ["dog", "cat"]):
        yield rows([row], [row], kinds=["cat"])


def kinds_in_each_order() -> Iterator[TestInput]:
    """Yield the same kinds in each order, for a cache whose key has them as a set.

    All three are equally common in training, so the first is the majority and every fallback.
    """
    settings = fiction({"cat": ["purrs"], "dog": ["barks"], "owl": ["hoots"]})
    for order in permutations(settings["kinds"]):
        yield world(
            settings | {"kinds": list(order)},
            train=[["purrs"], ["barks"], ["hoots"]],
            blind=[["north"], ["barks", "purrs"], ["purrs now"]],
            scored=[(["purrs"], ""), (["barks"], ""), (["barks"], "")],
        )


def glued_arguments() -> Iterator[TestInput]:
    """Yield pairs of requests whose arguments are the same when joined to make a cache key."""
    words = " ".join("abcdefghijklmn")
    for glue in GLUE:
        yield texts(f"a{glue}b", "b", orders=[1])
        yield texts("a", f"b{glue}b", orders=[1])
        yield texts(f"a b{glue}c", "a b", orders=[1])
        yield texts("a b", f"c{glue}a b", orders=[1])
        yield TestInput({"labels": ["none"], "fallback": f"x{glue}y"})
        yield TestInput({"labels": ["none", "x"], "fallback": "y"})
        settings = fiction({f"x{glue}y": ["purrs"], "y": ["barks"]})
        yield TestInput({"fiction": settings, "candidate": "purrs ", "kind": f"x{glue}y"})
        yield TestInput({"fiction": settings, "candidate": f"purrs {glue}x", "kind": "y"})
    for before, after, n in (("", "1", 2), ("", "", 12), ("2", "", 1)):
        yield texts(f"{before}{words}{after}", f"{before}a {words}{after}", orders=[n])
    for one, other in ((1, 23), (12, 3), (2, 13)):
        yield TestInput({"key": one, "count": other})
        settings = fiction({"cat": ["purrs", "meows"], "dog": ["barks", "howls"]})
        yield world(settings | {"seed": one, "stream_offset": other})
        yield world(settings | {"train_size": one, "held_out_size": other})


def same_notes_in_other_fictions() -> Iterator[TestInput]:
    """Yield the same notes under fictions that give one phrase to other kinds.

    `hums` is the owl's, then noise, then the dog's, then the cat's, whose note it is in.
    No note's text changes, but the answers do.
    """
    for owner in ("owl", "noise", "dog", "cat", "noise", "owl"):
        lists = {"dog": ["barks"], "owl": ["hoots"], "cat": ["purrs"], "noise": ["drizzle"]}
        lists[owner].append("hums")
        noise = lists.pop("noise")
        yield world(
            fiction(lists, noise=noise),
            train=[["barks"], ["purrs", "hums", "hums"]],
            blind=[["hums"], ["hums", "barks"]],
            scored=[(["purrs", "hums"], "purrs, hums"), (["barks"], "hums")],
        )
