"""The commands and their flags."""

import re
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from nlspec import DEFAULT_TIMEOUT, __version__
from nlspec.tool.check.options import CHECK_FLAGS
from nlspec.tool.core.errors import UPGRADES

Flags = Callable[..., Any]  # a parser's add_argument


class Commands:
    """The subcommands, and the text that lists them by who uses them."""

    def __init__(self, top: ArgumentParser) -> None:
        self.parsers = top.add_subparsers(
            dest="command",
            required=True,
            metavar="COMMAND",
            prog=top.prog,
            help="one of those below",
        )
        self.listing: list[str] = []

    def heading(self, text: str) -> None:
        self.listing += ["", f"{text}:"]

    def add(self, name: str, module: str, purpose: str, *shared: str) -> ArgumentParser:
        """Add a subcommand, run by the function `name` in `module`.py, with shared flags."""
        self.listing.append(f"  {name:<12}{purpose}")
        own: ArgumentParser = self.parsers.add_parser(name, description=as_sentence(purpose))
        own.set_defaults(module=module)
        return with_flags(own, *shared)


def as_sentence(purpose: str) -> str:
    return f"{purpose[0].upper()}{purpose[1:]}."


def with_flags(own: ArgumentParser, *shared: str) -> ArgumentParser:
    for flag in shared:
        own.add_argument(flag, **SHARED[flag])
    return own


def parser() -> ArgumentParser:
    """Build the parser of the whole command."""
    top = ArgumentParser(
        prog="nlspec",
        description="An executable specification of two NLP lessons on metrics.",
        formatter_class=RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"nlspec {__version__}")
    commands = Commands(top)
    for_readers(commands)
    for_implementers(commands)
    for_the_author(commands)
    top.epilog = "\n".join([*commands.listing[1:], "", "`nlspec COMMAND --help` has its flags."])
    return top


def for_readers(commands: Commands) -> None:
    """Add `tables`, `explain`, `trace`, `claims` and `score`."""
    commands.heading("To read the lessons, and apply them")
    purpose = "print both lessons' tables and rankings"
    add = commands.add("tables", "authoring", purpose, *FICTION, "--format", "--plot").add_argument
    add("--with", dest="own", type=Path, metavar="FILE", help="add its PROCEDURES and SYSTEMS")
    add("--impl", metavar="FILE_OR_MODULE", help="compute them with this Python code of yours")
    add("--cmd", metavar="COMMAND", help="or with this program, in quotes")
    purpose = "show how the reference reaches an answer"
    add = commands.add("explain", "explaining", purpose, "--encoding").add_argument
    add("name", metavar="OPERATION_OR_CHECK", help="such as overlap, or the id of a check or rule")
    add("arguments", nargs="*", default=[], metavar="NAME=VALUE", help="such as n=1")
    purpose = "follow one note from its draws to its scores"
    add = commands.add("trace", "authoring", purpose, *FICTION, "--format").add_argument
    add("number", type=int, metavar="N", help="the note's number, from 0")
    purpose = "judge the lessons' conclusions"
    commands.add("claims", "authoring", purpose, *FICTION, "--retracted", "--format")
    purpose = "score your own labels or summaries, each beside its baseline"
    score_tasks(commands.add("score", "scoring", purpose))


def score_tasks(score: ArgumentParser) -> None:
    """Add `score labels` and `score summaries`."""
    tasks = score.add_subparsers(dest="task", required=True, metavar="TASK")

    def task(name: str, purpose: str) -> Flags:
        own = tasks.add_parser(name, help=purpose, description=as_sentence(purpose))
        own.add_argument("--seed", type=int, default=0, metavar="N", help="of the bootstrap (0)")
        own.add_argument(
            "--allow-mismatch",
            action="store_true",
            help="score suspect data as it is, such as tokens that differ from gold's",
        )
        return with_flags(own, "--format", "--plot", "--encoding").add_argument

    add = task("labels", "lesson 2's four metrics, for tags or for spans by offset")
    add("gold", metavar="GOLD", help="if it stands alone, its two columns of tags are compared")
    add("systems", nargs="*", default=[], metavar="SYSTEM", help="FILE, FILE:NAME or FILE:NUMBER")
    add("--train", metavar="FILE", help="what the baselines learn from; gold by default")
    add("--strict", action="store_true", help="count only the spans that the scheme allows")
    add("--scheme", metavar="NAME", help="BIO, IOB1, BIOES, BILOU, BMES, IOE2, IOE1 or bare")
    add("--layout", choices=["columns", "sentences"], help="a token on each line, or a sentence")
    add("--by-kind", action="store_true", help="also print the entity scores of each kind")

    add = task("summaries", "lesson 1's overlap scores: ROUGE-1, ROUGE-2 and ROUGE-L")
    add("systems", nargs="+", metavar="SYSTEM", help="FILE, FILE:NAME or FILE:NUMBER")
    add("--reference", action="append", required=True, metavar="FILE", help="repeatable")
    add("--source", metavar="FILE", help="what was summarized, for the copy and the lead")
    add("--tokens", choices=["words", "lessons"], default="words", help="words by default")
    add("--stem", action="store_true", help="stem English words, as rouge-score does")


