"""A child process that can be asked a line at a time, and that cannot hang or flood us."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, cast

import psutil

from nlspec.tool.basics.shells import program_path

from .pipes import CHUNK, pipes_to

KEPT_OF_STDERR = 4096  # bytes from its start, and as many from its end
SHOWN_OF_STDERR = 4  # lines, likewise


class Process:
    def __init__(self, command: list[str], folder: Path) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            [program_path(command[0]), *command[1:]],
            cwd=folder,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
        self.pipes = pipes_to(cast(IO[bytes], self.child.stdin), cast(IO[bytes], self.child.stdout))
        self.stderr = b""  # since its last reply
        self.listener = Thread(target=self.keep_stderr, daemon=True)
        self.listener.start()

    def keep_stderr(self) -> None:
        with cast(IO[bytes], self.child.stderr) as stream:
            while chunk := os.read(stream.fileno(), CHUNK):
                said = self.stderr + chunk
                if len(said) > 2 * KEPT_OF_STDERR:
                    said = said[:KEPT_OF_STDERR] + b"\n" + said[-KEPT_OF_STDERR:]
                self.stderr = said

    def exchange(self, lines: list[bytes], timeout: float) -> list[bytes | None]:
        """What comes back for each line in turn, until it is no JSON object or there is much."""
        received, size = [], 0
        for line in lines:
            self.pipes.send(line)
            reply = self.receive(timeout)
            received.append(reply)
            size += len(reply or b"")
            if not reply or not reply.startswith(b"{") or size > 4 * CHUNK:
                break
            self.stderr = b""
        return received

    def receive(self, timeout: float) -> bytes | None:
        """The line that comes back: empty if the process has ended, and None after a time-out."""
        deadline = time.monotonic() + timeout
        ended = False
        while True:
            line = self.pipes.receive(min(timeout, 0.2))
            if line is not None:
                return line
            if ended:  # a child of its own may still hold the pipe
                return b""
            if time.monotonic() > deadline:
                return None
            ended = self.child.poll() is not None

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(seconds)
        return self.child.returncode is not None

    def stop(self, grace: float = 0) -> None:
        """End its input, wait a little, then kill it and all that it started."""
        try:
            kill_with_family(self.child, grace, warning=self.pipes.end_input)
        finally:
            self.pipes.close()
        self.listener.join(0.5)

    def last_words(self) -> str:
        """Some languages say what went wrong before the stack frames, and some after them."""
        lines = self.stderr.decode(errors="replace").expandtabs(4).splitlines()
        said = [line[:300] for line in lines if line.strip() and not line.startswith("    at ")]
        if len(said) > 2 * SHOWN_OF_STDERR + 1:
            said = [*said[:SHOWN_OF_STDERR], "...", *said[-SHOWN_OF_STDERR:]]
        return "".join(f"\n  | {line}" for line in said)


def kill_with_family(
    child: "subprocess.Popen[bytes]", grace: float, warning: Callable[[], None]
) -> None:
    """After the warning, it has `grace` seconds to end by itself."""
    family = []
    try:
        with suppress(psutil.Error):
            if child.poll() is None:
                family = psutil.Process(child.pid).children(recursive=True)
        with suppress(OSError, subprocess.TimeoutExpired):
            warning()
            child.wait(grace)
    finally:
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        child.kill()
        child.wait()
