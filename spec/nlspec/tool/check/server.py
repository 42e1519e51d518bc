"""The reference as a JSON-RPC 2.0 server, with a message on each line."""

import json
import math
from typing import IO, Any, NoReturn

import nlref
from nlspec.contract.json_values import path_text
from nlspec.contract.operations import OPERATIONS, Operation
from nlspec.contract.shapes import Record, as_declared, shape_difference
from nlspec.tool.check.worker.serving import NOT_IMPLEMENTED, REFUSED, error_member, respond
from nlspec.tool.core.display import abridge, show

UNREADABLE, NOT_A_REQUEST = -32700, -32600


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer each line until the input ends."""
    for line in requests:
        if line.strip() and (reply := reply_to_line(line)):
            replies.write(f"{reply}\n".encode())
            replies.flush()


def reply_to_line(line: bytes) -> str | None:
    """Answer a request or a batch. Return None if the line holds only notifications."""
    try:
        message = json.loads(line, parse_constant=refuse_constant, parse_float=read_float)
    except (ValueError, RecursionError) as error:
        problem = f"send one JSON object a line, in UTF-8: {error}"
        return reply_text(None, error_member(UNREADABLE, problem))
    if not isinstance(message, list) or not message:
        return reply_to(message)
    replies = [reply for reply in map(reply_to, message) if reply]
    return f"[{','.join(replies)}]" if replies else None


class Overflow(float):
    """A number that is too large for a double. It keeps its text, so that an id can be echoed."""

    text = ""


def read_float(text: str) -> float:
    """Parse a JSON number that has a point or an exponent."""
    if math.isfinite(float(text)):
        return float(text)
    number = Overflow(text)
    number.text = text
    return number


def refuse_constant(name: str) -> NoReturn:
    """Refuse NaN and Infinity, which Python's parser would accept."""
    raise ValueError(f"{name} is not JSON")


def reply_text(number: Any, member: str) -> str:
    written = number.text if isinstance(number, Overflow) else json.dumps(number)
    return f'{{"jsonrpc":"2.0","id":{written},{member}}}'


def is_id(value: Any) -> bool:
    return value is None or type(value) in (str, int, float, Overflow)


def is_request(message: Any) -> bool:
    """Tell whether a message is a request.

    `jsonrpc` may be left out, which is handy when typing.
    """
    return (
        isinstance(message, dict)
        and message.get("jsonrpc", "2.0") == "2.0"
        and isinstance(message.get("method"), str)
        and isinstance(message.get("params", {}), dict | list)
        and is_id(message.get("id"))
    )


def reply_to(message: Any) -> str | None:
    """Answer one message. Return None for a notification."""
    if not is_request(message):
        number = message.get("id") if isinstance(message, dict) else None
        problem = 'a request is an object with "jsonrpc": "2.0", "id", "method" and "params"'
        return reply_text(number if is_id(number) else None, error_member(NOT_A_REQUEST, problem))
    if "id" not in message:
        return None
    return reply_text(message["id"], outcome(message["method"], message.get("params", {})))


def outcome(method: str, params: dict[str, Any] | list[Any]) -> str:
    """Call the reference, and return the `result` or `error` member of the reply."""
    if method not in OPERATIONS:
        return error_member(NOT_IMPLEMENTED, f"there is no operation {show(abridge(method))}")
    try:
        arguments = arguments_of(OPERATIONS[method], params)
    except ValueError as error:
        return error_member(REFUSED, str(error))
    member, _ = respond(nlref, method, arguments, encoder=json.JSONEncoder())
    return member


def arguments_of(operation: Operation, params: dict[str, Any] | list[Any]) -> dict[str, Any]:
    """Check parameters against an operation's shapes, and return them by name."""
    names = list(operation.parameters)
    if isinstance(params, list) and len(params) == len(names):
        params = dict(zip(names, params, strict=True))
    if isinstance(params, list) or params.keys() != set(names):
        raise ValueError(f"give just the parameters of {operation.signature}")
    shape = Record("params", operation.parameters)
    if at := shape_difference(shape, params):
        where = path_text(at.path, "params")
        raise ValueError(f"{where} must be {at.expected}, not {show(abridge(at.actual))}")
    return dict(as_declared(shape, params))
