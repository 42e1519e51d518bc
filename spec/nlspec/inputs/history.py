"""Input that exposes stale caches: a request, and then the same one with one field changed.

The two are a minimal pair, which the check's id calls twins. Each edit below returns the changed
request, or None if it cannot be made.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from nlspec.contract.json_values import JsonPath
from nlspec.contract.operations import Request, Variant

from .answers import answer_if_any, right_answer
from .builders import TestInput, fiction, texts, world
from .mixed import WORDS, any_rows, plain_inputs
from .places import Place, changed, map_strings, places_of, values_at
from .sizes import different, different_kinds

Edit = Callable[[Random, Request, Place], Request | None]
TRIES = 12  # to find an edit that changes the answer
WORLDS = 8
# Fewer are spent on the settings that only `corpus` reads, if anything does.
UNREAD = [
    ("fiction", key)
    for key in (
        "seed",
        "stream_offset",
        "train_size",
        "held_out_size",
        "filler",
        "noise",
        "line_markers",
        "chances",
    )
]


def after_a_twin(
    variant: Variant, small: list[Request], large: list[Request], rng: Random
) -> Iterator[Request]:
    """Yield a minimal pair for each place and each edit.

    A cache that overlooks the change gives the second request the first one's answer.
    """
    answers = {id(request): right_answer(request) for request in small + large}
    for place in places_of(variant.operation):
        tries = 3 if place.steps[:2] in UNREAD and variant.operation != "corpus" else TRIES
        for edit in edits_of(place):
            pair, telling = minimal_pair(rng, place, edit, rng.choices(small, k=tries), answers)
            yield from pair
            if telling:
                yield from side_by_side(*pair)
        if large and place.steps[0] != "fiction":
            pair, _ = minimal_pair(rng, place, edits_of(place)[0], rng.choices(large, k=3), answers)
            yield from pair


def minimal_pair(
    rng: Random, place: Place, edit: Edit, requests: list[Request], answers: dict[int, Any]
) -> tuple[list[Request], bool]:
    """Edit requests until the answer changes.

    Return the last pair, and whether its answers differ.
    """
    pair = []
    for request in requests:
        neighbour = edit(rng, request, place)
        answer = answer_if_any(neighbour) if neighbour and neighbour != request else None
        if neighbour and answer is not None:
            pair = [request, neighbour]
            if answer != answers[id(request)]:
                return pair, True
    return pair, False


def side_by_side(request: Request, neighbour: Request) -> Iterator[Request]:
    """Yield the notes of both in one request, for a cache that lasts only as long as a call."""
    one, other = request.arguments, neighbour.arguments
    lists = [
        name for name in one if isinstance(one[name], list) and name not in ("train", "labels")
    ]
    if lists and all(one[name] == other[name] for name in one if name not in lists):
        yield Request(request.operation, one | {name: one[name] + other[name] for name in lists})


def small_inputs(rng: Random) -> Iterator[TestInput]:
    """Yield small test inputs to edit."""
    for _ in range(WORLDS):
        yield from plain_inputs(rng)
    # In random worlds a candidate seldom passes the content check, and a canonical seldom decides.
    settings = fiction({"cat": ["purrs", "meows"], "dog": ["barks", "howls"]}, ["a cat", "a dog"])
    for candidate in ("a cat", "meows", "a cat, howls", "purrs, a dog", "a cat, meows", "a cat"):
        yield world(settings, scored=[(["purrs", "meows"], candidate)] * 2).only_where(
            "candidate", "candidates"
        )


def large_inputs(rng: Random) -> Iterator[TestInput]:
    """Yield large test inputs, for a cache whose key is only the start or the ends of a request."""
    words = different("w", 300)
    yield texts(" ".join(words), " ".join(words[1:]), orders=[2])
    yield any_rows(rng, WORDS, ["x", "y"], notes=40, length=3)
    yield any_rows(rng, WORDS, ["x", "y"], notes=1, length=200)
    yield different_kinds(rng, 40)


def edits_of(place: Place) -> list[Edit]:
    """List the edits that suit a place."""
    if place.is_list:
        return [swap_two, repeat_one, move_across, drop_one]
    if place.role == "text":
        return [change_a_word, reorder_words, respell_one]
    if place.is_string:
        return [take_another, swap_values, rename, respell_one]
    return [change_number]


def any_value(rng: Random, request: Request, place: Place) -> tuple[JsonPath, Any]:
    """Pick one of a request's values at a place, with its path."""
    return rng.choice(list(values_at(request, place).items()) or [((), None)])


