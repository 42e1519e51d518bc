"""The `nlspec` command. The module of a subcommand is imported only when that subcommand runs."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import on_windows

from .arguments import parse, report_flags

USAGE_ERROR, PIPE_CLOSED = 2, 141  # exit statuses


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status. An error becomes a message, not a traceback."""
    prepare_process()
    try:
        return run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt as interrupt:
        print_error("interrupted.")
        number = interrupt.args[0] if interrupt.args else signal.SIGINT
        if not on_windows():  # Ending by the same signal tells a shell to stop its loop.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        return 128 + number
    except Exception as error:
        if is_closed_pipe(error):  # as after `| head`
            return PIPE_CLOSED
        message = message_for(error)
    print_error(message)  # By now, the memory that the error held is free again.
    return USAGE_ERROR


def prepare_process() -> None:
    """Set up the output's encoding, the garbage collector and the signals that stop a run."""
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A terminal keeps its encoding. Files get UTF-8.
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # The commands make many small lists, and almost no cycles.
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, interrupt)


def interrupt(number: int, frame: object) -> None:
    """Treat a signal like Ctrl-C, so that child processes are stopped too."""
    raise KeyboardInterrupt(number)


def run(arguments: Sequence[str]) -> int:
    if sys.stdout is None:
        raise UserError("standard output is closed. To discard it, send it to the null device.")
    try:
        options = parse(arguments)
        module = import_module(f".{options.module}", __name__)
        return int(getattr(module, options.command)(options) or 0)
    except SystemExit as ended:
        if ended.code and arguments[:1] == ["check"]:
            from .checking import clear_verdicts

            clear_verdicts(report_flags(arguments), "the command line was not valid")
        raise
    finally:
        gc.freeze()  # Otherwise Python would spend a while collecting garbage as it exits.
        flush_output()


def flush_output() -> None:
    """Write what is left of the output. If that fails, discard it, or Python would try again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def is_closed_pipe(error: Exception) -> bool:
    """Tell whether the reader of our output has gone. Windows calls that an invalid argument."""
    if on_windows() and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def message_for(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    if sys.flags.dev_mode:
        raise error
    if isinstance(error, MemoryError):
        return "there is not enough memory. Use a smaller corpus or smaller files."
    if isinstance(error, OSError):
        return f"cannot read or write a file: {error}. Check the path and the free disk space."
    return (
        f"an internal error occurred: {repr(error)[:300]}. Please report it, with the traceback "
        "that you get by running `python -X dev -m nlspec` with the same arguments."
    )


def print_error(message: str) -> None:
    from nlspec.tool.core.display import plain_lines

    with suppress(OSError):
        print(f"nlspec: {plain_lines(message)}", file=sys.stderr)
