"""Turning the shorthand of a worked case, which notation.md explains, into calls."""

import re
from functools import cache
from itertools import chain
from typing import Any

import orjson
import yaml

from nlspec.contract.json_values import parse_path, value_at
from nlspec.contract.limits import kinds_of_phrases, whole_note
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import ListOf, Record, Shape

from .checks import REJECTION, Call
from .folders import NOTATION
from .markdown import fences

SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # the compiled one is faster


class Loader(SafeLoader):  # type: ignore[misc]
    """YAML, with fractions and a few tags."""


def runs(loader: Loader, node: yaml.Node) -> list[Any]:
    """Expand `!runs [item, times, ...]` into a list."""
    written = loader.construct_sequence(node, deep=True)
    items = []
    for item, times in zip(written[::2], written[1::2], strict=True):
        items += [item] * times
    return items


def count(loader: Loader, node: yaml.Node) -> str:
    """Expand `!count [first, last]` into a text of numbers."""
    first, last = loader.construct_sequence(node)
    return " ".join(map(str, range(first, last + 1)))


def fraction(loader: Loader, node: yaml.Node) -> float:
    """Read a YAML value such as 2/3 as a number."""
    above, below = node.value.split("/")
    return int(above) / int(below)


Loader.add_implicit_resolver("!fraction", re.compile(r"^\d+/\d+$"), list("0123456789"))
Loader.add_constructor("!fraction", fraction)
Loader.add_constructor("!runs", runs)
Loader.add_constructor("!words", lambda loader, node: " ".join(runs(loader, node)))
Loader.add_constructor("!cycle", lambda loader, node: [*chain(*runs(loader, node))])
Loader.add_constructor("!count", count)
Loader.add_constructor("!refusal", lambda loader, node: REJECTION)


@cache
def pets() -> dict[str, Any]:
    """Return the small fiction that the worked cases use, which is defined in notation.md."""
    [fence] = [each for each in fences(NOTATION.read_text("utf-8")) if each.info == "fiction"]
    return dict(yaml.load(fence.text, Loader))


class Pets(dict[str, Any]):
    """The pets fiction with some changes, which a report shows in place of the whole."""

    def __init__(self, changes: dict[str, Any]) -> None:
        super().__init__(orjson.loads(orjson.dumps(pets())))  # a fast deep copy
        self.changes = changes
        for key, value in changes.items():
            path = parse_path(key)
            value_at(self, path)  # this raises an error if the key is misspelt
            value_at(self, path[:-1])[path[-1]] = value


def expanded(shape: Shape, value: Any, fiction: Pets) -> Any:
    """Return an argument with each `{kind: phrases}` in it expanded into a whole note."""
    match shape:
        case ListOf(Record("Note") as item):
            return [expanded(item, each, fiction) for each in value]
        case Record("Note"):
            [(kind, phrases)] = value.items()
            kind_of = kinds_of_phrases(fiction)
            if kind_of.get(phrases[0]) != kind:
                raise ValueError(f"a note of kind {kind} must start with one of its phrases")
            return whole_note(kind_of, phrases)
    return value


def call(document: dict[str, Any]) -> Call:
    """Turn one YAML document of a case into a request with its expected answer."""
    expected = document.pop("gives")
    [(operation, written)] = document.items()
    parameters = OPERATIONS[operation].parameters
    if "fiction" in parameters:
        written["fiction"] = Pets(written.get("fiction", {}))
    if set(written) != set(parameters):
        raise ValueError(f"{operation} takes {', '.join(parameters)}")
    arguments = {
        name: expanded(shape, written[name], written.get("fiction"))
        for name, shape in parameters.items()
    }
    return Call(Request(operation, arguments), expected, is_whole=False)


def calls(source: str) -> tuple[Call, ...]:
    """Turn a case's source into its calls, which must all be to one operation."""
    found = tuple(call(document) for document in yaml.load_all(source, Loader))
    if len({each.request.operation for each in found}) != 1:
        raise ValueError("a case must call exactly one operation")
    return found
