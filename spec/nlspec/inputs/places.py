"""The places at which values enter an operation, and requests with one of them changed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from nlref.values import Note
from nlspec.contract.json_values import JsonPath, with_value
from nlspec.contract.limits import is_phrase, kinds_of_phrases, whole_note
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import ListOf, Record, Scalar, Shape

EACH = "*"  # a step that stands for every item of a list
UNPAIRED = ("train", "held_out")  # any other lists of one operation have an entry for each note
COUNTS = ("n", "count", "train_size", "held_out_size")


@dataclass(frozen=True, eq=False)
class Place:
    """Where values enter an operation. The labels of gold are at `gold`, each row, each label."""

    steps: tuple[str, ...]
    shape: Shape

    def __str__(self) -> str:
        return ".".join(self.steps).replace(f".{EACH}", "[]")

    @property
    def is_list(self) -> bool:
        return isinstance(self.shape, ListOf)

    @property
    def is_string(self) -> bool:
        return isinstance(self.shape, Scalar) and self.shape.type is str

    @property
    def role(self) -> str:
        """What a string or number here stands for, such as a label or a phrase."""
        return self.shape.role if isinstance(self.shape, Scalar) else ""


@cache
def places_of(operation: str) -> list[Place]:
    """List an operation's places: the lists, strings and numbers in its arguments, outer first.

    The name of a procedure or a system is not a place. In a note only the phrases are places,
    since its other fields are derived from them.
    """

    def inside(shape: Shape, steps: tuple[str, ...]) -> Iterator[Place]:
        match shape:
            case Record("Note", fields):
                yield from inside(fields["phrases"], (*steps, "phrases"))
            case Record(_, fields):
                for key, field in fields.items():
                    yield from inside(field, (*steps, key))
            case ListOf(item):
                yield Place(steps, shape)
                yield from inside(item, (*steps, EACH))
            case Scalar() if not shape.choices:
                yield Place(steps, shape)

    return list(inside(Record("", OPERATIONS[operation].parameters), ()))


def values_at(request: Request, place: Place) -> dict[JsonPath, Any]:
    """Return all of a request's values at a place, by their paths."""
    found: dict[JsonPath, Any] = {(): request.arguments}
    for step in place.steps:
        if step == EACH:
            found = {(*path, i): item for path in found for i, item in enumerate(found[path])}
        else:
            found = {(*path, step): found[path][step] for path in found}
    return found


def changed(request: Request, values: dict[JsonPath, Any]) -> Request | None:
    """Return the request with other values at some paths, or None if its notes are then invalid."""
    arguments = request.arguments
    for path, value in values.items():
        arguments = with_value(arguments, path, value)
    return consistent(Request(request.operation, arguments))


def map_strings(request: Request, spelling: Callable[[str, Place], str]) -> Request | None:
    """Return the request with the string at each place passed through a function.

    Its notes are then rebuilt. Return None if they cannot be.
    """

    def respell(value: Any, place: Place, steps: tuple[str, ...]) -> Any:
        if not steps:
            return spelling(value, place)
        if steps[0] == EACH:
            return [respell(item, place, steps[1:]) for item in value]
        return {**value, steps[0]: respell(value[steps[0]], place, steps[1:])}

    arguments = request.arguments
    for place in places_of(request.operation):
        if place.is_string:
            arguments = respell(arguments, place, place.steps)
    return consistent(Request(request.operation, arguments))


def consistent(request: Request) -> Request | None:
    """Rebuild each note from its phrases. Return None if that cannot be done."""
    if "fiction" not in request.arguments:
        return request
    kind_of = kinds_of_phrases(request.arguments["fiction"])

    def note(old: Note) -> Note:
        return whole_note(kind_of, blind(old["phrases"]))

    def blind(phrases: list[str]) -> list[str]:
        if not all(is_phrase(phrase) for phrase in set(phrases)):
            raise LookupError
        return phrases

    arguments = dict(request.arguments)
    try:
        for name, shape in OPERATIONS[request.operation].parameters.items():
            match shape:
                case Record("Note"):
                    arguments[name] = note(arguments[name])
                case ListOf(Record("Note")):
                    arguments[name] = [note(each) for each in arguments[name]]
                case ListOf(ListOf(Scalar(role="phrase"))):
                    arguments[name] = [blind(each) for each in arguments[name]]
    except LookupError:  # a note has no phrase, or does not open with an event phrase
        return None
    return Request(request.operation, arguments)
