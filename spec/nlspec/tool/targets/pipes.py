"""Sending a line to a process and reading one back, without ever waiting longer than we choose."""

import os
import select
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Protocol

from .protocol import LONGEST_REPLY

CHUNK = 2**16


class Pipes(Protocol):
    @property
    def sent(self) -> bool:
        """Whether the last line was taken in full."""

    def send(self, line: bytes) -> None:
        """Begin to send. It does not wait."""

    def receive(self, seconds: float) -> bytes | None:
        """The next line: empty if the output has ended, and None if none has come yet."""

    def end_input(self) -> None: ...

    def close(self) -> None: ...


class PolledPipes:
    """For POSIX, where pipes can be polled. That is faster than handing over to a thread."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self.stdin, self.stdout = stdin, stdout
        os.set_blocking(stdin.fileno(), False)
        self.unsent = memoryview(b"")
        self.unread = bytearray()

    @property
    def sent(self) -> bool:
        return not self.unsent

    def send(self, line: bytes) -> None:
        self.unsent = memoryview(line)
        self.write_some()

    def write_some(self) -> None:
        try:
            self.unsent = self.unsent[os.write(self.stdin.fileno(), self.unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # it has gone; what it wrote, if anything, says why
            self.unsent = memoryview(b"")

    def receive(self, seconds: float) -> bytes | None:
        end = self.unread.find(b"\n") + 1
        if not end:
            writing = [self.stdin] if self.unsent else []
            readable, writable, _ = select.select([self.stdout], writing, [], seconds)
            if writable:
                self.write_some()
            if not readable:
                return None
            chunk = os.read(self.stdout.fileno(), CHUNK)
            self.unread += chunk
            end = self.unread.find(b"\n") + 1
            if not end and chunk and len(self.unread) <= LONGEST_REPLY:
                return None
        line = bytes(self.unread[: end or None])
        del self.unread[: len(line)]
        return line

    def end_input(self) -> None:
        self.stdin.close()

    def close(self) -> None:
        self.stdout.close()


class ThreadedPipes:
    """For Windows. A thread does the reading and writing, and may wait for ever."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self.sent = False
        self.requests: SimpleQueue[bytes] = SimpleQueue()
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self.converse, args=(stdin, stdout), daemon=True).start()

    def converse(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with suppress(OSError), stdout:
            with stdin:
                while line := self.requests.get():
                    with suppress(OSError):  # it has gone; what it wrote, if anything, says why
                        stdin.write(line)
                        stdin.flush()
                    self.sent = True
                    self.replies.put(stdout.readline(LONGEST_REPLY + 1))
            stdout.read(CHUNK)  # leave the pipe open while it ends

    def send(self, line: bytes) -> None:
        self.sent = False
        self.requests.put(line)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self.replies.get(timeout=seconds)
        except Empty:
            return None

    def end_input(self) -> None:
        self.requests.put(b"")

    def close(self) -> None:
        """The thread closes them."""


def pipes_to(stdin: IO[bytes], stdout: IO[bytes]) -> Pipes:
    return PolledPipes(stdin, stdout) if hasattr(select, "poll") else ThreadedPipes(stdin, stdout)
