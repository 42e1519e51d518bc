"""What each line that a program may write is taken to mean."""

from nlspec.tool.check.implementations.protocol import ProtocolError, error_reply, parse_reply

LINES = [
    b'\xef\xbb\xbf{"jsonrpc":"2.0","id":1,"result":0,"error":null}\r\n',
    b'{"jsonrpc":"2.0","id":1,"error":{"code":-32601}}',
    b'{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"no"}}',
    b'{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"Oops","data":{"line":3}}}',
    b"got a request",
    b"[" * 250_000,
    b'{"jsonrpc":"2.0","id":1,"result":"\xfc"}',
    b'{"id":1,"result":0}',
    b'{"jsonrpc":"2.0","id":true,"result":0}',
    b'{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Bad token"}}',
    b'{"jsonrpc":"2.0","id":1,"Result":0}',
    b'{"jsonrpc":"2.0","id":1,"error":"no code"}',
    b'{"jsonrpc":"2.0","id":1,"result":0,"error":{"code":1}}',
]


def meaning(line):
    try:
        message = parse_reply(1, line)
    except ProtocolError as error:
        return error
    return error_reply(message["error"]) if message["error"] else message["result"]


def test_the_meaning_of_each_line(file_regression):
    file_regression.check("".join(f"{meaning(line)}\n" for line in LINES), "utf-8")
