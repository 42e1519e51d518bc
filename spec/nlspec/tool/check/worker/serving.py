"""Answering requests with the functions of a Python implementation.

The worker speaks the same protocol as any program, after one extra exchange: its first line of
input says what to load, and its first reply lists the functions that it found.
"""

from __future__ import annotations

import json
import os
import sys
import time
from threading import Thread, main_thread
from typing import Any

from .calling import answer, error_code
from .loading import (
    describe,
    functions_in,
    is_installed,
    is_taken,
    load,
    location,
    modules_beside,
    prepare_imports,
)

MOST_FOR_LOADING, MOST_GROWTH = 4 * 2**30, 2**30  # bytes of memory, before and after it has loaded
MOST_OUTPUT = 2**24  # bytes that one block of a template may print
TIMED_OUT, FULL = 124, 125  # the exit statuses with which the guard ends the process


class Worker:
    """A loaded implementation. `settings` come from `implementations/python.py`."""

    def __init__(self, settings: dict[str, Any]) -> None:
        name, self.outlines = settings["name"], settings["outlines"]
        prepare_imports(name, settings["hidden"])
        os.chdir(settings.get("folder", "."))
        self.module: Any
        if "script" in settings:
            from .script import Script

            self.module = Script(name)
        elif "fingerprint" in settings:
            from .lesson import Lesson

            self.module = Lesson(name, settings["code"], settings["fingerprint"])
        else:
            self.module = load(name, settings["code"])
        self.names = getattr(self.module, "lesson_names", vars(self.module))
        self.lent = {name: self.names[name] for name in settings["lent"] if name in self.names}

    def answer(self, method: str, params: dict[str, Any]) -> bytes:
        for name, own in self.lent.items():  # for grading, the reference replaces a failed helper
            self.names[name] = own if name == method else getattr(__import__("nlref"), name)
        return answer(getattr(self.module, method, None), params, self.outlines.get(method))


class Guard:
    """Ends the process if a request is too slow or fills memory, or if nlspec itself has gone."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self.parent = timeout, os.getppid()
        self.busy_since = 0.0  # when the current request began
        self.most_memory = peak_memory() + MOST_FOR_LOADING
        Thread(target=self.watch, daemon=True).start()

    def watch(self) -> None:
        while os.getppid() == self.parent:
            began = self.busy_since
            if began and time.monotonic() - began > self.timeout:
                end(TIMED_OUT)
            if peak_memory() > self.most_memory or os.fstat(1).st_size > MOST_OUTPUT:
                end(FULL)
            time.sleep(0.05)
        os.killpg(0, 9)  # ourselves, and all that the implementation has started


def end(status: int) -> None:
    text = f"nlspec stopped it in {running_function()}."
    os.write(2, f"\n{text}\n".encode(errors="replace"))
    os._exit(status)


def peak_memory() -> int:
    """Return the most memory that this process has used, in bytes. Windows does not tell."""
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def running_function() -> str:
    """Name the innermost function of the user's own that the main thread is in, with its line."""
    frame = sys._current_frames()[main_thread().ident or 0]
    while frame.f_back and is_installed(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_code.co_name + location(frame.f_code.co_filename, frame.f_lineno)


def error_member(error: BaseException, advice: str = "") -> bytes:
    """Write the `error` member of a reply. A skip, such as `pytest.importorskip`, is marked."""
    member = {"code": error_code(error), "message": describe(error) + advice}
    is_skip = type(error).__name__ in ("Skipped", "SkipTest")
    return b'"error":' + json.dumps(member).encode() + b',"skipped":true' * is_skip


def loading_advice(error: BaseException, settings: dict[str, Any]) -> str:
    """Say how to fix an error that came while loading, where its kind tells."""
    beside = modules_beside(settings["name"])
    if isinstance(error, ModuleNotFoundError):
        if str(beside.get(error.name or "")) in settings["hidden"]:
            return ". That file is also being checked, and one submission cannot import another."
        return ". Install what it imports, or give the path of its file."
    if isinstance(error, (EOFError, SystemExit)):
        return '. It must load with no input: put trial code under `if __name__ == "__main__":`.'
    for module, path in beside.items():
        if is_taken(module) and module not in sys.modules and str(path) not in settings["hidden"]:
            return f". The file {path.name} beside it hides a standard module: try renaming that."
    return ""


def main() -> None:
    """Load the implementation, and answer requests until the input ends.

    The real streams are kept for the protocol, so that the implementation may print and read.
    """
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
    reply(0, b'"result":' + json.dumps(functions_in(worker.names)).encode())
    guard.most_memory = peak_memory() + MOST_GROWTH
    has_told = False
    for line in requests:
        request = json.loads(line)
        guard.busy_since = time.monotonic()
        try:
            member = b'"result":' + worker.answer(request["method"], request["params"])
        except BaseException as error:
            member = error_member(error)
        guard.busy_since = 0
        if not has_told and "nlref" in sys.modules:
            member, has_told = member + b',"uses_reference":true', True
        reply(request["id"], member)
