"""Capturing all that a process prints, also through a subprocess or a stream that it has kept."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Thread
from typing import Any

MOST_OUTPUT = 2**19  # bytes from one statement or cell
FLOOD = 2**24  # bytes on either stream, at which the process is ended
TOO_MUCH = "it prints more than any lesson shows"


class Capture:
    """Sends standard output and standard error to files, at their file descriptors."""

    def __init__(self) -> None:
        self.real_stderr = os.dup(2)
        self.files = {number: TemporaryFile(buffering=0) for number in (1, 2)}  # noqa: SIM115
        for number, file in self.files.items():
            os.dup2(file.fileno(), number)
        stdout: Any = sys.__stdout__
        stdout.reconfigure(encoding="utf-8", line_buffering=True)  # as on a terminal
        sys.stdout = stdout
        Thread(target=self.stop_a_flood, daemon=True).start()

    def stop_a_flood(self) -> None:
        while all(os.fstat(file.fileno()).st_size < FLOOD for file in self.files.values()):
            time.sleep(0.02)
        os.write(self.real_stderr, TOO_MUCH.encode())
        os._exit(1)

    def take(self, number: int) -> bytes:
        """Return what went to a file descriptor since the last time."""
        stream: Any
        for stream in (sys.stdout, sys.__stdout__, sys.stderr):
            with suppress(ValueError, AttributeError):  # a lesson may close or replace one
                stream.flush()
        file = self.files[number]
        file.seek(0)
        data = file.readall()
        file.seek(0)
        file.truncate()
        return data

    def stdout(self) -> dict[str, Any]:
        """Take what was printed, in the form of a notebook's output."""
        data = self.take(1)
        if len(data) > MOST_OUTPUT:
            raise OverflowError(TOO_MUCH)
        return {"text": data.decode("utf-8", "replace")}

    def stderr(self) -> str:
        return self.take(2)[-MOST_OUTPUT:].decode("utf-8", "replace")
