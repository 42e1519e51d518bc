"""The `nlspec` command. Each subcommand's module is imported only when it runs."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from nlspec.tool.basics.errors import UserError

from .arguments import parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file gets UTF-8, a terminal what it can show
            own = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if own else "utf-8", errors="backslashreplace")
    options = parser().parse_args(arguments)
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):  # so that children are stopped too
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        status = getattr(import_module(f".{options.module}", __name__), options.command)(options)
        sys.stdout.flush()
        return int(status or 0)
    except UserError as error:
        from nlspec.tool.basics.display import plain_lines

        print(f"nlspec: {plain_lines(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("nlspec: interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
