"""The commands and their flags."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from nlspec import __version__
from nlspec.tool.check.flags import CHECK_FLAGS, Flag, repeatable, switch, value
from nlspec.tool.core.errors import UPGRADES

LISTS = ("targets", "systems", "lessons", "arguments")  # their items may follow a flag too


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def share(text: str) -> Fraction:
    """Read a share from 0 to 1. It is kept exact, so that 95 of 100 seeds meet 0.95."""
    if not re.fullmatch(r"[01]|0?\.\d+|1\.0+", text):
        raise ArgumentTypeError(f"give a share from 0 to 1, such as 0.95, not {text!r}")
    return Fraction(text)


def removed(flag: str, text: str) -> None:
    raise ArgumentTypeError(f"this flag has been removed. {UPGRADES[flag]}")


def file(text: str) -> Flag:
    return value(Path, "FILE", text)


def positional(name: str, text: str, nargs: str | None = None, **settings: Any) -> Flag:
    return {"metavar": name, "help": text, "nargs": nargs, **settings}


ENCODING = {"--encoding": CHECK_FLAGS["--encoding"]}
SET = {"--set": repeatable("KEY=VALUE", "change a setting, as in thresholds.phrase=0.79")}
FICTION = SET | ENCODING
FICTION["--fiction"] = file("the settings of the synthetic data (default: the published fiction)")
FICTION["--seed"] = value(int, "N", "use this seed in place of the fiction's own")
FORMAT = {"--format": {"choices": ["text", "markdown", "json"], "default": "text"}}
JSON = {"--json": file("write the whole result as JSON")}
PLOT = {"--plot": file("draw a chart in a .png, .svg or .pdf file")}
RETRACTED = {"--retracted": repeatable("CLAIM", "a claim that the lessons no longer make")}
WORKERS = {"--workers": value(count, "N", "the number of processes (default: all cores)")}
LESSON = FICTION | {"--timeout": value(float, "SECONDS", "the time limit for each block of code")}
SYSTEM = "a system's output: FILE, or FILE:NAME or FILE:NUMBER for one of its columns"
SCORE = FORMAT | PLOT | ENCODING
SCORE["--seed"] = value(int, "N", "the seed of the bootstrap (default: 0)") | {"default": 0}
SCORE["--allow-mismatch"] = switch("score suspect data, such as tokens that differ from gold's")

CHECK = CHECK_FLAGS | {
    "targets": positional("FILE_OR_MODULE", "Python code or a notebook", "*"),
    "--cmd": repeatable("COMMAND", 'a program in any language, as in "node impl.js"'),
    "--workers": value(count, "N", "run N copies, or check N submissions, at once"),
    **JSON,
    "--junit-xml": file("write a JUnit report for a CI server"),
    "--write-known": file("record the failing and missing checks as known failures"),
    "--csv": file("write a row of grades for each implementation"),
    "--reports": value(Path, "FOLDER", "write each implementation's report in this folder"),
}
INIT = LESSON | {
    "what": {"choices": ["python", "javascript", "fiction", "example", "template"]},
    "file": positional("FILE", "the file to write, or the lesson for a template", "?", type=Path),
    "--only": repeatable("NAME", "write stubs for this note or operation only"),
    "--pins": file("the lesson's pins file from an earlier release"),
}
SHOW = {
    "name": positional("NAME", "such as NL60, overlap or NL60.every-n (default: list them)", "?"),
    "--schema": switch("print the operations' types as JSON Schema"),
}
EXPLAIN = ENCODING | {
    "name": positional("OPERATION_OR_CHECK", "such as overlap, or the id of a rule or a check"),
    "arguments": positional("NAME=VALUE", "an argument, such as n=1", "*", default=[]),
}
CASES = {flag: CHECK_FLAGS[flag] for flag in ("--only", "--strict")}
TABLES = {
    **FICTION | FORMAT | PLOT,
    "--with": file("add the PROCEDURES and SYSTEMS of this Python file") | {"dest": "own"},
    "--impl": value(str, "FILE_OR_MODULE", "compute the tables with this Python code"),
    "--cmd": value(str, "COMMAND", "compute the tables with this program"),
}
TRACE = FICTION | FORMAT | {"number": positional("N", "the note's number, from 0", type=int)}
DIFF = {
    **SET | FORMAT | WORKERS | ENCODING,
    "old": positional("OLD", "the old fiction (default: the published one)", "?", type=Path),
    "new": positional("NEW", "the new fiction, to which --set applies", "?", type=Path),
    "--seeds": value(count, "N", "also compare how often each claim holds on N other seeds"),
}
SWEEP = {
    **FICTION | RETRACTED | JSON | PLOT | WORKERS,
    "--seeds": value(count, "N", "the number of other seeds") | {"required": True},
    "--only": repeatable("CLAIM", "test this claim only"),
    "--require": value(share, "SHARE", "exit with 1 if a claim holds on a smaller share of seeds"),
}
RENDER = LESSON | {"lessons": positional("TEMPLATE", "such as lesson.md.jinja", "+")}
PROOFREAD = {
    **LESSON | FORMAT,
    "lessons": positional("LESSON", "such as lesson.md", "+"),
    "--run": switch("run the lesson's code, which is also the default"),
    **{
        flag: value(partial(removed, flag), "", SUPPRESS) | {"nargs": "?", "const": ""}
        for flag in UPGRADES
    },
}
LABELS = SCORE | {
    "gold": positional("GOLD", "the right tags; if it is given alone, it has the predictions too"),
    "systems": positional("SYSTEM", SYSTEM, "*", default=[]),
    "--train": value(str, "FILE", "the data that the baselines learn from (default: gold)"),
    "--strict": switch("count only the spans that are well formed in the scheme"),
    "--scheme": value(str, "NAME", "BIO, IOB1, BIOES, BILOU, BMES, IOE2, IOE1 or bare"),
    "--layout": {"choices": ["columns", "sentences"], "help": "a token or a sentence on each line"},
    "--by-kind": switch("also print the entity scores of each entity type"),
}
SUMMARIES = SCORE | {
    "systems": positional("SYSTEM", SYSTEM, "+"),
    "--reference": repeatable("FILE", "the reference summaries") | {"required": True},
    "--source": value(str, "FILE", "the texts that were summarized, for the baselines"),
    "--tokens": {"choices": ["words", "lessons"], "default": "words", "help": "how to tokenize"},
    "--stem": switch("stem English words, as rouge-score does"),
}

# Each command is run by the function of the same name in the module that is named here.
COMMANDS: list[tuple[str, str, str, dict[str, Flag]]] = [
    ("check", "checking", "Check an implementation, or grade a class.", CHECK),
    ("init", "porting", "Write a file to start from.", INIT),
    ("show", "explaining", "Print the rules of a note or an operation.", SHOW),
    ("explain", "explaining", "Show how the reference reaches an answer.", EXPLAIN),
    ("cases", "porting", "Print the worked cases as JSON Lines.", CASES),
    ("serve", "porting", "Run the reference as a JSON-RPC server.", {}),
    ("tables", "authoring", "Print the tables and rankings of both lessons.", TABLES),
    ("trace", "authoring", "Follow one note from its random draws to its scores.", TRACE),
    ("claims", "authoring", "Test the lessons' conclusions.", FICTION | RETRACTED | FORMAT),
    ("diff", "authoring", "Compare two fictions, and exit with 1 if they differ.", DIFF),
    ("sweep", "authoring", "Test the lessons' conclusions on other seeds.", SWEEP),
    ("render", "lessons", "Write a lesson from its template.", RENDER),
    ("proofread", "lessons", "Check that a lesson is what its template renders.", PROOFREAD),
]


def add_command(commands: Any, name: str, purpose: str, flags: dict[str, Flag]) -> Any:
    command = commands.add_parser(name, help=purpose, description=purpose)
    for flag, settings in flags.items():
        command.add_argument(flag, **settings)
    return command


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="nlspec",
        description="An executable specification of two NLP lessons on metrics.",
        epilog="Run `nlspec COMMAND --help` to see a command's flags.",
    )
    top.add_argument("--version", action="version", version=f"nlspec {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module, purpose, flags in COMMANDS:
        add_command(commands, name, purpose, flags).set_defaults(module=module)
    score = add_command(commands, "score", "Score your own data, beside the baselines.", {})
    score.set_defaults(module="scoring")
    tasks = score.add_subparsers(dest="task", required=True, metavar="TASK")
    add_command(tasks, "labels", "Score tags or spans: accuracy, entity F1 and more.", LABELS)
    add_command(tasks, "summaries", "Score summaries: ROUGE-1, ROUGE-2 and ROUGE-L.", SUMMARIES)
    return top


def parse(arguments: Sequence[str]) -> Namespace:
    """Parse a command line, in which files may come both before and after a flag."""
    top = parser()
    options, rest = top.parse_known_args(arguments)
    listed = next((name for name in LISTS if name in options), None)
    if rest and (listed is None or any(word.startswith("-") for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    if listed:
        setattr(options, listed, [*getattr(options, listed), *rest])
    return options


def report_flags(arguments: Sequence[str]) -> Namespace:
    """Find the report files of a check, even if its other arguments are wrong."""
    lenient = ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--json", "--junit-xml"):
        lenient.add_argument(flag, type=Path, nargs="?")
    return lenient.parse_known_args(arguments)[0]
