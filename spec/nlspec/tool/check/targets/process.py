"""A child process that is asked a line at a time, and that cannot hang or flood us.

A thread does the reading and writing, since only that can be given a time-out on every system. It
takes many lines at once, so that handing over to it costs little.
"""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, cast

from nlspec.tool.core.pool import descendants, kill, kill_group, unwatch, watch
from nlspec.tool.core.shells import program_path

from .protocol import LONGEST_REPLY

CHUNK = 2**16  # bytes
MOST_AT_ONCE = 2**20  # bytes of replies, after which an exchange is cut short
KEPT_OF_STDERR = 4096  # bytes from its start, and as many from its end
SHOWN_OF_STDERR = 4  # lines, likewise
QUOTED = "\n  | "  # before each of those lines
POLL_SECONDS = 0.1


class Exchange:
    """Some lines to send, one after another, and the replies that have come so far."""

    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines
        self.replies: list[bytes] = []
        self.unfinished = Lock()  # the thread releases it
        self.unfinished.acquire()


class Process:
    """A running target, with one thread for its requests and replies and one for its standard
    error.
    """

    def __init__(
        self, command: list[str], folder: Path, preamble: bytes, variables: dict[str, str]
    ) -> None:
        self.child = subprocess.Popen(
            [program_path(command[0]), *command[1:]],
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=CHUNK,
            start_new_session=True,
        )
        watch(self.child.pid)
        self.stderr = b""  # since its last reply
        self.is_sending = False  # whether it has yet to take all of a line
        self.exchanges: SimpleQueue[Exchange | None] = SimpleQueue()  # None ends its input
        self.listener = Thread(target=self.keep_stderr, daemon=True)
        Thread(target=self.talk, args=(preamble,), daemon=True).start()
        self.listener.start()

    def talk(self, preamble: bytes) -> None:
        """Send the preamble, carry out each exchange, and close the pipes. It may wait for ever."""
        stdin, stdout = cast(IO[bytes], self.child.stdin), cast(IO[bytes], self.child.stdout)
        with suppress(OSError), stdout:
            with stdin:
                send(preamble, stdin)
                while exchange := self.exchanges.get():
                    self.carry_out(exchange, stdin, stdout)
                    exchange.unfinished.release()
            stdout.read(CHUNK)  # leave the pipe open while it ends

    def carry_out(self, exchange: Exchange, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        """Send each line and read its reply, until one is no JSON object or they are too many."""
        size = 0
        for line in exchange.lines:
            self.is_sending = True
            send(line, stdin)
            self.is_sending = False
            reply = stdout.readline(LONGEST_REPLY + 1)
            exchange.replies.append(reply)
            size += len(reply)
            if reply[:1] != b"{" or size > MOST_AT_ONCE:
                return
            self.stderr = b""

    def keep_stderr(self) -> None:
        """Read its standard error to the end, and keep only the first and the last of it."""
        with cast(IO[bytes], self.child.stderr) as stream:
            while chunk := os.read(stream.fileno(), CHUNK):
                said = self.stderr + chunk
                if len(said) > 2 * KEPT_OF_STDERR:
                    said = said[:KEPT_OF_STDERR] + b"\n" + said[-KEPT_OF_STDERR:]
                self.stderr = said

    def exchange(self, lines: list[bytes], timeout: float) -> list[bytes | None]:
        """Send the lines in turn, and return the replies to one or more of them.

        The last is empty if the process has ended, and None if it gave no reply in time.
        """
        exchange = Exchange(lines)
        self.exchanges.put(exchange)
        answered, deadline, has_ended = 0, time.monotonic() + timeout, False
        while not exchange.unfinished.acquire(timeout=min(timeout, POLL_SECONDS)):
            if len(exchange.replies) > answered:
                answered, deadline = len(exchange.replies), time.monotonic() + timeout
            elif has_ended:  # but a child of its own still holds the pipe
                return [*exchange.replies[:answered], b""]
            elif time.monotonic() > deadline:
                return [*exchange.replies[:answered], None]
            has_ended = self.child.poll() is not None
        return [*exchange.replies]

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(seconds)
        return self.child.returncode is not None

    def stop(self, grace: float = 0, signal: int | None = None) -> None:
        """End its input or send a signal, give it `grace` seconds to end, and kill it and all that
        it started.
        """
        family = []
        try:
            if self.child.poll() is None:
                family = descendants(self.child.pid)
            if signal:
                self.child.send_signal(signal)
                self.ends_within(grace)
            elif grace:  # or else a closed pipe might add to its last words
                self.exchanges.put(None)
                self.listener.join(min(grace, POLL_SECONDS))  # which notices its end soonest
                self.ends_within(grace)
        finally:
            kill_group(self.child.pid)
            kill(family)
            self.child.kill()
            self.child.wait()
            unwatch(self.child.pid)
            self.exchanges.put(None)
        self.listener.join(0.5)

    def last_words(self) -> str:
        """Return the start and the end of its standard error, either of which may say why."""
        lines = self.stderr.decode(errors="replace").expandtabs(4).splitlines()
        said = [line[:300] for line in lines if line.strip() and not line.startswith("    at ")]
        if len(said) > 2 * SHOWN_OF_STDERR + 1:
            said = [*said[:SHOWN_OF_STDERR], "...", *said[-SHOWN_OF_STDERR:]]
        return "".join(QUOTED + line for line in said)


def send(line: bytes, stdin: IO[bytes]) -> None:
    """Write a line and flush it. A process that has gone is no error here."""
    try:
        stdin.write(line)
        stdin.flush()
    except OSError:
        pass  # it has gone; what it wrote, if anything, says why
