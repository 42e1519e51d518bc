"""Shrinking a failing request, by cutting items, words, counts and characters out of it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nlspec.contract.json_values import JsonPath, value_at
from nlspec.contract.operations import Request
from nlspec.inputs.answers import work_of
from nlspec.inputs.places import COUNTS, UNPAIRED, Place, changed, map_strings, places_of, values_at
from nlspec.tool.core.notation import Pets

LARGE = 400  # bytes of a request, besides its fiction, that nobody takes in at a glance
BUDGET = 4_000_000  # of work, in bytes. Time is not used, so a busy machine gives the same result.
LEAST_WORK = 1000  # that one attempt counts as
MOST_MISSES = 12  # cuts of one width that may fail in a row, before narrower ones are tried
MOST_VALUES = 12  # at one place, such as the rows of `gold`, that are shrunk
LONG_WORD = 20  # characters

# Returns the request without the units from a start to a stop, if it can be made.
Cut = Callable[[Request, int, int], Request | None]


def is_large(request: Request) -> bool:
    own = [value for name, value in request.arguments.items() if name != "fiction"]
    return len(repr(own)) > LARGE


def shrink(request: Request, still_fails: Callable[[Request], bool], is_slow: bool) -> None:
    """Offer `still_fails` smaller and smaller requests, until none fails or the budget is spent."""
    budget = (BUDGET + 8 * work_of(request)) // (20 if is_slow else 1)

    def cut_down(size: int, cut: Cut) -> None:
        """Try to cut out halves, then quarters, and so on, from the end backwards."""
        nonlocal request, budget
        width = size
        while width and budget > 0:
            width, stop, misses = (width + 1) // 2, size, 0
            while stop > 0 and budget > 0:
                stop = stop if misses < MOST_MISSES else min(stop, width)  # skip to the start
                start = max(stop - width, 0)
                smaller = cut(request, start, stop)
                budget -= max(work_of(smaller or request), LEAST_WORK)
                misses += 1
                if smaller and smaller != request and still_fails(smaller):
                    request, size, misses = smaller, size - (stop - start), 0
                stop = start
            width = 0 if width == 1 else min(width, size)

    # The fiction comes last, since a phrase cannot go while a note uses it. Readers know `pets`.
    places = sorted(places_of(request.operation), key=lambda place: place.steps[0] == "fiction")
    is_pets = isinstance(request.arguments.get("fiction"), Pets)
    before = None
    while request is not before:
        before = request
        for place in places:
            is_kept = is_pets and place.steps[0] == "fiction"
            for path in [] if is_kept else list(values_at(request, place))[:MOST_VALUES]:
                value = value_at(request.arguments, path)
                cut_down(size_of(place, value), partial(without, place, path))
        longest = max(map(len, request.params.decode().replace('"', " ").split()))
        cut_down(longest if longest > LONG_WORD and not is_pets else 0, without_characters)


def size_of(place: Place, value: Any) -> int:
    if place.is_list or place.role == "text":
        return len(value if place.is_list else value.split(" "))
    return int(value) if place.steps[-1] in COUNTS else 0


def without(
    place: Place, path: JsonPath, request: Request, start: int, stop: int
) -> Request | None:
    """Lower a count, or cut words from a text, or items from a list and those paired with it."""
    value = value_at(request.arguments, path)
    if place.role == "text":
        words = value.split(" ")
        return changed(request, {path: " ".join(words[:start] + words[stop:])})
    if not place.is_list:
        return changed(request, {path: value - (stop - start)})
    paths = [path]
    if place.steps[0] not in (*UNPAIRED, "fiction", "note"):
        paths = [
            (other.steps[0], *path[1:])
            for other in places_of(request.operation)
            if other.is_list
            and other.steps[1:] == place.steps[1:]
            and other.steps[0] not in UNPAIRED
        ]
    lists = {each: value_at(request.arguments, each) for each in paths}
    values = {each: items[:start] + items[stop:] for each, items in lists.items()}
    if place.steps == ("fiction", "kinds"):  # the shares must still add up to 1
        total = sum(kind["share"] for kind in values[path]) or 1
        values[path] = [kind | {"share": kind["share"] / total} for kind in values[path]]
    return changed(request, values)


def without_characters(request: Request, start: int, stop: int) -> Request | None:
    """Cut the same characters out of every long word, so that words that were alike stay so."""

    def cut(text: str, place: Place) -> str:
        words = text.split(" ")
        return " ".join(x[:start] + x[stop:] if len(x) > LONG_WORD else x for x in words)

    return map_strings(request, cut)
