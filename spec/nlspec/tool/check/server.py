"""The reference as a JSON-RPC 2.0 server, with one message on each line."""

import json
import math
from typing import IO, Any

from nlspec.contract.json_values import path_text
from nlspec.contract.limits import LONGEST_REQUEST, beyond_limits
from nlspec.contract.operations import OPERATIONS, Operation
from nlspec.contract.shapes import Record, as_declared, shape_difference
from nlspec.tool.core.display import abridge, show

from .worker.calling import NOT_IMPLEMENTED, error_code

UNREADABLE, NOT_A_REQUEST = -32700, -32600
ID_TYPES = (str, int, float, type(None))


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer each line until the input ends."""
    while line := requests.readline(LONGEST_REQUEST + 1):
        reply: Any = None
        if len(line) > LONGEST_REQUEST:
            reply = error(None, UNREADABLE, f"a request is limited to {LONGEST_REQUEST:,} bytes")
            while line and not line.endswith(b"\n"):
                line = requests.readline(LONGEST_REQUEST)
        elif line.strip():
            reply = reply_to_line(line)
        if reply:
            replies.write(json.dumps(reply, separators=(",", ":")).encode() + b"\n")
            replies.flush()


def finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return float(text)


def reply_to_line(line: bytes) -> Any:
    """Answer a request or a batch of them. A notification gets no reply."""
    try:
        message = json.loads(line, parse_constant=finite, parse_float=finite)
    except (ValueError, RecursionError) as problem:
        return error(None, UNREADABLE, f"send one JSON object on each line, in UTF-8: {problem}")
    if message and isinstance(message, list):
        return [reply for reply in map(reply_to, message) if reply]
    return reply_to(message)


def error(request_id: Any, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}


def reply_to(message: Any) -> dict[str, Any] | None:
    """Answer one message. For easier typing by hand, it may leave out `jsonrpc`."""
    fields = message if isinstance(message, dict) else {}
    request_id, method, params = fields.get("id"), fields.get("method"), fields.get("params", {})
    has_id = type(request_id) in ID_TYPES
    is_valid = fields.get("jsonrpc", "2.0") == "2.0" and isinstance(params, dict | list)
    if not (is_valid and has_id and isinstance(method, str)):
        problem = 'a request must be an object with "jsonrpc": "2.0", "id", "method" and "params"'
        return error(request_id if has_id else None, NOT_A_REQUEST, problem)
    if "id" not in fields:
        return None
    if method not in OPERATIONS:
        return error(request_id, NOT_IMPLEMENTED, f"there is no operation {show(abridge(method))}")
    try:
        result = OPERATIONS[method].function(**arguments_of(OPERATIONS[method], params))
    except Exception as problem:
        return error(request_id, error_code(problem), str(problem))
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def arguments_of(operation: Operation, params: Any) -> dict[str, Any]:
    """Return the parameters by name. Raise ValueError unless their shapes and sizes are allowed."""
    names = list(operation.parameters)
    if isinstance(params, list) and len(params) == len(names):
        params = dict(zip(names, params, strict=True))
    if isinstance(params, list) or params.keys() != set(names):
        raise ValueError(f"give exactly the parameters of {operation.signature}")
    shape = Record("params", operation.parameters)
    if at := shape_difference(shape, params):
        where = path_text(at.path, "params")
        raise ValueError(f"{where} must be {at.expected}, not {show(abridge(at.actual))}")
    if problem := beyond_limits(params):
        raise ValueError(f"{problem}, which is the contract's limit")
    return dict(as_declared(shape, params))
