"""`nlspec init`, `show`, `cases` and `serve`: what a porter needs beside the check."""

import json
import shlex
import sys
import textwrap
from argparse import Namespace
from pathlib import Path

import nlref
from nlspec.tool.basics.display import grid, plain
from nlspec.tool.basics.errors import UserError
from nlspec.tool.checking import suite
from nlspec.tool.model.compare import describe_shape
from nlspec.tool.model.operations import OPERATIONS
from nlspec.tool.readers import pages
from nlspec.tool.reports.export import call_data
from nlspec.tool.reports.terminal import WIDTH, example_text
from nlspec.tool.starters import starter
from nlspec.tool.targets import host


def init(options: Namespace) -> None:
    usual = {"python": "impl.py", "javascript": "impl.js", "fiction": "fiction.toml"}
    path, text = options.file or Path(usual[options.sort]), starter(options.sort)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UserError(
            f"{path} exists and is left as it is. Name another file after `{options.sort}`."
        ) from None
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}.") from None
    then = {
        "python": ["check", str(path)],
        "javascript": ["check", "--cmd", shlex.join(["node", str(path)])],
        "fiction": ["tables", "--fiction", str(path)],
    }
    print(plain(f"Wrote {path}. Next: nlspec {shlex.join(then[options.sort])}"))


def show(options: Namespace) -> None:
    """Each rule with its first case. Of a single rule or case, every case."""
    if options.name is None:
        print(grid(["note", "title"], [[note, page.title] for note, page in pages.pages().items()]))
        print(
            "\n"
            + grid(
                ["operation", "purpose"], [[o.signature, o.purpose] for o in OPERATIONS.values()]
            )
        )
        return
    chosen = suite.select(pages.cases(), [options.name], strict=True)
    for name in suite.resolve([options.name], chosen):
        if operation := OPERATIONS.get(name):
            print(
                f"{operation.signature} -> {describe_shape(operation.shape)}\n{operation.purpose}\n"
            )
        elif name in pages.NOTES:
            print(f"{name}: {pages.pages()[name].title}\n")
    ids = dict.fromkeys(case.rule for case in chosen)
    for rule in ids:
        print(f"{rule}\n{textwrap.fill(pages.rules()[rule].sentence, WIDTH)}")
        own = [case for case in chosen if case.rule == rule]
        print("\n".join(map(example_text, own if len(ids) == 1 else own[:1])) + "\n")
    print(
        "`nlspec show RULE` gives all of a rule's cases, and `nlspec cases --only RULE` their JSON."
    )


def cases(options: Namespace) -> None:
    """Each line is also a request, so that it can be piped to an implementation as it is."""
    for case in suite.select(pages.cases(), options.only, options.strict):
        for step, call in enumerate(case.calls):
            about = {
                "jsonrpc": "2.0",
                "id": case.id,
                "step": step,
                "note": pages.note_of(case.rule),
            }
            print(json.dumps(about | {"rule": case.rule} | call_data(call)))


def serve(options: Namespace) -> None:
    operations = {name: getattr(nlref, name) for name in OPERATIONS}
    host.serve(operations.get, sys.stdin.buffer, sys.stdout.buffer)
