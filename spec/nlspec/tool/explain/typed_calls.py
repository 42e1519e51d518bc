"""Reading a call that a user typed as NAME=VALUE arguments."""

import json
import re
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import nlref
from nlspec.contract.limits import (
    LARGEST_COUNT,
    MOST_TOKENS,
    is_phrase,
    kinds_of_phrases,
    whole_note,
)
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import ListOf, Record, Scalar, Shape, describe
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.fictions import published, read_fiction
from nlspec.tool.core.notation import Pets

# Within a typed list: a key of a note, a string in double or single quotes, or a bare string.
PIECE = re.compile(
    r"""["']?(?P<key>kind|phrases|text|summary)["']?\s*:(?=[^{]*})"""
    r"""|(?P<double>"(?:\\.|[^"\\])*")|'(?P<single>[^']*)'(?=\s*[,\]}])"""
    r"""|(?P<bare>[^\s,\[\]{}][^,\[\]{}]*)"""
)


def typed_request(operation: str, words: list[str], encoding: str | None) -> Request:
    """Read a call. By default the fiction is the published one, and its corpus gives the notes."""
    parameters, signature = OPERATIONS[operation].parameters, OPERATIONS[operation].signature
    typed: dict[str, str] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals or name not in parameters or name in typed:
            hint = suggestion(name, parameters.keys() - typed.keys())
            raise UserError(
                f"{word[:60]!r} does not fit {signature}.{hint} Give each argument once, as "
                "NAME=VALUE, with quotes around a value that has spaces."
            )
        typed[name] = text

    fiction = fiction_named(typed.get("fiction"), encoding) if "fiction" in parameters else {}
    arguments: dict[str, Any] = {}
    for name, shape in parameters.items():
        if name == "fiction":
            arguments[name] = fiction
        elif name in typed:
            arguments[name] = read_value(name, typed[name], shape, fiction)
        elif name in ("train", "held_out"):
            arguments[name] = dict(nlref.corpus(fiction))[name]
        else:
            raise UserError(f"{signature} also needs {name}={describe(shape, ['Note'])}.")
    require_enough_memory(arguments)
    return Request(operation, arguments)


def fiction_named(name: str | None, encoding: str | None) -> dict[str, Any]:
    if name == "pets":
        return Pets({})
    if name is None or name == "published":
        return asdict(published())
    return asdict(read_fiction(Path(name), encoding=encoding))


def read_value(name: str, text: str, shape: Shape, fiction: dict[str, Any]) -> Any:
    """Read a text as it is, and a list as JSON whose quotes may be left out."""
    try:
        written = text if isinstance(shape, Scalar) else json.loads(PIECE.sub(with_quotes, text))
        return with_shape(written, shape, fiction)
    except (ValueError, ArithmeticError, RecursionError):
        problem = f"{name} must have the type {describe(shape, ['Note'])}, but it is {text[:60]!r}."
        hint = " Give a note as the list of its phrases." if "Note" in repr(shape) else ""
        raise UserError(problem + hint) from None


def with_quotes(piece: re.Match[str]) -> str:
    if piece["key"]:
        return f'"{piece["key"]}":'
    return piece["double"] or json.dumps((piece["bare"] or "").rstrip() or piece["single"])


def with_shape(value: Any, shape: Shape, fiction: dict[str, Any]) -> Any:
    """Convert nested lists of strings to a shape. Raise ValueError if they do not fit it."""
    match shape, value:
        case Scalar(), str() if shape.type is float and "/" in value:
            return float(Fraction(value))
        case Scalar(), str():
            return shape.type(value)
        case ListOf(item), list():
            return [with_shape(each, item, fiction) for each in value]
        case Record("Note"), {"phrases": phrases}:
            return with_shape(phrases, shape, fiction)
        case Record("Note", fields), [_, *_]:
            phrases = with_shape(value, fields["phrases"], fiction)
            kind_of = kinds_of_phrases(fiction)
            if phrases[0] in kind_of and all(map(is_phrase, phrases)):
                return whole_note(kind_of, phrases)
            raise UserError(
                f"{phrases[:6]} is not a note. A note starts with an event phrase of the fiction, "
                f"such as {next(iter(kind_of))!r}, and each phrase has a word and no comma."
            )
    raise ValueError


def require_enough_memory(arguments: dict[str, Any]) -> None:
    """Reject a call that is so far beyond the contract's limits that it would fill the memory."""
    if arguments.get("count", 0) > LARGEST_COUNT:
        raise UserError(f"count can be at most {LARGEST_COUNT:,}, which is the contract's limit.")
    for name in arguments.keys() & {"candidate", "reference"}:
        n, tokens = arguments.get("n", 1), len(nlref.tokenize(arguments[name]))
        if n <= tokens and tokens * n > MOST_TOKENS**2:
            raise UserError(
                f"the {n}-grams of {tokens:,} tokens need too much memory. Give a smaller n, "
                f"or texts within the contract's limit of {MOST_TOKENS:,} tokens."
            )
