"""Rewriting IPython's magics and shell commands as plain Python, line for line.

A few magics are honoured. Those that only display or install something are ignored. Any other
could change the code under test, so it is an error.
"""

import ast
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from textwrap import dedent

PYTHON_CELLS = ("time", "capture", "prun")
DISPLAY_CELLS = ("timeit", "markdown", "html", "latex", "svg", "javascript", "js")
IGNORED = re.compile(
    r"%(timeit|matplotlib|config|precision|pip|conda|pwd|ls|cat|who|whos|pinfo2?"
    r"|history|autoreload|aimport|(re)?load_ext autoreload)\b([^>]|>=)*"
    r"|! *(pip3?|conda|(python3?|\{sys.executable\}) (-m pip|--version|-V)|ls|pwd|echo|cat|head"
    r"|nvidia-smi)\b([^>;|&`]|>=|[12&]?> ?/dev/null|2>&1)*"
    r"|%env( +\w+)?|\?.*|[\w.*]+\?+"
)
CELL_MAGIC = re.compile(r"\s*(%%(\w*).*)")
# After any indent or `name =` comes a magic, a shell command or a request for help, as in `len?`.
LINE_MAGIC = re.compile(r"(\s*(?:[\w, ]+= *(?=%))?)([%!?].*?|[\w, ]+= *!.*?|[\w.*]+\?+)\s*")
SETS_VARIABLE = re.compile(r"%env +(\w+) *[= ] *([^${]*)")
# IPython accepts a magic without its % in a cell of one line.
BARE_MAGIC = re.compile(r"ls|pwd|whos?|(pip|conda|ls|cd|cat|run|env|matplotlib) +-*[\w~][^(\n]*")
# A notebook that was exported as a script has calls such as get_ipython().system('ls').
EXPORTED = re.compile(r"get_ipython\(\)\.(system|getoutput|\w*magic)\((.*)\)")


class UnsupportedMagic(Exception):
    """Its arguments are a magic, and the index of its line in the cell."""


def as_python(cell: str, rewrite_run: Callable[[str], str]) -> str:
    """Rewrite a cell. `rewrite_run` turns the arguments of a `%run` into one line of Python."""
    if BARE_MAGIC.fullmatch(cell.strip()):
        cell = cell.replace(cell.strip(), f"%{cell.strip()}")
    while magic := CELL_MAGIC.match(cell):
        if magic[2].lower() in DISPLAY_CELLS:
            return ""
        if magic[2] not in PYTHON_CELLS:
            raise UnsupportedMagic(magic[1], magic[0].count("\n"))
        cell = cell.replace(magic[1], "", 1)
    numbered = enumerate(dedent(cell).split("\n"))
    lines = [without_exported(line, index, rewrite_run) for index, line in numbered]
    # Only lines that Python rejects are rewritten, so that the text of a string is left alone.
    while number := first_error("\n".join(lines)):
        index = min(number, len(lines)) - 1
        if not (magic := LINE_MAGIC.fullmatch(lines[index])):
            break  # It is an ordinary syntax error, which is reported when the cell is run.
        command, end = magic[2], index + 1
        while command.endswith("\\") and end < len(lines):
            command, lines[end] = command[:-1] + lines[end], ""
            end += 1
        lines[index] = magic[1] + python_for(command, index, rewrite_run)
    return "\n".join(lines)


def python_for(magic: str, index: int, rewrite_run: Callable[[str], str]) -> str:
    name, _, arguments = magic.partition(" ")
    if IGNORED.fullmatch(magic):
        return "None"
    if name == "%time":
        return arguments.strip()
    if name == "%run" and arguments:
        with suppress(ValueError):  # The arguments have a quote that is not closed.
            return rewrite_run(arguments)
    if variable := SETS_VARIABLE.fullmatch(magic):
        return f"__import__('os').environ[{variable[1]!r}] = {variable[2]!r}"
    raise UnsupportedMagic(magic, index)


def without_exported(line: str, index: int, rewrite_run: Callable[[str], str]) -> str:
    """Rewrite a call of a magic on a line in the same way as the magic itself."""
    if not (call := EXPORTED.search(line)):
        return line
    try:
        arguments = " ".join(ast.literal_eval(f"[{call[2]}]")).strip()
    except (ValueError, SyntaxError, TypeError):
        raise UnsupportedMagic(call[0], index) from None
    sign = {"system": "!", "getoutput": "!", "run_cell_magic": "%%"}.get(call[1], "%")
    return line.replace(call[0], python_for(sign + arguments, index, rewrite_run))


def first_error(source: str) -> int:
    """Return the line of the first syntax error, or 0 if there is none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return 0
