"""The `nlspec` command. Each subcommand's module is imported only when it runs."""

import errno
import gc
import io
import os
import signal
import sys
import traceback
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import on_windows

from .arguments import parse, report_flags

TROUBLE, PIPE_CLOSED = 2, 141  # exit statuses


class Stopped(KeyboardInterrupt):
    """A signal other than Ctrl-C's asks the command to stop. Its argument is the signal."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status. Any trouble becomes one message."""
    prepare_process()
    try:
        if sys.stdout is None:
            raise UserError("standard output is closed. To discard it, send it to the null device.")
        try:
            options = parsed(sys.argv[1:] if arguments is None else arguments)
            module = import_module(f".{options.module}", __name__)
            return int(getattr(module, options.command)(options) or 0)
        finally:
            sys.stdout.flush()
            gc.freeze()  # or Python would spend a while on collecting garbage as it exits
    except KeyboardInterrupt as interrupt:
        complain("interrupted.")
        return end_by(interrupt.args[0] if isinstance(interrupt, Stopped) else signal.SIGINT)
    except Exception as error:
        if isinstance(error, OSError):
            drop_unwritten_output()
        if is_a_closed_pipe(error):  # as after `| head`
            return PIPE_CLOSED
        message = explained(error)
    complain(message)  # only now, when the memory that the error held on to is free
    return TROUBLE


def prepare_process() -> None:
    """Set up the output's encoding, the garbage collector and the signals that stop a run."""
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file gets UTF-8, a terminal what it can show
            own = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if own else "utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # commands make many small lists, and almost no cycles
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):  # so that children are stopped too
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), stop)


def stop(number: int, frame: object) -> None:
    raise Stopped(number)


def end_by(number: int) -> int:
    """End by a signal, so that a shell stops its loop. Windows has only the exit status for it."""
    if not on_windows():
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    return 128 + number


def parsed(arguments: Sequence[str]) -> Namespace:
    """Parse the arguments. A mistyped check first takes the verdict out of earlier reports."""
    try:
        return parse(arguments)
    except SystemExit as ended:
        if ended.code and arguments[:1] == ["check"]:
            from .checking import withdraw_reports

            withdraw_reports(report_flags(arguments), "the command was mistyped")
        raise


def is_a_closed_pipe(error: Exception) -> bool:
    """Tell whether the reader of our output has gone. Windows calls that an invalid argument."""
    if on_windows() and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def drop_unwritten_output() -> None:
    """Discard output that cannot be written, or Python would try again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def explained(error: Exception) -> str:
    """Word an error for the user, with its cure and no traceback."""
    if isinstance(error, UserError):
        return str(error)
    if sys.flags.dev_mode:
        raise error
    if isinstance(error, MemoryError):
        return "there is not enough memory. Use a smaller corpus or smaller files, or free some."
    if isinstance(error, OSError):
        what = f"use {error.filename}" if error.filename else "read the input or write the output"
        return (
            f"cannot {what}: {error.strerror or error}. Check the path, and the room on the disk."
        )
    last = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"an internal error at {Path(last.filename).name}:{last.lineno}: {type(error).__name__}: "
        f"{str(error)[:300]}. Please report it. `python -X dev -m nlspec` shows more."
    )


def complain(message: str) -> None:
    """Print an error message on standard error."""
    from nlspec.tool.core.display import plain_lines

    with suppress(OSError):
        print(f"nlspec: {plain_lines(message)}", file=sys.stderr)
