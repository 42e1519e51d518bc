"""`nlspec init`, `show`, `cases` and `serve`: what a porter needs beside the check."""

import json
import os
import sys
from argparse import Namespace
from pathlib import Path
from textwrap import indent
from typing import Any

from nlspec.contract import schemas
from nlspec.contract.operations import OPERATIONS
from nlspec.contract.shapes import describe
from nlspec.tool.check import server, suite
from nlspec.tool.check.starters import starter
from nlspec.tool.core import display, pages
from nlspec.tool.core.checks import Check, calls_of
from nlspec.tool.core.display import abridge, grid, plain, wrapped
from nlspec.tool.core.errors import UserError, suggestion
from nlspec.tool.core.files import FileKind, make_folder, write
from nlspec.tool.core.shells import as_argument, command_text, quoted
from nlspec.tool.explain.calls import call_text
from nlspec.tool.scoring.example import example

USUAL_NAMES = {
    "python": "impl.py",
    "javascript": "impl.js",
    "fiction": "fiction.toml",
    "example": "example",
}
NEW_FILE = FileKind("a new file", is_users_own=True)


def init(options: Namespace) -> None:
    """Run `nlspec init`, which overwrites nothing."""
    if options.only and options.what not in ("python", "javascript"):
        raise UserError("--only goes with python or javascript.")
    if options.what == "template":
        from .lessons import import_lesson

        import_lesson(options)
        return
    for name in ("pins", "fiction", "set", "seed", "encoding", "timeout"):
        if getattr(options, name) not in (None, []):
            raise UserError(f"--{name} goes with `nlspec init template`.")
    path = options.file or Path(USUAL_NAMES[options.what])
    if not can_run(options.what, path.suffix):
        usual = USUAL_NAMES[options.what]
        raise UserError(f"{path} could not be checked under that name. End it as {usual} ends.")
    if options.what == "example":
        files, commands = example(path)
    else:
        chosen = suite.select(suite.all_checks(), options.only, strict=False)
        files = {path: starter(options.what, {check.operation for check in chosen})}
        only = [f"--only={name}" for name in options.only]
        commands = [[*next_command(options.what, as_argument(str(path))), *only]]
    for each in files:
        if os.path.lexists(each):
            raise UserError(
                f"{each} exists and is left as it is. Give another name after `{options.what}`."
            )
    if options.what == "example":
        make_folder(path)
    for each, text in files.items():
        write(each, text, NEW_FILE)
    lines = [plain(quoted(["nlspec", *command])) for command in commands]
    separator = " " if len(lines) == 1 else "\n  "
    print(separator.join([f"Wrote {plain(str(path))}. Next:", *lines]))


def can_run(what: str, suffix: str) -> bool:
    """Tell whether a starter runs from a file with this suffix."""
    if what == "javascript":
        return suffix not in (".mjs", ".json", ".node")  # Node.js reads any other as CommonJS
    return what != "python" or suffix == ".py"


def next_command(what: str, file: str) -> list[str]:
    """Return the words of the command to run on a new starter."""
    if what == "fiction":
        return ["tables", "--fiction", file]
    return ["check", file] if what == "python" else ["check", "--cmd", command_text(["node", file])]


def show(options: Namespace) -> None:
    """Run `nlspec show`: print each rule with its example and laws, or one with all its cases."""
    if options.schema:
        print(json.dumps(schema_of(options.name), indent=2))
        return
    if options.name is None:
        print(index_text())
        return
    # A generated check has no text of its own, so its rule is shown.
    generated = {x.id: x.rule for x in suite.all_checks() if x.kind not in ("case", "law")}
    names = [generated.get(x, x) for x in sorted(suite.resolve([options.name], suite.all_checks()))]
    chosen = suite.select(suite.own_checks(), names, strict=True)
    for name in names:
        if name in OPERATIONS:
            operation = OPERATIONS[name]
            print(f"{operation.signature} -> {describe(operation.answer)}\n{operation.purpose}\n")
        elif name in pages.pages():
            print(f"{name}: {pages.pages()[name].title}\n")
    rules = dict.fromkeys(check.rule for check in chosen)
    for rule in rules:
        checks = [check for check in chosen if check.rule == rule]
        print(rule_text(pages.rules()[rule], checks, every_case=len(rules) == 1) + "\n")
    if OPERATIONS.keys() & names and (bases := rules_built_on(list(rules))):
        print("It also builds on these rules:\n")
        for base in bases:
            print(f"{base.id}\n{wrapped(base.sentence)}\n")
    print(
        "`nlspec show RULE` gives all of a rule's cases, and `nlspec cases --only RULE` their JSON."
    )


def rules_built_on(own: list[str]) -> list[pages.Rule]:
    """List the other rules that some rules take for granted, directly or through others."""
    reached = list(own)
    for rule in reached:
        reached += [base for base in pages.rules()[rule].builds_on if base not in reached]
    return [rule for rule in pages.rules().values() if rule.id in reached[len(own) :]]


def schema_of(name: str | None) -> dict[str, Any]:
    if name is not None and name not in OPERATIONS:
        raise UserError(f"--schema goes with an operation, or alone.{suggestion(name, OPERATIONS)}")
    return schemas.document([OPERATIONS[name]] if name else OPERATIONS.values())


def index_text() -> str:
    notes = [[note, page.title] for note, page in pages.pages().items()]
    operations = [[each.signature, each.purpose] for each in OPERATIONS.values()]
    return grid(["note", "title"], notes) + "\n\n" + grid(["operation", "purpose"], operations)


def rule_text(rule: pages.Rule, checks: list[Check], every_case: bool) -> str:
    """Write out a rule, with its first case or every case, and its laws."""
    cases = [check for check in checks if check.kind == "case"]
    explained = next((case for case in pages.cases() if case.rule == rule.id), None)
    lines = [rule.id, wrapped(rule.sentence)]
    for case in cases if every_case else cases[:1]:
        if case == explained:
            lines += [indented(rule.lead_in), example_text(case), indented(rule.lesson)]
        else:
            lines.append(example_text(case))
    for law in checks:
        if law.kind == "law":
            lines.append(indented(f"Law ({law.name}): {law.remark}"))
    return "\n".join(line for line in lines if line)


def example_text(case: Check) -> str:
    """Write a worked case, with what each of its calls gives."""
    lines = [f"# {case.name}" + (f": {case.remark}" if case.remark else "")]
    for call in case.calls:
        lines.append(f"{call_text(call.request)}\n  gives {display.show(abridge(call.expected))}")
    return indent("\n".join(lines), "  ")


def indented(text: str) -> str:
    return wrapped(text, "  ", "  ")


def cases(options: Namespace) -> None:
    """Run `nlspec cases`. Each line is also a request, so it can be piped to an implementation.

    A check that is no worked case is printed only if its id is given, since it has many calls.
    """
    named = suite.resolve(options.only, suite.all_checks())
    selected = suite.select(suite.all_checks(), options.only, options.strict)
    for case in (each for each in selected if each.kind == "case" or each.id in named):
        for step, call in enumerate(calls_of(case)):
            about = {
                "jsonrpc": "2.0",
                "id": case.id,
                "step": step,
                "note": pages.note_of(case.rule),
            }
            print(json.dumps(about | {"rule": case.rule} | call.as_json()))


def serve(options: Namespace) -> None:
    """Run `nlspec serve`."""
    if sys.stdin is None:
        raise UserError("standard input is closed, so there are no requests. Pipe some in.")
    server.serve(sys.stdin.buffer, sys.stdout.buffer)
