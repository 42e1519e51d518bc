"""Answering the harness's requests with a Python target's functions."""

from __future__ import annotations

import json
import numbers
import os
import sys
from typing import Any, Callable

from .loading import Handed, clashes, describe, load, prefer_own_modules

REFUSED, NOT_IMPLEMENTED, FAILED = -32602, -32601, -32603
USES_REFERENCE = ',"uses_reference":true'  # ends each reply once the target has imported nlref
HANDED = "--handed"  # the flag which says that a document's code comes before the requests
OTHER_NAMES = ("unexpected keyword argument", "positional-only", "takes no keyword arguments")


def as_json(value: Any) -> Any:
    """Convert what the json module cannot write: any real number, and numpy's arrays and scalars.

    Any other object becomes a note of its type, which matches no right answer.
    """
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value)
    if hasattr(type(value), "tolist"):
        return value.tolist()
    return {"not a JSON value": f"{type(value).__module__}.{type(value).__name__}"}


# As short as JSON can be, which is how the harness expects it: it compares bytes before values.
COMPACT = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=as_json, skipkeys=True
)


def as_bytes(text: str) -> bytes:
    """Encode JSON as UTF-8. A lone surrogate becomes its escape."""
    return text.encode("utf-8", "backslashreplace")


def call(function: Callable[..., Any], params: dict[str, Any]) -> Any:
    """Call a function by name, or else by position. `params` come in the contract's order."""
    try:
        return function(**params)
    except TypeError as error:
        if not any(words in str(error) for words in OTHER_NAMES):
            raise
    code = getattr(function, "__code__", None)
    keyword_only = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount] if code else ()
    by_name = {name: value for name, value in params.items() if name in keyword_only}
    return function(*(params[name] for name in params if name not in by_name), **by_name)


def respond(
    find: Callable[[str], Any], method: str, params: Any, encoder: json.JSONEncoder = COMPACT
) -> tuple[str, BaseException | None]:
    """Call an operation.

    Return the `result` or `error` member of the reply, as JSON, and the exception behind an error.
    """
    try:
        function = find(method)
        if not callable(function):
            raise NotImplementedError(f"there is no function {method}")
        result = call(function, params)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        code = REFUSED if isinstance(error, ValueError) else FAILED
        code = NOT_IMPLEMENTED if isinstance(error, NotImplementedError) else code
        return error_member(code, describe(error)), error
    try:
        return '"result":' + encoder.encode(result), None
    except (ValueError, TypeError, RecursionError, OverflowError) as error:
        return error_member(FAILED, f"the answer cannot be written as JSON: {error}"), error


def error_member(code: int, message: str) -> str:
    return '"error":' + json.dumps({"code": code, "message": message})


def loaded(target: str, handed: Handed | None) -> Any:
    """Return the object that has the target's operations."""
    if handed and "cells" in handed:
        from .printing import Printer

        return Printer(target, handed)
    if handed and handed["fingerprint"]:
        from .lesson import Lesson

        return Lesson(target, handed)
    prefer_own_modules(target)
    return load(target, handed)


def main(target: str, flag: str = "") -> None:
    """Load the target, and answer requests until the input ends.

    The real streams are kept for the protocol, so that the target may print and read freely.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.stdout, sys.argv = sys.stderr, [target]
    try:
        module = loaded(target, json.loads(requests.readline()) if flag == HANDED else None)
    except BaseException as error:
        sys.exit(f"\ncannot load {target}: {describe(error)}{clashes(target)}")
    for line in requests:
        request = json.loads(line)
        member, _ = respond(
            lambda name: getattr(module, name, None), request["method"], request["params"]
        )
        remark = USES_REFERENCE if "nlref" in sys.modules else ""
        replies.write(as_bytes(f'{{"jsonrpc":"2.0","id":{request["id"]},{member}{remark}}}\n'))
        replies.flush()
