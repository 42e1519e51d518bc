"""The shapes of the operations as JSON Schema, for implementations in typed languages."""

from collections.abc import Iterable
from typing import Any

from .operations import Operation
from .shapes import TYPE_NAMES, FixedList, ListOf, Record, Scalar, Shape

Schema = dict[str, Any]


def document(operations: Iterable[Operation]) -> Schema:
    """Return one document with a self-contained schema for each of some operations."""
    properties = {}
    for operation in operations:
        sides = {
            "params": Record(f"{operation.name} params", operation.parameters),
            "result": operation.answer,
        }
        properties[operation.name] = schema(Record(operation.name, sides))
        properties[operation.name]["description"] = operation.purpose
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The operations of nlspec",
        "type": "object",
        "properties": properties,
    }


def schema(shape: Shape) -> Schema:
    """Turn a shape into JSON Schema."""
    match shape:
        case Record(name, fields):
            properties = {key: schema(field) for key, field in fields.items()}
            return {
                "title": name,
                "type": "object",
                "properties": properties,
                "required": [*fields],
            }
        case ListOf(item):
            return {"type": "array", "items": schema(item)}
        case FixedList(items):
            sizes = {"minItems": len(items), "maxItems": len(items)}
            return {"type": "array", "prefixItems": [schema(item) for item in items], **sizes}
        case Scalar():
            found: Schema = {"type": TYPE_NAMES[shape.type]}
            if shape.role:
                found["description"] = shape.role
            if shape.choices:
                found["enum"] = list(shape.choices)
            return found
