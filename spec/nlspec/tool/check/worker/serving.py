"""Answering the harness's requests with a Python target's functions."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
from typing import IO, Any, Callable

from .answers import as_json, longest_list, shaped
from .loading import clashes, describe, load, prefer_own_modules

REFUSED, NOT_IMPLEMENTED, FAILED = -32602, -32601, -32603
USES_REFERENCE = ',"uses_reference":true'  # ends each reply once the target has imported nlref
CANNOT_LOAD = "cannot load"  # opens its last words if the target does not load
ECHO = " and echo"  # after a method, it asks for the arguments as the call leaves them
OUTLINES = "NLSPEC_OUTLINES"  # the variable that has the outline of each operation's answer
SHOW_STACK = getattr(signal, "SIGUSR1", None)  # the host prints it and ends; Windows has none
OTHER_NAMES = ("unexpected keyword argument", "positional-only", "takes no keyword arguments")
UNWRITABLE = (ValueError, TypeError, RecursionError, OverflowError)  # what the encoder raises
TAKES_ANYTHING = 0x04 | 0x08  # inspect's CO_VARARGS and CO_VARKEYWORDS; it is slow to import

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
        if not refuses_the_names(error):
            raise
    code = getattr(function, "__code__", None)
    keyword_only = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount] if code else ()
    by_name = {name: value for name, value in params.items() if name in keyword_only}
    return function(*(params[name] for name in params if name not in by_name), **by_name)


def refuses_the_names(error: TypeError) -> bool:
    """Tell whether a call failed on its parameters' names, before the function's body began.

    Only a decorator's `wrapper(*args, **kwargs)` may have run by then.
    """
    step = error.__traceback__ and error.__traceback__.tb_next
    while step and step.tb_frame.f_code.co_flags & TAKES_ANYTHING == TAKES_ANYTHING:
        step = step.tb_next
    return not step and any(words in str(error) for words in OTHER_NAMES)


def respond(
    module: Any, method: str, params: Any, outline: Any = None, encoder: json.JSONEncoder = COMPACT
) -> tuple[str, BaseException | None]:
    """Call an operation, whose answer should have an outline's shape.

    Return the `result` or `error` member of the reply, as JSON, and the exception behind an error.
    """
    try:
        function = getattr(module, method, None)
        if not callable(function):
            raise NotImplementedError(f"there is no function {method}")
        longest = longest_list(params)  # now, since the function may change its arguments
        result = shaped(call(function, params), outline, longest)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        code = REFUSED if isinstance(error, ValueError) else FAILED
        code = NOT_IMPLEMENTED if isinstance(error, NotImplementedError) else code
        return error_member(code, describe(error)), error
    try:
        return '"result":' + encoder.encode(result), None
    except UNWRITABLE as error:
        return error_member(FAILED, f"the answer cannot be written as JSON: {error}"), error


def echo(module: Any, method: str, params: Any, outline: Any) -> str:
    """Call an operation, and return a member whose result is its arguments after the call."""
    respond(module, method, params, outline)
    try:
        return '"result":' + COMPACT.encode(params)
    except UNWRITABLE:
        return '"result":null'


def error_member(code: int, message: str) -> str:
    return '"error":' + json.dumps({"code": code, "message": message})


def loaded(target: str, use: str, requests: IO[bytes]) -> Any:
    """Return the object whose functions answer the requests.

    For any `use` but a plain file or module, the first line of the input has its arguments.
    """
    arguments = json.loads(requests.readline()) if use else {}
    if use == "output":
        from .printing import runner_for

        return runner_for(target, **arguments)
    if use == "lesson":
        from .lesson import Lesson

        return Lesson(target, **arguments)
    prefer_own_modules(target)
    return load(target, **arguments)


def main(target: str, use: str = "") -> None:
    """Load the target, and answer requests until the input ends.

    The real streams are kept for the protocol, so that the target may print and read freely.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.stdout, sys.argv = sys.stderr, [target]
    outlines = json.loads(os.environ.pop(OUTLINES, "{}"))
    if SHOW_STACK:
        faulthandler.register(SHOW_STACK, all_threads=False, chain=True)
    try:
        module = loaded(target, use, requests)
    except BaseException as error:
        sys.exit(f"\n{CANNOT_LOAD} {target}: {describe(error)}{clashes(target)}")
    for line in requests:
        request = json.loads(line)
        method, is_echo, _ = request["method"].partition(ECHO)
        asked = module, method, request["params"], outlines.get(method)
        member = echo(*asked) if is_echo else respond(*asked)[0]
        remark = USES_REFERENCE if "nlref" in sys.modules else ""
        replies.write(as_bytes(f'{{"jsonrpc":"2.0","id":{request["id"]},{member}{remark}}}\n'))
        replies.flush()
