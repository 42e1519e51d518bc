"""`nlspec init`, `nlspec cases` and `nlspec serve`. Each imports only what it needs."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from nlspec.tool.core.errors import UserError


def init(options: Namespace) -> None:
    """Write a file to start from."""
    from nlspec.tool.check.starters import write_new, write_starter

    if options.only and options.what not in ("python", "javascript"):
        raise UserError("--only works only with `nlspec init python` and `nlspec init javascript`.")
    for name in ("pins", "fiction", "set", "seed", "encoding", "timeout"):
        if options.what != "template" and getattr(options, name) not in (None, []):
            raise UserError(f"--{name} works only with `nlspec init template`.")
    if options.what == "template":
        from .lessons import import_lesson

        import_lesson(options)
    elif options.what == "example":
        from nlspec.tool.scoring.example import example

        folder = options.file or Path("example")
        write_new(folder, *example(folder))
    else:
        write_starter(options.what, options.file, options.only)


def cases(options: Namespace) -> None:
    """Print the calls of the worked cases, and of any check named by its id, as requests."""
    from nlspec.tool.check import suite
    from nlspec.tool.core.checks import calls_of
    from nlspec.tool.core.pages import note_of

    named = suite.resolve(options.only, suite.all_checks())
    for check in suite.select(suite.all_checks(), options.only, options.strict):
        if check.kind == "case" or check.id in named:
            source = {"note": note_of(check.rule), "rule": check.rule}
            for step, call in enumerate(calls_of(check)):
                header = {"jsonrpc": "2.0", "id": check.id, "step": step}
                print(json.dumps(header | source | call.as_json()))


def serve(options: Namespace) -> None:
    """Answer JSON-RPC requests as the reference."""
    from nlspec.tool.check import server

    if sys.stdin is None:
        raise UserError("standard input is closed, so there are no requests. Pipe some in.")
    server.serve(sys.stdin.buffer, sys.stdout.buffer)
