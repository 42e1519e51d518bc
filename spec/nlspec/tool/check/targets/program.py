"""A target in a process of its own, and when to stop asking one that keeps crashing."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nlref.fiction import Fiction
from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.check.worker import start
from nlspec.tool.check.worker.lesson import fingerprint_of
from nlspec.tool.check.worker.loading import Code
from nlspec.tool.check.worker.serving import ECHO, OUTLINES, SHOW_STACK, USES_REFERENCE
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.fictions import published
from nlspec.tool.core.shells import command_words
from nlspec.tool.core.targets import RIGHT, Frame, GivenUp, PreparedRequest, Reply, Target

from .process import Process
from .protocol import is_right_as_written, read_reply, request_line
from .python_files import code_of, notebook_code, require_exists, split_off_stack

WITH_THE_REFERENCE = f"{USES_REFERENCE}}}\n".encode()


class CircuitBreaker:
    """When to stop asking a target that crashes, hangs or garbles its replies.

    A crash is one strike and a time-out two. A reply forgives the strikes, but not time-outs.
    """

    def __init__(self) -> None:
        self.strikes: Counter[str] = Counter()
        self.timeouts: Counter[str] = Counter()
        self.answered: set[str] = set()
        self.in_a_row = self.in_all = 0

    def note(self, operation: str, reply: Reply) -> None:
        """Count the strikes for a reply."""
        if reply.kind != "broken":
            self.answered.add(operation)
            self.strikes[operation] = self.in_a_row = 0
            return
        strikes = 2 if reply.timed_out else 1
        self.strikes[operation] += strikes
        self.in_a_row += strikes
        self.in_all += strikes
        if reply.timed_out:
            self.timeouts[operation] += 1

    def has_tripped(self, operation: str) -> bool:
        """Tell whether to stop asking for an operation."""
        allowed = 6 if operation in self.answered else 2
        return (
            self.strikes[operation] >= allowed
            or self.timeouts[operation] >= 2
            or self.in_a_row >= 8
            or self.in_all >= 40
        )


class TimeoutOnlyBreaker(CircuitBreaker):
    """Trips only at a time-out. It is for experiments, which have a budget of their own."""

    def has_tripped(self, operation: str) -> bool:
        return any(self.timeouts.values())


class Program(Target):
    """A target that speaks the protocol.

    Its process is started when needed, and again after a crash.
    """

    def __init__(
        self,
        command: list[str],
        name: str,
        timeout: float,
        tolerance: float = TOLERANCE,
        folder: Path | None = None,
    ) -> None:
        self.command, self.name, self.timeout = command, name, timeout
        self.tolerance = tolerance
        self.folder = folder or Path.cwd()  # fixed now, since a user's tests may change folder
        self.process: Process | None = None
        self.breaker = CircuitBreaker()
        self.number = 0
        self.uses_reference = False
        self.file: Path | None = None  # of a Python target
        self.is_lesson = False
        self.preamble = b""  # what each of its processes is sent before any request
        self.variables: dict[str, str] = {}  # what is added to their environment
        self.hash_seed: int | None = None  # of the next process, if not as in our environment

    @contextmanager
    def experiment(self, breaker: CircuitBreaker) -> Iterator[None]:
        """Use another breaker for a while, so that an experiment's crashes do not count later."""
        breaker.answered |= self.breaker.answered
        usual, self.breaker = self.breaker, breaker
        try:
            yield
        finally:
            self.breaker = usual

    @classmethod
    def from_shell(cls, command: str, timeout: float, tolerance: float = TOLERANCE) -> "Program":
        """Make a program from a command as it was typed."""
        try:
            words = command_words(command)
        except ValueError as error:
            raise UserError(f"cannot split the command {command!r}: {error}.") from None
        if not words:
            raise UserError('the command is empty. Give one such as "node impl.js".')
        return cls(words, command, timeout, tolerance)

    @classmethod
    def from_python(
        cls,
        target: str,
        python: str | None,
        timeout: float,
        as_lesson: bool = False,
        tolerance: float = TOLERANCE,
        fiction: Fiction | None = None,
        encoding: str | None = None,
    ) -> "Program":
        """Serve a Python file or module. A lesson is taken to be written for `fiction`."""
        program = cls.hosted(target, python, timeout, tolerance)
        if as_lesson:
            if not Path(target).is_file():
                raise UserError(f"there is no file {target}. Check the path.")
            code = code_of(Document(Path(target), encoding))
            program.hand("lesson", code, fingerprint=fingerprint_of(asdict(fiction or published())))
        else:
            require_exists(target)
            if notebook := notebook_code(target, encoding):
                program.hand("notebook", notebook)
        program.file, program.is_lesson = Path(target), as_lesson
        outlines = {name: operation.outline for name, operation in OPERATIONS.items()}
        program.variables[OUTLINES] = json.dumps(outlines)
        return program

    @classmethod
    def hosted(
        cls, target: str, python: str | None, timeout: float, tolerance: float = TOLERANCE
    ) -> "Program":
        """Make the program that runs Python code: host/start.py, under the target's interpreter."""
        command = [python or sys.executable, "-B", start.__file__, target]
        return cls(command, target, timeout, tolerance)

    def hand(self, use: str, code: Code, **more: Any) -> None:
        """Give the host a document's code, for one of the uses in `host.serving.loaded`."""
        self.command.append(use)
        self.preamble = json.dumps({"code": code, **more}).encode() + b"\n"

    def start(self) -> Process:
        """Start a process of the program."""
        seeded = {} if self.hash_seed is None else {"PYTHONHASHSEED": str(self.hash_seed)}
        try:
            return Process(self.command, self.folder, self.preamble, self.variables | seeded)
        except OSError as error:
            raise UserError(
                f"cannot start {self.command[0]}: {error.strerror}. It must be an executable on "
                'PATH or a path to one; no shell is used. Run a script as in "node impl.js".'
            ) from None

    def ask(self, request: Request) -> Reply:
        return self.ask_some([request], by_bytes=False)[0]

    def ask_each(self, requests: Sequence[Request]) -> Iterator[Reply]:
        done = 0
        while done < len(requests):
            replies = self.ask_some(requests[done:], by_bytes=True)
            done += len(replies)
            yield from replies

    def arguments_after(self, request: Request) -> Any:
        if not self.file or self.is_lesson:
            return None
        reply = self.ask(PreparedRequest(request.operation + ECHO, request.params, ()))
        return reply.value if reply.kind == "answer" else None

    def ask_some(self, requests: Sequence[Request], by_bytes: bool) -> list[Reply]:
        """Return the replies to the first few requests, as far as a crash.

        If `by_bytes`, a reply that is spelt as expected is not parsed, and stands as RIGHT.
        """
        if self.breaker.has_tripped(requests[0].operation):
            raise GivenUp
        # Triple the time-out at start-up, unless the target has already timed out there.
        starting = self.process is None
        slow = starting and (self.breaker.answered or not self.number)
        timeout, began = self.timeout * (3 if slow else 1), time.monotonic()
        process = self.process = self.process or self.start()
        numbered = enumerate(requests[:1] if starting else requests, start=self.number + 1)
        lines = [request_line(number, request) for number, request in numbered]
        replies: list[Reply] = []
        for request, line in zip(requests, process.exchange(lines, timeout), strict=False):
            self.number += 1
            if line and line.endswith(WITH_THE_REFERENCE):
                self.uses_reference = True
                line = line.removesuffix(WITH_THE_REFERENCE) + b"}\n"
            if by_bytes and line and is_right_as_written(self.number, request, line):
                reply = RIGHT
            elif line:
                reply = read_reply(self.number, line, self.tolerance)
            else:
                reply = self.silence(process, line is None, timeout)
            if reply.kind == "broken":
                reply = self.after_crash(process, reply, time.monotonic() - began)
            if reply is not RIGHT or not replies:  # to note more right ones would change nothing
                self.breaker.note(request.operation, reply)
            replies.append(reply)
            if reply.kind == "broken":
                break
        return replies

    def after_crash(self, process: Process, reply: Reply, seconds: float) -> Reply:
        """Stop a process that crashed, hung or garbled a reply, and add its last words to the
        reply.
        """
        ended_at_once = self.number == 1 and not reply.timed_out and process.ends_within(0.2)
        process.stop()
        self.process = None
        if ended_at_once:
            self.require_it_starts(2 * seconds + 0.3)
        message = f"It {reply.value}"
        if said := process.last_words():
            message += f" Standard error:{said}"
        return replace(reply, value=message)

    def require_it_starts(self, seconds: float) -> None:
        """Raise UserError if the program ends before it is asked anything.

        That is a failure to start, and is not reported as a crash.
        """
        idle = self.start()
        try:
            ended = idle.ends_within(min(seconds, 3 * self.timeout))
        finally:
            idle.stop()
        if ended:
            cure = "It must load, and then read requests until its input ends."
            if self.file and b"ModuleNotFoundError" in idle.stderr:
                cure = "Install what it imports, or give the path of its file."
            elif self.file:
                cure = 'It must load with no input: put trials under `if __name__ == "__main__":`.'
            raise UserError(
                f"{self.name} {ending(idle)} before it was asked anything. {cure}"
                + idle.last_words()
            )

    def silence(self, process: Process, timed_out: bool, timeout: float) -> Reply:
        """Make the reply for a process that ended or timed out without one."""
        if not timed_out:
            return Reply("broken", f"{ending(process)} without a reply.", failure="crashed")
        stack: tuple[Frame, ...] = ()
        if self.file:  # the reading and the flushing are our host's, so they are not in question
            process.stop(grace=1, signal=SHOW_STACK)
            process.stderr, stack = split_off_stack(process.stderr)
            cure = "Does a loop never end? If it is only slow, give it a longer timeout."
        elif process.is_sending:
            cure = "Does it read its input a line at a time?"
        else:
            cure = (
                "Does it read a line at a time, and end and flush each reply? If slow: --timeout."
            )
        why = ", which includes time to start" if timeout > self.timeout else ""
        message = f"gave no reply in {timeout:g} s{why}. {cure}"
        return Reply("broken", message, failure="timed out", stack=stack)

    def reset(self) -> None:
        process, self.process, self.hash_seed = self.process, None, None
        if process:
            process.stop(grace=0.5)

    def restart(self, hash_seed: int) -> None:
        self.reset()
        self.hash_seed = hash_seed


def ending(process: Process) -> str:
    """Say how a process ended."""
    if not process.ends_within(1):
        return "closed its standard output"
    status = process.child.returncode
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