def swap_two(rng: Random, request: Request, place: Place) -> Request | None:
    """Swap two items of a list."""
    path, items = any_value(rng, request, place)
    if not items or len(items) < 2:
        return None
    i, j = rng.sample(range(len(items)), 2)
    swapped = list(items)
    swapped[i], swapped[j] = items[j], items[i]
    return changed(request, {path: swapped})


def repeat_one(rng: Random, request: Request, place: Place) -> Request | None:
    """Repeat an item at the end of its list, or else in place of its neighbour."""
    path, items = any_value(rng, request, place)
    if not items:
        return None
    i = rng.randrange(len(items))
    longer = changed(request, {path: items + [items[i]] * 3})
    if longer and answer_if_any(longer) is not None:
        return longer
    return changed(request, {path: [*items[:i], items[i - 1], *items[i + 1 :]]})


def drop_one(rng: Random, request: Request, place: Place) -> Request | None:
    """Remove an item from a list."""
    path, items = any_value(rng, request, place)
    if not items:
        return None
    i = rng.randrange(len(items))
    kept = items[:i] + items[i + 1 :]
    if kept and place.steps == ("fiction", "kinds"):
        kept = [kind | {"share": 1 / len(kept)} for kind in kept]
    return changed(request, {path: kept})


def move_across(rng: Random, request: Request, place: Place) -> Request | None:
    """Move an item from the start of one list to the end of the one before, in paired lists too."""
    if place.steps[-1] != "*" and place.steps[-2:] != ("*", "phrases"):
        return None
    values: dict[JsonPath, Any] = {}
    position = rng.random()
    for other in places_of(request.operation):
        pairs_up = len(place.steps) == 2 and other.steps[1:] == place.steps[1:] and other.is_list
        if other is place or pairs_up:
            found = list(values_at(request, other).items())
            if len(found) < 2:
                return None
            i = int(position * (len(found) - 1))
            (first_path, first), (second_path, second) = found[i : i + 2]
            values |= {first_path: first + second[:1], second_path: second[1:]}
    return changed(request, values)


def take_another(rng: Random, request: Request, place: Place) -> Request | None:
    """Replace a string by another of the same role."""
    path, _ = any_value(rng, request, place)
    others = [
        value
        for other in places_of(request.operation)
        if other.role == place.role
        for value in values_at(request, other).values()
    ]
    return changed(request, {path: rng.choice([*others, "other"])}) if path else None


def swap_values(rng: Random, request: Request, place: Place) -> Request | None:
    """Swap two values at a place."""
    (one_path, one), (other_path, other) = (any_value(rng, request, place) for _ in range(2))
    return changed(request, {one_path: other, other_path: one}) if one_path else None


def rename(rng: Random, request: Request, place: Place) -> Request | None:
    """Change a string's last letter, wherever the string occurs."""
    _, old = any_value(rng, request, place)
    return map_strings(request, lambda text, _: f"{old[:-1]}q" if text == old else text)


def respell_one(rng: Random, request: Request, place: Place) -> Request | None:
    """Change the case or the spacing of one string."""
    path, text = any_value(rng, request, place)
    if not path:
        return None
    spelling = rng.choice([text.upper(), text.upper(), f"{text} ", text.replace(" ", "", 1)])
    return changed(request, {path: spelling})


def change_a_word(rng: Random, request: Request, place: Place) -> Request | None:
    """Change a text's middle word to another of the same length."""
    path, text = any_value(rng, request, place)
    words = text.split(" ")
    words[len(words) // 2] = "q" * len(words[len(words) // 2])
    return changed(request, {path: " ".join(words)})


def reorder_words(rng: Random, request: Request, place: Place) -> Request | None:
    """Reverse the words of a text."""
    path, text = any_value(rng, request, place)
    return changed(request, {path: " ".join(reversed(text.split(" ")))})


def change_number(rng: Random, request: Request, place: Place) -> Request | None:
    """Change a number: a rate to near its other extreme, and any other by 1.

    The `share` of a fiction's kind is traded with another kind's, so that they still add up to 1.
    """
    if place.steps[-1] == "share":
        return swap_values(rng, request, place)
    path, number = any_value(rng, request, place)
    if place.role == "share":
        return changed(request, {path: 0.05 if number > 0.5 else 1})
    return changed(request, {path: number + rng.choice((-1, 1))})
