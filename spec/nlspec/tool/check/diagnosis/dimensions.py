"""The dimensions in which a request can be made smaller: items, words, numbers and characters."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from nlspec.contract.json_values import JsonPath
from nlspec.contract.operations import Request
from nlspec.inputs.places import COUNTS, UNPAIRED, Place, changed, map_strings, places_of, values_at
from nlspec.tool.core.notation import Pets

MOST_OF_A_PLACE = 12  # of the rows of `gold`, say, only the first so many are made smaller
WORD = re.compile(r"[^\s,]\S*(?<!,)")  # without the commas at its ends


@dataclass(frozen=True)
class Dimension:
    """One size of a request, and a function that makes the request smaller in it.

    If `stop` comes before `start`, the units between them are repeated instead.
    """

    unit: Literal["items", "words", "count", "different", "characters"]
    of: str  # the place that it measures, or for `different` what it counts
    size: int
    without: Callable[[int, int], Request | None]  # less the units from start to stop
    values: tuple[str, ...] = ()  # the different ones

    @property
    def key(self) -> tuple[str, str]:
        """What it has in common with the same dimension of another request."""
        return self.unit, self.of

    def in_words(self, size: int) -> str:
        """Write a size, as in "16 different labels"."""
        if self.unit == "count":
            return f"{self.of} = {size}"
        return f"{size} {self.unit} {'' if self.unit == 'different' else 'in '}{self.of}"


def dimensions_of(request: Request) -> Iterator[Dimension]:
    """Yield the dimensions to shrink.

    The fiction comes last: a phrase cannot be removed while a note uses it.
    """
    places = sorted(places_in(request), key=lambda place: place.steps[0] == "fiction")
    for place in places:
        for path, value in list(values_at(request, place).items())[:MOST_OF_A_PLACE]:
            if place.is_list:
                without = partial(without_items, request, place, path, value)
                yield Dimension("items", str(place), len(value), without)
            elif place.role == "text":
                words = value.split(" ")
                without = partial(without_words, request, path, words)
                yield Dimension("words", str(place), len(words), without)
            elif place.steps[-1] in COUNTS:
                yield Dimension("count", str(place), value, partial(lowered, request, path, value))
    for role in ("label", "word", "text"):
        values = spellings_of(request, role)
        noun = "labels" if role == "label" else "words"
        yield Dimension(
            "different", noun, len(values), partial(merged, request, values), (*values,)
        )
    spellings = spellings_of(request)
    longest = max(map(len, spellings), default=0)
    if longest > 8:
        long = [text for text in spellings if len(text) > longest // 2]
        yield Dimension("characters", "a string", longest, partial(shortened, request, long))


def places_in(request: Request) -> list[Place]:
    """List the places that may be changed.

    The pets fiction is left alone, since the reader knows it.
    """
    known = isinstance(request.arguments.get("fiction"), Pets)
    return [p for p in places_of(request.operation) if not (known and p.steps[0] == "fiction")]


def without_items(
    request: Request, place: Place, path: JsonPath, items: list[Any], start: int, stop: int
) -> Request | None:
    """Remove some items from a list, and from each list that pairs up with it."""
    values = {path: items[:start] + items[stop:]}
    if place.steps[0] not in (*UNPAIRED, "fiction", "note"):
        for other in places_of(request.operation):
            if (
                other.is_list
                and other.steps[1:] == place.steps[1:]
                and other.steps[0] not in UNPAIRED
            ):
                other_path = (other.steps[0], *path[1:])
                other_items = values_at(request, other)[other_path]
                values[other_path] = other_items[:start] + other_items[stop:]
    if place.steps == ("fiction", "kinds"):
        kinds = values[path]
        values[path] = [kind | {"share": 1 / len(kinds)} for kind in kinds]
    return changed(request, values)


def without_words(
    request: Request, path: JsonPath, words: list[str], start: int, stop: int
) -> Request | None:
    """Remove some words from a text."""
    return changed(request, {path: " ".join(words[:start] + words[stop:])})


def lowered(request: Request, path: JsonPath, number: int, start: int, stop: int) -> Request | None:
    """Lower a count."""
    return changed(request, {path: number - (stop - start)})


def merged(request: Request, values: list[str], start: int, stop: int) -> Request | None:
    """Replace some values by one of the others, so that there are fewer kinds but no list is
    shorter.
    """
    others = values[:start] + values[stop:]
    return (
        renamed(request, dict.fromkeys(values[start:stop], others[0])) if len(others) > 2 else None
    )


def shortened(request: Request, long: list[str], start: int, stop: int) -> Request | None:
    """Cut the same characters out of every long string, so that near-equal strings stay so."""
    return renamed(request, {text: text[:start] + text[stop:] for text in long})


def spellings_of(request: Request, role: str | None = None) -> list[str]:
    """List the different strings of a request, with each text taken apart into its words."""
    found = []
    for place in places_in(request):
        if place.is_string and role in (None, place.role):
            for value in values_at(request, place).values():
                found += WORD.findall(value) if place.role == "text" else [value]
    return list(dict.fromkeys(found))


def renamed(request: Request, names: dict[str, str]) -> Request | None:
    """Rename strings throughout a request.

    In a text, only whole words and whole phrases are renamed.
    """
    phrases = [phrase for phrase in spellings_of(request, "phrase") if phrase in names]

    def spelling(text: str, place: Place) -> str:
        if place.role != "text":
            return names.get(text, text)
        for phrase in phrases:
            text = text.replace(phrase, names[phrase])
        return WORD.sub(lambda word: names.get(word[0], word[0]), text)

    result = map_strings(request, spelling)
    if result and isinstance(request.arguments.get("fiction"), Pets):
        unchanged = result.arguments["fiction"] == request.arguments["fiction"]
        return changed(result, {("fiction",): request.arguments["fiction"]}) if unchanged else None
    return result


def plain_name(text: str, stem: str) -> str:
    """Make a plain name with as many words as the text has."""
    return " ".join(f"{stem}{'abcdefgh'[i % 8]}" for i in range(max(len(text.split()), 1)))


def is_plain(text: str) -> bool:
    return re.fullmatch(r"[a-z]{1,12}( [a-z]{1,12}){0,3}|[a-z]+ ?\d+!?", text) is not None
