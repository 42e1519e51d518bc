"""Requests and replies as lines of JSON-RPC."""

import json
from typing import Any

from nlspec.contract.operations import Request
from nlspec.tool.check.replies import Reply
from nlspec.tool.check.worker.calling import INVALID_INPUT, NOT_IMPLEMENTED
from nlspec.tool.core.display import abridge, plain, shorten, show


class ProtocolError(Exception):
    """A line is not a valid reply. The message says why, and how to fix it."""


def request_line(number: int, request: Request) -> bytes:
    line = b'{"jsonrpc":"2.0","id":%d,"method":"%b","params":%b}\n'
    return line % (number, request.operation.encode(), request.params)


def parse_reply(number: int, line: bytes) -> dict[str, Any]:
    """Parse the reply to a request, which must have the request's number as its id."""
    try:
        message = json.loads(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        fix = (
            "Write each reply as a JSON object in UTF-8, on one line of at most 4 MiB. Send "
            "debugging output to standard error."
        )
    elif is_reply(message, number):
        return message
    else:
        fix = (
            f'Reply once to each request. This reply needs "jsonrpc": "2.0", "id": {number}, and '
            'either a "result" (even if it is 0 or empty) or an "error" object with a "code". '
            "The keys are in lower case."
        )
    start = plain(shorten(line[:800].decode(errors="replace").strip(), 120))
    raise ProtocolError(f"It wrote `{start}` on standard output, which is not a reply. {fix}")


def is_reply(message: dict[str, Any], number: int) -> bool:
    if message.get("jsonrpc") != "2.0" or message.get("id") != number or message["id"] is True:
        return False
    error = message.get("error")
    if error is None:
        return "result" in message
    return isinstance(error, dict) and "code" in error and message.get("result") is None


def error_reply(error: dict[str, Any], exception: BaseException | None = None) -> Reply:
    """Turn the `error` member of a message into the kind of reply that its code stands for."""
    parts = [error[key] for key in ("message", "data") if error.get(key) is not None]
    text = ": ".join(
        part[:2000] if isinstance(part, str) else show(abridge(part)) for part in parts
    )
    if error["code"] == NOT_IMPLEMENTED:
        return Reply("missing", text)
    return Reply("rejection" if error["code"] == INVALID_INPUT else "error", text, exception)
