"""An implementation in a process of its own, which speaks the protocol."""

import time
from copy import copy
from pathlib import Path
from typing import Any

import orjson

from nlspec.contract.operations import Request
from nlspec.tool.check.replies import Implementation, Reply
from nlspec.tool.check.worker.serving import FULL, TIMED_OUT
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import command_words

from .process import Process
from .protocol import ProtocolError, parse_reply, reply_of, request_line

START_FACTOR = 3  # starting may take this many time-outs
PROBE = b'{"jsonrpc":"2.0","id":1,"method":"no_such_operation","params":{}}\n'


class Program(Implementation):
    """A program that is started when it is first asked, and again after it crashes or hangs."""

    longest_reply = 4 * 2**20  # bytes, which is over four times what a right reply needs
    is_guarded = False  # whether it ends itself if it is too slow or too large

    def __init__(self, command: list[str], name: str, timeout: float) -> None:
        super().__init__()
        self.command, self.name, self.timeout = command, name, timeout
        self.folder = Path.cwd()  # fixed now, since a user's test may change folder
        self.variables: dict[str, str] = {}
        self.process: Any = None
        self.is_starting = True  # whether the process has yet to reply
        self.is_waiting = False  # whether a reply is outstanding
        self.is_known_to_start = False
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
        twin.process, twin.variables = None, self.variables | {"PYTHONHASHSEED": str(hash_seed)}
        return twin

    def start(self) -> None:
        if self.process:
            return
        self.is_starting, self.is_waiting = True, False
        self.history.clear()
        try:  # A fixed hash seed makes a Python program answer alike from run to run.
            variables = {"PYTHONHASHSEED": "0"} | self.variables
            self.process = Process(self.command, self.folder, variables)
        except OSError as error:
            raise UserError(
                f"cannot start {self.command[0]}: {error.strerror}. It must be an executable on "
                'PATH or a path to one, since no shell is used. Run a script as in "node impl.js".'
            ) from None

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            process.stop()

    @property
    def time_allowed(self) -> float:
        """The seconds to wait. A program that times itself out gets a little more."""
        return self.timeout * (START_FACTOR if self.is_starting else 1) + self.is_guarded

    def prepare(self) -> None:
        """Make sure that a process is ready for a request."""
        if self.is_waiting:  # the last exchange was interrupted, as by pytest-timeout
            self.close()
        self.start()

    def send(self, request: Request) -> None:
        if self.is_waiting or not self.process or self.is_starting:
            self.prepare()
        self.history.append(request)
        self.number += 1
        self.is_waiting = True
        self.process.write(request_line(self.number, request), self.time_allowed)

    def receive(self, expected: Any = None) -> Reply:
        right = b'{"jsonrpc":"2.0","id":%d,"result":%b}\n' % (self.number, orjson.dumps(expected))
        line = self.process.read(self.longest_reply, self.time_allowed)
        self.is_waiting = False
        reply = Reply("answer", expected) if line == right else self.reply_in(line, self.number)
        if self.process:
            self.is_starting, self.is_known_to_start, self.process.stderr = False, True, b""
            self.longest_answered = max(self.longest_answered, len(self.history[-1].params))
        return reply

    def reply_in(self, line: bytes, number: int) -> Reply:
        """Read a line. If it is not a valid reply, stop the process and say what happened."""
        process, problem = self.process, ""
        try:
            if len(line) == self.longest_reply:
                problem = "It wrote an endless line. End each reply with a newline."
            elif line:
                return self.reply_from(parse_reply(number, line))
        except ProtocolError as error:
            problem = str(error)
        timed_out = process.timed_out
        self.close()
        status = process.child.returncode if self.is_guarded else None
        timed_out |= status == TIMED_OUT
        if problem:
            return Reply("broke the protocol", problem + process.last_words())
        if not self.is_known_to_start:
            self.require_it_starts(timed_out, time.monotonic() - process.began)
        if status == FULL:
            message = "It used more memory than any answer needs. Does a loop never end?"
            return Reply("filled its memory", message + process.last_words())
        if timed_out:
            factor = START_FACTOR if self.is_starting else 1
            advice = "Does a loop never end? If it is only slow, raise --timeout."
            message = f"It gave no reply in {self.timeout * factor:g} s. {advice}"
            return Reply("timed out", message + process.last_words())
        return Reply("crashed", f"It {process.ending()} without a reply.{process.last_words()}")

    def reply_from(self, message: dict[str, Any]) -> Reply:
        return reply_of(message)

    def require_it_starts(self, timed_out: bool, seconds: float) -> None:
        """After a first request failed, find out whether the program can answer anything at all."""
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
                f"{self.name} replies to nothing. It must read one line at a time, and end and "
                f"flush each reply. If it is slow to start, raise --timeout.{process.last_words()}"
            )
        if not timed_out and not is_silent and not line:
            raise UserError(
                f"{self.name} {process.ending()} before it was asked anything. It must read "
                f"requests until its input ends.{process.last_words()}"
            )
        self.is_known_to_start = True
