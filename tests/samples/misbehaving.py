"""A program that answers as the reference does, but for one bad habit, named by its argument."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import nlref

habit, out = sys.argv[1], sys.stdout.buffer


def started(pid):
    with Path("pids").open("a") as file:
        print(pid, file=file)


def send(data):
    out.write(data)
    out.flush()


def flood(stream):
    for _ in range(400):
        stream.write(b"x" * 2**20)


started(os.getpid())
if habit == "exits-at-start":
    sys.exit("no licence file")
if habit == "has-children":
    started(subprocess.Popen(["sleep", "120"]).pid)
    subprocess.Popen(["sleep", "8"], start_new_session=True)  # a daemon, which keeps the pipes open
if habit == "never-reads":
    time.sleep(120)
if habit == "floods-stderr":
    flood(sys.stderr.buffer)

for line in sys.stdin.buffer:
    request = json.loads(line)
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if not hasattr(nlref, request["method"]):
        send(
            json.dumps(reply | {"error": {"code": -32601}}).encode() + b"\n" * (habit != "no-flush")
        )
        continue
    reply["result"] = getattr(nlref, request["method"])(**request["params"])
    escapes = {"code": 1, "message": "\x1b[2J\x1b]0;owned\x07\x00<![CDATA[\ud800"}
    reply |= {
        "nan": {"result": float("nan")},
        "huge-answers": {"result": [[]] * 140_000},
        "escapes": {"result": None, "error": escapes},
    }.get(habit, {})
    text = json.dumps(reply).encode() + b"\n"
    match habit:
        case "always-crashes":
            os.abort()
        case "has-children":
            time.sleep(120)
        case "no-flush":
            out.write(text)
        case "debug-prints":
            send(b"got a request\n" + text)
        case "floods-stdout":
            flood(out)
        case "in-pieces":
            for piece in (b"\xef\xbb", b"\xbf" + text[:9], text[9:-1], b"\r\n"):
                send(piece)
                time.sleep(0.001)
        case _:
            send(text)
if habit == "never-ends":
    time.sleep(120)
