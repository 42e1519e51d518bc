"""A child process that we talk to one line at a time, and that cannot hang or flood us."""

import math
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import program_path

CHUNK = 2**16  # bytes
KEPT_BYTES = 4096  # from the start of standard error, and as many from its end
SHOWN_LINES = 4  # from its start, and as many from its end
GRACE = 0.5  # seconds in which a process may end by itself


class Process:
    """A running program. One thread collects its standard error, and another enforces deadlines."""

    def __init__(self, command: list[str], folder: Path, variables: dict[str, str]) -> None:
        try:
            self.child: Any = subprocess.Popen(
                [program_path(command[0]), *command[1:]],
                cwd=folder,
                env=os.environ | variables,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=CHUNK,
                start_new_session=True,
            )
        except OSError as error:
            raise UserError(
                f"cannot start {command[0]}: {error.strerror}. No shell is used, so it must be an "
                'executable on PATH or a path to one. Run a script as in "node impl.js".'
            ) from None
        self.began, self.deadline, self.timed_out = time.monotonic(), math.inf, False
        self.stderr, self.has_replied, self.has_ended = b"", False, False
        self.stopping = Event()
        self.listener = Thread(target=self.collect_stderr, daemon=True)
        self.watchdog = Thread(target=self.watch, daemon=True)
        self.listener.start()
        self.watchdog.start()
        if sys.platform != "win32":
            self.output = select.poll()
            self.output.register(self.child.stdout or 0, select.POLLIN)

    def collect_stderr(self) -> None:
        with self.child.stderr as stream:
            while chunk := os.read(stream.fileno(), CHUNK):
                said = self.stderr + chunk
                is_long = len(said) > 2 * KEPT_BYTES
                self.stderr = said[:KEPT_BYTES] + b"\n" + said[-KEPT_BYTES:] if is_long else said

    def watch(self) -> None:
        """Wait until the process ends, is late or is stopped. Then kill all that it started."""
        while not self.timed_out and not self.stopping.wait(0.05) and self.child.poll() is None:
            self.timed_out = time.monotonic() > self.deadline
        if sys.platform == "win32":
            subprocess.run(f"taskkill /F /T /PID {self.child.pid}", capture_output=True)
        else:
            with suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.child.wait()
        self.has_ended = True

    def write(self, line: bytes, timeout: float) -> None:
        """Send a line. If the process has ended, the next `read` returns nothing."""
        self.deadline = time.monotonic() + timeout
        with suppress(OSError):
            self.child.stdin.write(line)
            self.child.stdin.flush()
        self.deadline = math.inf

    def read(self, longest: int, timeout: float) -> bytes:
        """Return the next line, or nothing if the process ends or times out first."""
        self.deadline = time.monotonic() + timeout
        # A daemon that it started may keep the pipe open. Windows cannot poll a pipe.
        while sys.platform != "win32" and not self.output.poll(100):
            if self.has_ended:
                return b""
        line: bytes = self.child.stdout.readline(longest)
        self.deadline = math.inf
        if self.timed_out and not line.endswith(b"\n"):
            return b""
        self.has_replied |= bool(line)
        return line

    def stop(self) -> None:
        """End its input, give it a moment to finish, and kill whatever is left."""
        self.deadline = time.monotonic() + 2 * GRACE  # in case the pipe is full
        with suppress(OSError):
            self.child.stdin.close()
        self.listener.join(GRACE)
        self.stopping.set()
        self.watchdog.join()
        self.child.stdout.close()

    def ending(self) -> str:
        """Say how a stopped process ended."""
        status = self.child.returncode
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    def last_words(self) -> str:
        """Quote the start and the end of its standard error, either of which may give the cause."""
        lines = self.stderr.decode(errors="replace").expandtabs(4).splitlines()
        said = [line[:300] for line in lines if line.strip() and not line.startswith("    at ")]
        if len(said) > 2 * SHOWN_LINES:
            said[SHOWN_LINES:-SHOWN_LINES] = ["..."]
        return "\n  | ".join([" Standard error:", *said]) if said else ""
