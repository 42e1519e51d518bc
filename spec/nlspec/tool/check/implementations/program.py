"""An implementation in a process of its own, which speaks the protocol."""

import time
from copy import copy
from pathlib import Path
from typing import Any

import orjson

from nlspec.contract.operations import Request
from nlspec.tool.check.replies import Implementation, Reply
from nlspec.tool.check.worker.serving import OUT_OF_MEMORY, TIMED_OUT
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import command_words

from .process import Process
from .protocol import ProtocolError, error_reply, parse_reply, request_line

START_FACTOR = 3  # Starting may take this many time-outs.
PROBE = b'{"jsonrpc":"2.0","id":1,"method":"no_such_operation","params":{}}\n'


class Program(Implementation):
    """A program that is started when it is first asked, and again after it crashes or hangs."""

    longest_reply = 4 * 2**20  # bytes, which is over four times what a right reply needs
    is_guarded = False  # whether it ends itself if it is too slow or uses too much memory

    def __init__(self, command: list[str], name: str, timeout: float) -> None:
        super().__init__()
        self.command, self.name, self.timeout = command, name, timeout
        self.folder = Path.cwd()  # This is fixed now, since a user's test may change folder.
        self.variables = {"PYTHONHASHSEED": "0"}  # so that a Python program's runs are alike
        self.process: Any = None
        self.is_waiting = False  # whether a reply is outstanding
        self.is_known_to_start = self.is_guarded
        self.number = 0  # the id of the last request
        self.longest_answered = 0  # the size of the longest request that got a reply

    @classmethod
    def from_command(cls, command: str, timeout: float) -> "Program":
        try:
            words = command_words(command)
        except ValueError as error:
            raise UserError(f"cannot split the command {command!r}: {error}.") from None
        if not words:
            raise UserError('the command is empty. Give one such as "node impl.js".')
        return cls(words, command, timeout)

    def fresh(self, hash_seed: int) -> "Program":
        twin = copy(self)
        Implementation.__init__(twin)
        twin.process, twin.is_waiting = None, False
        twin.variables = self.variables | {"PYTHONHASHSEED": str(hash_seed)}
        return twin

    def start(self) -> None:
        if not self.process:
            self.history.clear()
            self.process = Process(self.command, self.folder, self.variables)

    def close(self) -> None:
        process, self.process, self.is_waiting = self.process, None, False
        if process:
            process.stop()

    @property
    def time_allowed(self) -> float:
        """The seconds to wait. A guarded program gets one more, in which to end itself."""
        return self.timeout * (1 if self.process.has_replied else START_FACTOR) + self.is_guarded

    def wait_until_ready(self) -> None:
        """Do whatever a new process needs before its first request."""

    def send(self, request: Request) -> None:
        if self.is_waiting:  # The last exchange was interrupted, for example by pytest-timeout.
            self.close()
        self.start()
        self.is_waiting = True
        if not self.process.has_replied:
            self.wait_until_ready()
        self.history.append(request)
        self.number += 1
        self.process.write(request_line(self.number, request), self.time_allowed)

    def receive(self, expected: Any = None) -> Reply:
        right = b'{"jsonrpc":"2.0","id":%d,"result":%b}\n' % (self.number, orjson.dumps(expected))
        line = self.process.read(self.longest_reply, self.time_allowed)
        self.is_waiting = False
        reply = Reply("answer", expected) if line == right else self.reply_in(line, self.number)
        if self.process:
            self.is_known_to_start, self.process.stderr = True, b""
            self.longest_answered = max(self.longest_answered, len(self.history[-1].params))
        return reply

    def reply_in(self, line: bytes, number: int) -> Reply:
        """Read a line. If it is not a valid reply, stop the process and say what happened."""
        process, timed_out = self.process, self.process.timed_out
        if line:
            try:
                return self.reply_from(parse_reply(number, line))
            except ProtocolError as error:
                self.close()
                return Reply("broke the protocol", f"{error}{process.last_words()}")
        self.close()
        if not self.is_known_to_start:
            self.require_it_starts(timed_out, time.monotonic() - process.began)
        status = process.child.returncode if self.is_guarded else None
        if status == OUT_OF_MEMORY:
            kind = "filled its memory"
            message = "It used more memory than any answer needs. Does a loop never end?"
        elif timed_out or status == TIMED_OUT:
            kind, seconds = "timed out", self.timeout * (1 if process.has_replied else START_FACTOR)
            message = f"It gave no reply in {seconds:g} s. Does a loop never end? "
            message += "If it is only slow, raise --timeout."
        else:
            kind, message = "crashed", f"It {process.ending()} without a reply."
        return Reply(kind, message + process.last_words())

    def reply_from(self, message: dict[str, Any]) -> Reply:
        error = message.get("error")
        return error_reply(error) if error else Reply("answer", message["result"])

    def require_it_starts(self, timed_out: bool, seconds: float) -> None:
        """After the first request got no reply, find out whether the program can run at all."""
        process = Process(self.command, self.folder, self.variables)
        try:
            if timed_out:
                process.write(PROBE, self.timeout)
            line = process.read(self.longest_reply, self.timeout if timed_out else 2 * seconds)
            is_silent = process.timed_out
        finally:
            process.stop()
        if timed_out and is_silent:
            raise UserError(
                f"{self.name} does not reply to any request. It must read one line at a time, and "
                "end and flush each reply. If it is only slow to start, raise "
                f"--timeout.{process.last_words()}"
            )
        if not timed_out and not is_silent and not line:
            raise UserError(
                f"{self.name} {process.ending()} before it was asked anything. It must read "
                f"requests until its input ends.{process.last_words()}"
            )
        self.is_known_to_start = True
