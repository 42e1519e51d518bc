"""Requests and replies as lines of JSON-RPC."""

import json
from typing import Any

from nlspec.contract.operations import Request
from nlspec.tool.check.replies import Reply
from nlspec.tool.check.worker.calling import INVALID_INPUT, NOT_IMPLEMENTED
from nlspec.tool.core.display import abridge, shorten, show

KEYS = ("jsonrpc", "id", "result", "error")


class ProtocolError(Exception):
    """A line is not a valid reply. The message says why, and how to fix it."""


def request_line(number: int, request: Request) -> bytes:
    line = b'{"jsonrpc":"2.0","id":%d,"method":"%b","params":%b}\n'
    return line % (number, request.operation.encode(), request.params)


def parse_reply(number: int, line: bytes) -> dict[str, Any]:
    """Parse the reply to a request, which must have the request's number as its id."""
    try:
        message = json.loads(line.decode().removeprefix("\ufeff"))
    except UnicodeError:
        raise ProtocolError("It wrote bytes that are not UTF-8. Write replies in UTF-8.") from None
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or not any(key.lower() in KEYS for key in message):
        raise ProtocolError(
            f"It wrote {start_of(line)} on standard output, which is not a reply. Write each "
            "reply as one line of JSON, and send debugging output to standard error."
        )
    error = message.get("error")
    if message.get("jsonrpc") != "2.0" or "id" not in message:
        fix = 'Every reply needs "jsonrpc": "2.0" and an "id", with the keys in lower case.'
    elif message["id"] is None and error:
        fix = f"It could not read the request: {show(abridge(error))}"
    elif message["id"] != number or message["id"] is True:
        fix = f"The id should be {number}. Reply once to each request, with that request's id."
    elif error is None and "result" not in message:
        fix = 'It has no "result" in lower case. Write that even if it is 0, false or empty.'
    elif error is None or (message.get("result") is None and has_code(error)):
        return message
    else:
        fix = 'A reply has either a "result", or an "error" object with a "code".'
    raise ProtocolError(f"It replied {start_of(line)}. {fix}")


def start_of(line: bytes) -> str:
    return show(shorten(line[:400].decode(errors="replace").strip(), 80))


def has_code(error: Any) -> bool:
    return isinstance(error, dict) and "code" in error


def reply_of(message: dict[str, Any], exception: BaseException | None = None) -> Reply:
    """Turn a valid message into an answer, or into the kind of error that its code stands for."""
    error = message.get("error")
    if error is None:
        return Reply("answer", message["result"])
    parts = [error[key] for key in ("message", "data") if error.get(key) is not None]
    text = ": ".join(x[:2000] if isinstance(x, str) else show(abridge(x)) for x in parts)
    if error["code"] == NOT_IMPLEMENTED:
        return Reply("missing", text)
    return Reply("rejection" if error["code"] == INVALID_INPUT else "error", text, exception)
