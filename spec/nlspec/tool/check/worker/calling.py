"""Calling a Python function as the contract says, in the worker or in pytest's own process."""

from __future__ import annotations

import json
from typing import Any, Callable

from .answers import as_json, longest_list, shaped

INVALID_INPUT, NOT_IMPLEMENTED, FAILED = -32602, -32601, -32603  # JSON-RPC's error codes
OTHER_NAMES = ("unexpected keyword argument", "positional-only", "takes no keyword arguments")
TAKES_ANYTHING = 0x04 | 0x08  # the flags of a function with *args and **kwargs
ENCODER = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=as_json, skipkeys=True
)


def answer(function: Any, params: dict[str, Any], outline: Any) -> bytes:
    """Call an operation's function, and return its answer as JSON."""
    if not callable(function):
        raise NotImplementedError("there is no such function")
    longest = longest_list(params)  # This comes first, since the call may change `params`.
    result = shaped(call(function, params), outline, longest)
    try:
        return ENCODER.encode(result).encode("utf-8", "backslashreplace")
    except ValueError as error:  # A ValueError would count as rejecting the input.
        raise TypeError(f"the answer cannot be written as JSON: {error}") from None


def call(function: Callable[..., Any], params: dict[str, Any]) -> Any:
    """Call a function by keyword, or by position if its parameters have other names."""
    try:
        return function(**params)
    except TypeError as error:
        step = error.__traceback__ and error.__traceback__.tb_next
        while step and step.tb_frame.f_code.co_flags & TAKES_ANYTHING == TAKES_ANYTHING:
            step = step.tb_next  # a decorator's wrapper
        if step or not any(words in str(error) for words in OTHER_NAMES):
            raise  # The error came from the function's body.
    code = getattr(function, "__code__", None)
    keyword_only = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount] if code else ()
    by_name = {name: params.pop(name) for name in keyword_only if name in params}
    return function(*params.values(), **by_name)


def error_code(error: BaseException) -> int:
    if isinstance(error, NotImplementedError):
        return NOT_IMPLEMENTED
    return INVALID_INPUT if isinstance(error, ValueError) else FAILED
