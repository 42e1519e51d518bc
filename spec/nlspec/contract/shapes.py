"""The shapes of arguments and answers, read from the reference's type annotations."""

from collections.abc import Collection
from dataclasses import dataclass, is_dataclass
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints, is_typeddict

from .compare import NOTHING, TOLERANCE, Difference
from .json_values import Described, JsonPath, is_number

TYPE_NAMES = {str: "string", float: "number", int: "integer", bool: "boolean"}


@dataclass(frozen=True)
class Scalar:
    """A string, a number or a boolean."""

    type: type
    role: str = ""  # what it represents, such as "label"
    choices: tuple[str, ...] = ()  # if it names a procedure or a system, all the names


@dataclass(frozen=True)
class ListOf:
    item: "Shape"


@dataclass(frozen=True)
class FixedList:
    items: tuple["Shape", ...]


@dataclass(frozen=True)
class Record:
    name: str
    fields: dict[str, "Shape"]


Shape = Scalar | ListOf | FixedList | Record


def shapes_in(annotated: Any) -> dict[str, Shape]:
    """Return the shape of each annotated name of a function or a class."""
    hints = get_type_hints(annotated, include_extras=True)
    return {name: shape_of(hint) for name, hint in hints.items()}


def shape_of(hint: Any) -> Shape:
    """Turn a type annotation into a shape."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:  # a dataclass, or the same as JSON
        return shape_of(arguments[0])
    if origin is Annotated:
        return annotated_shape(*arguments)
    if origin is list:
        return ListOf(shape_of(arguments[0]))
    if origin is tuple:
        return FixedList(tuple(shape_of(item) for item in arguments))
    if is_typeddict(hint) or is_dataclass(hint):
        return Record(hint.__name__, shapes_in(hint))
    if hint in TYPE_NAMES:
        return Scalar(hint)
    raise TypeError(f"{hint} is not a JSON type: annotate with the types in nlref/values.py")


def annotated_shape(base: type, annotation: Any) -> Shape:
    """Turn `Annotated[base, annotation]` into a shape. The annotation is a role, or a type."""
    if isinstance(annotation, str):
        return Scalar(base, role=annotation)
    return shape_of(annotation)


def describe(shape: Shape, by_name: Collection[str] = ()) -> str:
    """Write a shape as the contract does. Records are written out, except those in `by_name`."""

    def inner(member: Shape) -> str:
        if isinstance(member, Record) and member.name in by_name:
            return member.name
        return describe(member, by_name)

    match shape:
        case Record(_, fields):
            pairs = [f'"{key}": {inner(field)}' for key, field in fields.items()]
            return "{" + ", ".join(pairs) + "}"
        case FixedList(items):
            return "[" + ", ".join(inner(item) for item in items) + "]"
        case ListOf(item):
            return f"[{inner(item)}, ...]"
        case Scalar():
            return TYPE_NAMES[shape.type]


def outline_of(shape: Shape) -> Any:
    """Reduce a shape to its objects and lists, as JSON. A fixed list holds only scalars."""
    if isinstance(shape, Record):
        return {key: outline_of(field) for key, field in shape.fields.items()}
    if isinstance(shape, ListOf):
        return [outline_of(shape.item)]
    return [None] if isinstance(shape, FixedList) else None


def has_shape(shape: Shape, value: Any) -> bool:
    """Tell whether a value has the shape. Extra keys are ignored, and 1.0 is an integer."""
    if isinstance(shape, Scalar):
        if shape.type is int:
            return is_number(value) and abs(value - round(value)) <= TOLERANCE
        return is_number(value) if shape.type is float else type(value) is shape.type
    if isinstance(shape, Record):
        return isinstance(value, dict) and all(
            has_shape(field, value.get(key)) for key, field in shape.fields.items()
        )
    if not isinstance(value, list):
        return False
    if isinstance(shape, FixedList):
        return len(value) == len(shape.items) and all(map(has_shape, shape.items, value))
    if isinstance(shape.item, Scalar) and set(map(type, value)) == {shape.item.type} != {float}:
        return shape.item.type is not int or is_number(max(map(abs, value)))  # a shortcut
    return all(has_shape(shape.item, item) for item in value)


def as_declared(shape: Shape, value: Any) -> Any:
    """Return a value that has the shape without its extra keys, and with 1 for an integer's 1.0."""
    match shape:
        case Record(_, fields):
            return {key: as_declared(fields[key], value[key]) for key in fields}
        case ListOf(item):
            return [as_declared(item, each) for each in value]
        case Scalar() if shape.type is int:
            return round(value)
    return value


def members(shape: Shape, value: Any) -> list[tuple[str | int, Shape, Any]]:
    """List the children of a value, as (step, shape, value), if it is the right container."""
    match shape:
        case Record(_, fields) if isinstance(value, dict):
            return [(key, fields[key], value.get(key, NOTHING)) for key in fields]
        case ListOf(member) if isinstance(value, list):
            return [(i, member, item) for i, item in enumerate(value)]
        case FixedList(items) if isinstance(value, list) and len(value) == len(items):
            return [(i, items[i], item) for i, item in enumerate(value)]
    return []


def shape_difference(shape: Shape, value: Any, path: JsonPath = ()) -> Difference | None:
    """Return where a value first lacks the shape, or None if it has it."""
    if has_shape(shape, value):
        return None
    for step, member, item in members(shape, value):
        if not has_shape(member, item):
            return shape_difference(member, item, (*path, step))
    return Difference(path, Described(describe(shape)), value)
