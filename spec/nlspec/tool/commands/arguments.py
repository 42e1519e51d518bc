"""The commands and their flags."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from fractions import Fraction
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


def share(text: str) -> Fraction:
    """Exact, so that 95 of 100 seeds meet 0.95."""
    if not re.fullmatch(r"[01]|0?\.\d+|1\.0+", text):
        raise ArgumentTypeError(f"give a share from 0 to 1, such as 0.95, not {text!r}")
    return Fraction(text)


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="nlspec", description="An executable specification of two NLP lessons on metrics."
    )
    top.add_argument("--version", action="version", version=f"nlspec {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, purpose: str, *shared: str) -> Any:
        """The function `name` in `module`.py runs it."""
        own = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        own.set_defaults(module=module)
        for flag in shared:
            own.add_argument(flag, **SHARED[flag])
        return own.add_argument

    add = command("check", "checking", "check an implementation", "--only", "--strict", "--json")
    add("target", nargs="?", metavar="FILE_OR_MODULE", help="Python code with the operations")
    add("--cmd", metavar="COMMAND", help="a program that speaks the protocol, in quotes")
    add("--as-lesson", action="store_true", help="the file has code in the lessons' own style")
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

    fiction = ("--fiction", "--set", "--seed")
    common = (*fiction, "--format")
    command("tables", "reviewing", "print both lessons' tables and rankings", *common, "--plot")
    add = command("trace", "reviewing", "follow one note from its draws to its scores", *common)
    add("number", type=int, metavar="N", help="the note's number, from 0")
    command("claims", "reviewing", "judge the lessons' conclusions", *common)
    purpose = "compare two fictions; exit with 1 if they differ"
    add = command("diff", "reviewing", purpose, "--set", "--format", "--workers")
    add("old", nargs="?", type=Path, metavar="OLD", help="the published fiction by default")
    add("new", nargs="?", type=Path, metavar="NEW", help="which --set changes; likewise")
    add("--seeds", type=count, metavar="N", help="also compare the claims over N other seeds")
    purpose = "judge the conclusions under other seeds"
    add = command("sweep", "reviewing", purpose, *fiction, "--json", "--plot", "--workers")
    add("--seeds", type=count, required=True, metavar="N", help="how many other seeds")
    add("--only", action="append", default=[], metavar="CLAIM", help="just this claim; repeatable")
    add("--require", type=share, metavar="SHARE", help="exit with 1 if a claim holds less often")
    add = command("proofread", "proofreading", "check the figures in a lesson's text", *common)
    add("lessons", nargs="+", type=Path, metavar="LESSON", help="text, Markdown or a notebook")
    add("--write", type=Path, metavar="FOLDER", help="put corrected copies there")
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
    "--set": {
        "action": "append",
        "default": [],
        "metavar": "KEY=VALUE",
        "help": "change a setting of the fiction, as in thresholds.phrase=0.79; repeatable",
    },
    "--workers": {
        "type": count,
        "metavar": "N",
        "help": "how many processes; all cores by default",
    },
    "--seed": {"type": int, "metavar": "N", "help": "in place of the fiction's own seed"},
    "--format": {"choices": ["text", "markdown", "json"], "default": "text"},
    "--plot": {"type": Path, "metavar": "FILE", "help": "draw a picture: .png, .svg or .pdf"},
}
