"""The `nlspec` command. Each subcommand's module is imported only when it runs."""

import gc
import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from nlspec.tool.basics.errors import UserError

from .arguments import parser, report_flags


def parsed(arguments: Sequence[str]) -> Namespace:
    try:
        return parser().parse_args(arguments)
    except SystemExit as ended:
        if ended.code and arguments[:1] == ["check"]:
            from .checking import withdraw_reports

            reports = report_flags(arguments)
            withdraw_reports(reports.json, reports.junit_xml, "the command was mistyped")
        raise


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a file gets UTF-8, a terminal what it can show
            own = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if own else "utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # commands make many small lists, and almost no cycles
    options = parsed(sys.argv[1:] if arguments is None else arguments)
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