def for_implementers(commands: Commands) -> None:
    """Add `init`, `show`, `check`, `cases` and `serve`."""
    commands.heading("To write or check an implementation")
    purpose = "write a file to start from"
    add = commands.add("init", "porting", purpose, *FICTION, "--timeout").add_argument
    add("what", choices=["python", "javascript", "fiction", "example", "template"])
    usual = "impl.py, impl.js, fiction.toml or example/ by default"
    add("file", nargs="?", type=Path, help=f"{usual}; for a template, the lesson to make it from")
    add("--pins", type=Path, metavar="FILE", help="that lesson's pins, from an earlier release")
    add("--only", action="append", default=[], metavar="NAME", help="just this note or operation")
    add = commands.add("show", "porting", "print the rules of a note or an operation").add_argument
    add("name", nargs="?", help="such as NL60, overlap or NL60.every-n; without it, list them")
    add("--schema", action="store_true", help="print the operations' types as JSON Schema")
    purpose = "check an implementation, or a whole class of them"
    check = commands.add("check", "checking", purpose, "--json")
    check_flags(check.add_argument)
    commands.add("cases", "porting", "print the fixed cases as JSON Lines", "--only", "--strict")
    commands.add("serve", "porting", "answer the protocol's requests as the reference")


def check_flags(add: Flags) -> None:
    """Add the arguments of `check`."""
    add("targets", nargs="*", metavar="FILE_OR_MODULE", help="Python code or a notebook")
    add(
        "--cmd",
        action="append",
        default=[],
        metavar="COMMAND",
        help="a program that speaks the protocol, in quotes; repeatable",
    )
    for flag, settings in CHECK_FLAGS.items():
        add(flag, **settings)
    add("--workers", type=count, metavar="N", help="check N copies, or N submissions, at once")
    add("--junit-xml", type=Path, metavar="FILE", help="write a report for a CI server")
    add(
        "--write-known", type=Path, metavar="FILE", help="record today's failing and missing checks"
    )
    add("--csv", type=Path, metavar="FILE", help="write a row of grades for each implementation")
    add(
        "--reports",
        type=Path,
        metavar="FOLDER",
        help="write each implementation's own report there",
    )


def for_the_author(commands: Commands) -> None:
    """Add `diff`, `sweep`, `render` and `proofread`."""
    commands.heading("To change the fiction, or the lessons")
    purpose = "compare two fictions; exit with 1 if they differ"
    flags: tuple[str, ...] = ("--set", "--format", "--workers", "--encoding")
    add = commands.add("diff", "authoring", purpose, *flags).add_argument
    add("old", nargs="?", type=Path, metavar="OLD", help="the published fiction by default")
    add("new", nargs="?", type=Path, metavar="NEW", help="which --set changes; likewise")
    add("--seeds", type=count, metavar="N", help="also compare the claims over N other seeds")
    purpose = "judge the conclusions under other seeds"
    flags = (*FICTION, "--retracted", "--json", "--plot", "--workers")
    add = commands.add("sweep", "authoring", purpose, *flags).add_argument
    add("--seeds", type=count, required=True, metavar="N", help="how many other seeds")
    add("--only", action="append", default=[], metavar="CLAIM", help="just this claim; repeatable")
    add("--require", type=share, metavar="SHARE", help="exit with 1 if a claim holds less often")
    purpose = "write a lesson from its template"
    add = commands.add("render", "lessons", purpose, *FICTION, "--timeout").add_argument
    add("lessons", nargs="+", metavar="TEMPLATE", help="such as lesson.md.jinja")
    purpose = "check that a lesson is what its template renders"
    own = commands.add("proofread", "lessons", purpose, *FICTION, "--timeout", "--format")
    own.add_argument("lessons", nargs="+", metavar="LESSON", help="such as lesson.md")
    own.add_argument("--run", action="store_true", help="run its code, which is the default")
    for flag in ("--pins", "--write-pins", "--write", "--retracted"):
        own.add_argument(flag, nargs="?", const="", type=partial(removed, flag), help=SUPPRESS)


def removed(flag: str, value: str) -> None:
    raise ArgumentTypeError(f"this flag has been removed. {UPGRADES[flag]}")


def parse(arguments: Sequence[str]) -> Namespace:
    """Parse a command line. Files may stand on both sides of a flag."""
    top = parser()
    options, rest = top.parse_known_args(arguments)
    listed = next(
        (name for name in ("targets", "systems", "lessons", "arguments") if name in options), None
    )
    if rest and (listed is None or any(word.startswith("-") for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    if listed:
        setattr(options, listed, [*getattr(options, listed), *rest])
    return options


def report_flags(arguments: Sequence[str]) -> Namespace:
    """Pick out the report files that a check was to write, even if its other arguments are bad."""
    lenient = ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--json", "--junit-xml"):
        lenient.add_argument(flag, type=Path, nargs="?")
    return lenient.parse_known_args(arguments)[0]


def count(text: str) -> int:
    """Read a whole number of 1 or more."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def share(text: str) -> Fraction:
    """Read a share from 0 to 1. It is kept exact, so that 95 of 100 seeds meet 0.95."""
    if not re.fullmatch(r"[01]|0?\.\d+|1\.0+", text):
        raise ArgumentTypeError(f"give a share from 0 to 1, such as 0.95, not {text!r}")
    return Fraction(text)


FICTION = ("--fiction", "--set", "--seed", "--encoding")
SHARED: dict[str, dict[str, Any]] = {
    "--only": CHECK_FLAGS["--only"],
    "--strict": CHECK_FLAGS["--strict"],
    "--encoding": CHECK_FLAGS["--encoding"],
    "--timeout": {
        "type": float,
        "metavar": "SECONDS",
        "help": f"for each block of a lesson's code ({DEFAULT_TIMEOUT:g} by default)",
    },
    "--json": {"type": Path, "metavar": "FILE", "help": "write the whole result as JSON"},
    "--fiction": {"type": Path, "metavar": "FILE", "help": "the published fiction by default"},
    "--set": {
        "action": "append",
        "default": [],
        "metavar": "KEY=VALUE",
        "help": "change a setting of the fiction, as in thresholds.phrase=0.79; repeatable",
    },
    "--retracted": {
        "action": "append",
        "metavar": "CLAIM",
        "help": "a claim that this edition no longer makes; repeatable",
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
