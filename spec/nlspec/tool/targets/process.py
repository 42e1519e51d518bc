"""A child process that can be asked a line at a time, and that cannot hang or flood us."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, cast

import psutil

from .protocol import LONGEST_REPLY

KEPT_OF_STDERR = 4096


class Process:
    """Threads do all reading and writing, so that the caller waits only as long as it chooses."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.stderr = b""
        self.sent = False  # whether the last request was taken in full
        self.requests: SimpleQueue[bytes] = SimpleQueue()
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.listener = Thread(target=self.keep_stderr, daemon=True)
        self.listener.start()
        Thread(target=self.converse, daemon=True).start()

    def keep_stderr(self) -> None:
        with cast(IO[bytes], self.child.stderr) as stream:
            while chunk := os.read(stream.fileno(), 2**16):
                self.stderr = (self.stderr + chunk)[-KEPT_OF_STDERR:]

    def converse(self) -> None:
        stdin, stdout = cast(IO[bytes], self.child.stdin), cast(IO[bytes], self.child.stdout)
        with suppress(OSError), stdout:
            with stdin:
                while line := self.requests.get():
                    with suppress(OSError):  # it has gone; what it wrote, if anything, says why
                        stdin.write(line)
                        stdin.flush()
                    self.sent = True
                    self.replies.put(stdout.readline(LONGEST_REPLY + 1))
            stdout.read(2**16)  # leave the pipe open while it ends

    def exchange(self, line: bytes, timeout: float) -> bytes | None:
        """The line that comes back: empty if the process has ended, and None after a time-out."""
        self.sent = False
        self.requests.put(line)
        deadline = time.monotonic() + timeout
        while True:
            ended = self.child.poll() is not None  # a child of its own may still hold the pipe
            with suppress(Empty):
                return self.replies.get(timeout=min(timeout, 0.2))
            if ended or time.monotonic() > deadline:
                return b"" if ended else None

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(seconds)
        return self.child.returncode is not None

    def stop(self, grace: float = 0) -> None:
        """End its input, wait a little, then kill it and all that it started."""
        family = []
        try:
            with suppress(psutil.Error):
                if self.child.poll() is None:
                    family = psutil.Process(self.child.pid).children(recursive=True)
            self.requests.put(b"")
            self.ends_within(grace)
        finally:
            if hasattr(os, "killpg"):
                with suppress(OSError):
                    os.killpg(self.child.pid, signal.SIGKILL)
            for member in family:
                with suppress(psutil.Error):
                    member.kill()
            self.child.kill()
            self.child.wait()
        self.listener.join(0.5)

    def last_words(self) -> str:
        """The end of its standard error, without the stack frames that would bury the message."""
        lines = self.stderr.decode(errors="replace").splitlines()
        said = [line[:300] for line in lines if line.strip() and not line.startswith("    at ")]
        return "".join(f"\n  | {line}" for line in said[-6:])
