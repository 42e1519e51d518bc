"""`nlspec explain`, and reading a call as a user types it."""

import json
import re
from argparse import Namespace
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import nlref
from nlspec.contract.limits import LARGEST_COUNT, MOST_TOKENS, kinds_of_phrases, whole_note
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.contract.shapes import ListOf, Record, Scalar, Shape, describe
from nlspec.tool.core.checks import Check, calls_of
from nlspec.tool.core.display import WIDTH, abridge, folded, shorten, show
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.fictions import published, read_fiction
from nlspec.tool.core.notation import Pets
from nlspec.tool.core.pages import cases
from nlspec.tool.explain import calculation_lines
from nlspec.tool.explain.calls import call_text

# In a list as it is typed: a key of a note, a string in either quotes, or a bare one.
PIECE = re.compile(
    r"""["']?(?P<key>kind|phrases|text|summary)["']?\s*:(?=[^{]*})"""
    r"""|(?P<double>"(?:\\.|[^"\\])*")|'(?P<single>[^']*)'(?=\s*[,\]}])"""
    r"""|(?P<bare>[^\s,\[\]{}][^,\[\]{}]*)"""
)
MOST_IN_N_GRAMS = MOST_TOKENS**2  # a text's tokens times n, to which the memory is in proportion


def explain(options: Namespace) -> None:
    """Run `nlspec explain`."""
    if options.name in OPERATIONS:
        request = typed_request(options.name, options.arguments, options.encoding)
        require_within_reach(request)
        try:
            request.reference_answer()
        except ValueError as error:
            raise UserError(f"this call has no answer: {error}.") from None
        print(explanation(request))
        return
    check = named_check(options.name)
    if options.arguments:
        raise UserError(f"a check has its own arguments. For yours, name {check.operation}.")
    if not check.calls:
        print(f"{check.id} makes many calls. This is its first.\n")
    requests = [call.request for call in check.calls or calls_of(check)[:1]]
    print("\n\n".join(map(explanation, requests)))


def require_within_reach(request: Request) -> None:
    """Refuse a call that is so far beyond the contract's limits that it would fill the memory."""
    arguments = request.arguments
    if arguments.get("count", 0) > LARGEST_COUNT:
        raise UserError(f"count is at most {LARGEST_COUNT:,}, as in the contract.")
    if request.operation != "overlap":
        return
    n = arguments["n"]
    for text in (arguments["candidate"], arguments["reference"]):
        tokens = len(nlref.tokenize(text))
        if n <= tokens and tokens * n > MOST_IN_N_GRAMS:
            raise UserError(
                f"the {n}-grams of {tokens:,} tokens need too much memory. Give a smaller n, "
                f"or texts of at most {MOST_TOKENS:,} tokens, as in the contract."
            )


def explanation(request: Request) -> str:
    """Write a call, its calculation, and on the last line its answer."""
    try:
        answer = show(abridge(request.reference_answer()))
    except ValueError as error:
        return "\n".join([call_text(request), *folded(f"rejected: {error}")])
    steps = [f"  {line}" for line in calculation_lines(request, (), WIDTH - 2)]
    steps = [piece for line in steps for piece in folded(line)]
    return "\n".join([call_text(request), *steps, *folded(f"answer: {shorten(answer, 600)}")])


def named_check(name: str) -> Check:
    """Return the check with an id, or a rule's first case."""
    checks = cases()
    if not any(name.lower() in (each.id.lower(), each.rule.lower()) for each in checks):
        from nlspec.tool.check.suite import all_checks  # it is slow to import

        checks = all_checks()
    for check in checks:
        if name.lower() in (check.id.lower(), check.rule.lower()):
            return check
    names = [*OPERATIONS, *(each for check in checks for each in (check.id, check.rule))]
    raise UserError(
        f"{name!r} is no operation, rule or check.{suggestion(name, names)} "
        "`nlspec show` lists them."
    )


def typed_request(operation: str, words: list[str], encoding: str | None) -> Request:
    """Read the arguments. The fiction, `train` and `held_out` are the lessons' unless given."""
    parameters = OPERATIONS[operation].parameters
    typed: dict[str, str] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals or name not in parameters or name in typed:
            raise UserError(
                f"{word[:60]!r} is no new argument of {OPERATIONS[operation].signature}."
                f"{suggestion(name, parameters.keys() - typed.keys())} Give each once, as "
                "NAME=VALUE, with quotes around a value that has spaces."
            )
        typed[name] = text
    if missing := [x for x in parameters if x not in (*typed, "fiction", "train", "held_out")]:
        wanted = ", and ".join(f"{x}={describe(parameters[x], ['Note'])}" for x in missing)
        raise UserError(f"{operation} also needs {wanted}.")

    fiction = fiction_named(typed.get("fiction"), encoding) if "fiction" in parameters else {}
    arguments: dict[str, Any] = {}
    for name, shape in parameters.items():
        if name == "fiction":
            arguments[name] = fiction
        elif name in typed:
            arguments[name] = argument(name, typed[name], shape, fiction)
        else:
            arguments[name] = dict(nlref.corpus(fiction))[name]
    return Request(operation, arguments)


def fiction_named(name: str | None, encoding: str | None) -> dict[str, Any]:
    """Return the published fiction, that of the worked cases, or the one in a file."""
    if name == "pets":
        return Pets({})
    is_published = name in (None, "published")
    return asdict(published() if is_published else read_fiction(Path(str(name)), encoding=encoding))


def argument(name: str, text: str, shape: Shape, fiction: dict[str, Any]) -> Any:
    """Read one value: a text as it stands, and a list as JSON, whose quotes may be left out."""
    try:
        written = text if isinstance(shape, Scalar) else json.loads(PIECE.sub(as_json_string, text))
        return with_shape(written, shape, fiction)
    except (ValueError, ArithmeticError, RecursionError):
        wanted = describe(shape, ["Note"])
        notes = " A note is the list of its phrases." if "Note" in wanted else ""
        raise UserError(f"{name} must be {wanted}, and not {text[:60]!r}.{notes}") from None


def as_json_string(piece: re.Match[str]) -> str:
    """Put a piece of a typed list into JSON's quotes."""
    if piece["key"]:
        return f'"{piece["key"]}":'
    return piece["double"] or json.dumps((piece["bare"] or "").rstrip() or piece["single"])


def with_shape(value: Any, shape: Shape, fiction: dict[str, Any]) -> Any:
    """Turn lists of strings into a shape. Raise ValueError if they do not fit it."""
    match shape, value:
        case Scalar(), str() if shape.type is str:
            return value
        case Scalar(), str() if shape.type is float:
            return float(Fraction(value)) if "/" in value else float(value)
        case Scalar(), str():
            return int(value)
        case ListOf(item), list():
            return [with_shape(each, item, fiction) for each in value]
        case Record("Note", fields), dict() | list():
            phrases = value.get("phrases") if isinstance(value, dict) else value
            return note_of(with_shape(phrases, fields["phrases"], fiction), fiction)
    raise ValueError


def note_of(phrases: list[str], fiction: dict[str, Any]) -> Any:
    """Make the note with some phrases, whose first decides its kind."""
    kind_of = kinds_of_phrases(fiction)
    if (
        not phrases
        or phrases[0] not in kind_of
        or not all(map(str.split, phrases))
        or "," in "".join(phrases)
    ):
        raise UserError(
            f"{phrases[:6]} is no note. A note opens with an event phrase of the fiction, such as "
            f"{next(iter(kind_of))!r}, and each phrase has a word and no comma."
        )
    return whole_note(kind_of, phrases)
