"""Answering requests with the functions of a Python implementation.

The worker speaks the same protocol as any program, after one extra exchange. Its first line of
input has the settings from `implementations/python.py`, and its first reply lists the functions
that it found.
"""

from __future__ import annotations

import json
import os
import sys
import time
from threading import Thread, main_thread
from typing import Any

from . import loading
from .calling import answer, error_code

MEMORY_FOR_LOADING, MEMORY_FOR_ANSWERS = 4 * 2**30, 2**30  # bytes
LONGEST_OUTPUT = 2**24  # bytes that the code of a template may print
TIMED_OUT, OUT_OF_MEMORY = 124, 125  # the exit statuses with which the guard ends the process


class Worker:
    """A loaded implementation. `names` is the namespace of the user's code."""

    def __init__(self, settings: dict[str, Any]) -> None:
        name, cells = settings["name"], settings.get("cells")
        self.outlines, self.fiction = settings["outlines"], settings["fiction"]
        loading.prepare_imports(name, settings["hidden"])
        os.chdir(settings.get("folder", "."))
        self.module: Any
        if not self.fiction:  # Only a lesson has a fiction of its own.
            self.module = loading.load(name, cells)
        elif cells is None:
            from .script import Script

            self.module = Script(name)
        else:
            from .lesson import Lesson

            self.module = Lesson(name, cells, self.fiction)
        self.names = self.module.names if self.fiction else vars(self.module)
        self.lent = {name: self.names[name] for name in settings["lent"] if name in self.names}

    def answer(self, method: str, params: dict[str, Any]) -> bytes:
        if self.fiction and params.pop("fiction", self.fiction) != self.fiction:
            raise NotImplementedError("a lesson knows only the fiction that it was written for")
        for name, own in self.lent.items():  # For grading, the reference replaces a failed helper.
            self.names[name] = own if name == method else getattr(__import__("nlref"), name)
        return answer(getattr(self.module, method, None), params, self.outlines.get(method))


class Guard:
    """Ends the process if a request is too slow or fills memory, or if nlspec itself has gone."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self.parent = timeout, os.getppid()
        self.deadline = float("inf")  # of the current request
        self.memory_limit = peak_memory() + MEMORY_FOR_LOADING
        Thread(target=self.watch, daemon=True).start()

    def watch(self) -> None:
        while os.getppid() == self.parent:
            if time.monotonic() > self.deadline:
                stop(TIMED_OUT)
            if peak_memory() > self.memory_limit or os.fstat(1).st_size > LONGEST_OUTPUT:
                stop(OUT_OF_MEMORY)
            time.sleep(0.05)
        os.killpg(0, 9)  # Kill this process, and all that the implementation has started.


def stop(status: int) -> None:
    """Say which of the user's functions is running, and exit at once."""
    frame = sys._current_frames()[main_thread().ident or 0]
    while frame.f_back and loading.is_installed(frame.f_code.co_filename):
        frame = frame.f_back
    where = frame.f_code.co_name + loading.location(frame.f_code.co_filename, frame.f_lineno)
    os.write(2, f"\nnlspec stopped it in {where}.\n".encode(errors="replace"))
    os._exit(status)


def peak_memory() -> int:
    """Return the most memory that this process has used, in bytes, or 0 on Windows."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def error_member(error: BaseException, advice: str = "") -> bytes:
    """Write the `error` member of a reply. A skip, as from `pytest.importorskip`, is marked."""
    member = {
        "code": error_code(error),
        "message": loading.describe(error) + advice,
        "is_skip": type(error).__name__ in ("Skipped", "SkipTest"),
    }
    return b'"error":' + json.dumps(member).encode()


def loading_advice(error: BaseException, settings: dict[str, Any]) -> str:
    """Say how to fix the usual errors that are raised while an implementation loads."""
    if isinstance(error, (EOFError, SystemExit)):
        return '. It must load with no input, so put trial code under `if __name__ == "__main__":`.'
    if not isinstance(error, ModuleNotFoundError):
        return ""
    if loading.modules_beside(settings["name"]).get(error.name or "") in settings["hidden"]:
        return ". That file is also being checked, and one submission cannot import another."
    return ". Install that module. If it is the implementation itself, give the path of its file."


def main() -> None:
    """Load the implementation, and answer requests until the input ends."""
    # The real streams are kept for the protocol, so that the implementation may print and read.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    settings = json.loads(requests.readline())
    sys.stdout, sys.argv = sys.stderr, [settings["name"]]

    def reply(number: int, member: bytes) -> None:
        replies.write(b'{"jsonrpc":"2.0","id":%d,%b}\n' % (number, member))
        replies.flush()

    guard = Guard(settings["timeout"])
    try:
        worker = Worker(settings)
    except BaseException as error:
        reply(0, error_member(error, loading_advice(error, settings)))
        return
    reply(0, b'"result":' + json.dumps(loading.functions_in(worker.names)).encode())
    guard.memory_limit = peak_memory() + MEMORY_FOR_ANSWERS
    uses_reference = False
    for line in requests:
        request = json.loads(line)
        guard.deadline = time.monotonic() + guard.timeout
        try:
            member = b'"result":' + worker.answer(request["method"], request["params"])
        except BaseException as error:
            member = error_member(error)
        guard.deadline = float("inf")
        if not uses_reference and "nlref" in sys.modules:  # Saying this once keeps replies short.
            member, uses_reference = member + b',"uses_reference":true', True
        reply(request["id"], member)
