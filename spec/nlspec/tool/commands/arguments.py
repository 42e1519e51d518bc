"""The commands and their flags."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nlspec import DEFAULT_TIMEOUT, __version__


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < 1e6:
        raise ArgumentTypeError(f"give a number of seconds above 0, not {text!r}")
    return float(text)


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="nlspec", description="An executable specification of two NLP lessons on metrics."
    )
    top.add_argument("--version", action="version", version=f"nlspec {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, purpose: str, *shared: str) -> Any:
        """The function `name` in cli/`module`.py runs it."""
        own = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        own.set_defaults(module=module)
        for flag in shared:
            own.add_argument(flag, **SHARED[flag])
        return own.add_argument

    add = command("check", "checking", "check an implementation", "--only", "--strict", "--json")
    add("target", nargs="?", metavar="FILE_OR_MODULE", help="Python code with the operations")
    add("--cmd", metavar="COMMAND", help="a program that speaks the protocol, in quotes")
    add("--python", metavar="PATH", help="the interpreter for FILE_OR_MODULE; it needs no nlspec")
    add("--allow-partial", action="store_true", help="exit with 0 if the only faults are gaps")
    add(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each request (%(default)g); the first gets three times as long",
    )
    add(
        "--one-process", action="store_true", help="never run two of the target's processes at once"
    )
    add("--quick", action="store_true", help="run the worked cases alone, while you edit")
    add("--deep", action="store_true", help="try ten times as much input, from a random seed")
    add("--seed", type=int, metavar="N", help="the seed of the generated input")
    add("--junit-xml", type=Path, metavar="FILE", help="write a report for a CI server")
    add("--known", type=Path, metavar="FILE", help="exit with 0 if just these fail or are missing")
    add("--write-known", type=Path, metavar="FILE", help="record today's failures and gaps")

    add = command("init", "porting", "write a file to start from")
    add("sort", choices=["python", "javascript", "fiction"])
    add("file", nargs="?", type=Path, help="impl.py, impl.js or fiction.toml by default")
    add = command("show", "porting", "print the rules of a note or an operation")
    add("name", nargs="?", help="such as NL60, overlap or NL60.every-n; without it, list them")
    command("cases", "porting", "print the fixed cases as JSON Lines", "--only", "--strict")
    command("serve", "porting", "answer the protocol's requests as the reference")

    common = ("--fiction", "--seed", "--format")
    command("tables", "reviewing", "print both lessons' tables and rankings", *common, "--plot")
    add = command("trace", "reviewing", "follow one note from its draws to its scores", *common)
    add("number", type=int, metavar="N", help="the note's number, from 0")
    command("claims", "reviewing", "judge the lessons' conclusions", *common)
    add = command(
        "diff", "reviewing", "compare two fictions; exit with 1 if they differ", "--format"
    )
    add("old", nargs="?", type=Path, metavar="OLD", help="the published fiction by default")
    add("new", type=Path, metavar="NEW")
    add = command(
        "sweep",
        "reviewing",
        "judge the conclusions under other seeds",
        "--fiction",
        "--seed",
        "--json",
        "--plot",
    )
    add("--seeds", type=count, required=True, metavar="N", help="how many other seeds")
    add("--workers", type=count, metavar="N", help="how many processes; all cores by default")
    return top


def report_flags(arguments: Sequence[str]) -> Namespace:
    """The reports that a check was to write, whatever else is wrong with its arguments."""
    lenient = ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--json", "--junit-xml"):
        lenient.add_argument(flag, type=Path, nargs="?")
    return lenient.parse_known_args(arguments)[0]


SHARED: dict[str, dict[str, Any]] = {
    "--only": {
        "action": "append",
        "default": [],
        "metavar": "NAME",
        "help": "a note, operation, rule or check; repeatable",
    },
    "--strict": {"action": "store_true", "help": "include the input that must be refused"},
    "--json": {"type": Path, "metavar": "FILE", "help": "write the whole result as JSON"},
    "--fiction": {"type": Path, "metavar": "FILE", "help": "the published fiction by default"},
    "--seed": {"type": int, "metavar": "N", "help": "in place of the fiction's own seed"},
    "--format": {"choices": ["text", "markdown", "json"], "default": "text"},
    "--plot": {"type": Path, "metavar": "FILE", "help": "draw a picture: .png, .svg or .pdf"},
}
