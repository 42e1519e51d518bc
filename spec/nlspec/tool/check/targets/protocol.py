"""Writing requests and reading replies, as lines of JSON-RPC."""

import json
from typing import Any

from nlspec.contract.operations import Request
from nlspec.tool.check.worker.serving import NOT_IMPLEMENTED, REFUSED
from nlspec.tool.core.display import abridge, shorten, show
from nlspec.tool.core.targets import Reply

# Each is over four times what the longest right reply needs.
LONGEST_REPLY = 4 * 2**20
MOST_VALUES = 300_000  # a parsed value can take forty times the memory of its text
KEYS = ("jsonrpc", "id", "result", "error")


def request_line(number: int, request: Request) -> bytes:
    line = b'{"jsonrpc":"2.0","id":%d,"method":"%b","params":%b}\n'
    return line % (number, request.operation.encode(), request.params)


def is_right_as_written(number: int, request: Request, line: bytes) -> bool:
    """Tell whether a line is, byte for byte, a right reply. If not, it may still be right."""
    for answer in request.right_answers:
        if line == b'{"jsonrpc":"2.0","id":%d,"result":%b}\n' % (number, answer):
            return True
    return False


def read_reply(number: int, line: bytes, tolerance: float) -> Reply:
    """Parse the reply to request `number`.

    A line that breaks the protocol gives a "broken" reply.
    """
    if len(line) > LONGEST_REPLY:
        return Reply("broken", "wrote a line of more than 4 MiB. End each reply with a newline.")
    if len(line) > MOST_VALUES and sum(map(line.count, b",[{")) > MOST_VALUES:
        return Reply("broken", f"wrote a line with more than {MOST_VALUES:,} values. Send less.")
    try:
        message = json.loads(line.decode().removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        byte = line[error.start]
        return Reply(
            "broken", f"wrote byte 0x{byte:02X}, which is not UTF-8. Write replies in UTF-8."
        )
    except RecursionError:
        return Reply("broken", "wrote a reply that is nested too deeply to read.")
    except ValueError:
        message = None
    if isinstance(message, dict) and (problem := misnamed_key(message)):
        return Reply("broken", problem)
    if not isinstance(message, dict) or not message.keys() & {"result", "error", "id"}:
        start = shorten(line[:400].decode(errors="replace").strip(), 80)
        lack = "is not JSON" if message is None else 'has no "id" and no "result"'
        return Reply(
            "broken",
            f"wrote {show(start)} on standard output, which is not a reply: it {lack}. Write each "
            "reply as one line of JSON, and send debug prints to standard error.",
        )
    if "id" not in message:
        return Reply("broken", 'left "id" out of its reply. Echo the id of the request.')
    if message["id"] is None and message.get("error") is not None:  # as for a parse error
        return Reply("broken", f"could not read the request: {reply_of(message, tolerance).value}")
    if isinstance(message.get("id"), bool) or message.get("id") != number:
        found = show(abridge(message.get("id")))
        return Reply("broken", f"replied with id {found} to request {number}. Echo the id, once.")
    if message.get("jsonrpc") != "2.0":
        return Reply("broken", 'left "jsonrpc": "2.0" out of its reply. Add it.')
    return reply_of(message, tolerance)


def misnamed_key(message: dict[str, Any]) -> str | None:
    """Complain of a key that is right but for its case, or return None."""
    for key in message:
        if key not in KEYS and key.lower() in KEYS and key.lower() not in message:
            return f'wrote the key {show(key)} where a reply has "{key.lower()}". Case matters.'
    return None


def reply_of(
    message: dict[str, Any], tolerance: float, exception: BaseException | None = None
) -> Reply:
    """Turn a parsed message into an answer, a refusal, `missing` or an error."""
    error = message.get("error")
    if "result" in message and error is None:
        return Reply("answer", message["result"], tolerance=tolerance)
    if "result" not in message and error is None:
        return Reply(
            "broken",
            'left "result" out of its reply. It is needed even when it is 0, false or empty, which '
            "some JSON libraries omit.",
        )
    if message.get("result") is not None or not isinstance(error, dict) or "code" not in error:
        return Reply("broken", 'must reply with a "result", or else an "error" with a "code".')
    text = error.get("message")
    text = text[:2000] if isinstance(text, str) else show(abridge(text))
    if error.get("data") is not None:  # where JSON-RPC libraries put the exception
        data = error["data"]
        text += ": " + (data[:2000] if isinstance(data, str) else show(abridge(data)))
    if error["code"] == NOT_IMPLEMENTED:
        return Reply("missing", text)
    return Reply("refusal" if error["code"] == REFUSED else "error", text, exception, tolerance)
