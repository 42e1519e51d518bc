"""Turning a notebook's cell into plain Python, line for line.

The magics %run, %env, %time, %%time, %%capture and %%prun are honoured. Those that only display
or install something do nothing. Any other could change the code under test, so it is an error.
"""

import ast
import re
import warnings
from textwrap import dedent

PYTHON_CELLS = ("time", "capture", "prun")  # under any other %%, a cell is not Python to run
CELL_MAGIC = re.compile(r"\s*%%(\S*)(.*)")
LINE_MAGIC = re.compile(r"(?P<start>\s*(?:[\w, ]+= *)?)(?P<sign>%|!!?)(?P<rest>.*)")
TIMED = re.compile(r"time +(--no-raise-error +)?")
HELP = re.compile(r"(\s*)(\?\??[\w.*]+|[\w.*]+\?\??)\s*")
# In a cell of one line, IPython accepts a magic without its %.
BARE_MAGIC = re.compile(r"(pip|conda|ls|pwd|cd|cat|run|env|time|matplotlib|whos?)( +[^\s=,(].*)?")
ALLOWED = re.compile(
    r"%%(time|capture|prun|timeit|markdown|html|latex|svg|javascript|js)\b.*"
    r"|%(run|env|time|timeit|matplotlib|config|precision|pip|conda|pwd|ls|cat|who|whos|pinfo2?"
    r"|history|autoreload|aimport|(re)?load_ext autoreload)\b[^>]*(>=[^>]*)*"
    r"|! *(pip3?|conda|(python3?|\{sys.executable\}) (-m pip|--version|-V)|ls|pwd|echo|cat|head"
    r"|nvidia-smi)\b([^>;|&`]|>=|[12&]?> ?/dev/null|2>&1)*",
    re.IGNORECASE,
)
# Each magic and shell command becomes a call such as this, as it does in IPython.
CALL = re.compile(r"get_ipython\(\)\.(run_line_magic|run_cell_magic|system|getoutput)\((.*)\)")
SIGNS = {"run_line_magic": "%", "run_cell_magic": "%%", "system": "!", "getoutput": "!!"}


def as_python(cell: str, earlier: str = "") -> list[str]:
    """Return a cell's lines as Python. A name that `earlier` code defines hides a bare magic."""
    if cell.lstrip().startswith(">>>"):
        cell = re.sub(r"(?m)^(>>>|\.\.\.) ", "", cell)
    bare = BARE_MAGIC.fullmatch(cell.strip())
    if bare and not re.search(rf"\b(def|class|import|as) {bare[1]}\b|\b{bare[1]} *=", earlier):
        cell = cell.replace(bare[0], f"%{bare[0]}")
    if magic := CELL_MAGIC.match(cell):
        call = "\n" * magic[0].count("\n") + f"get_ipython().run_cell_magic({magic[1]!r})"
        body = as_python(cell[magic.end() :], earlier) if magic[1] in PYTHON_CELLS else []
        return call.split("\n") + body[1:]
    return without_magics(dedent(cell).split("\n"))


def without_magics(lines: list[str]) -> list[str]:
    """Rewrite each line that Python rejects, if it is a magic. One in a string is left alone."""
    while number := first_error("\n".join(lines)):
        index = min(number, len(lines)) - 1
        line = lines[index]
        if asked := HELP.fullmatch(line):
            lines[index] = f"{asked[1]}pass"
        elif magic := LINE_MAGIC.match(line):
            rest, end = magic["rest"], index + 1
            while rest.endswith("\\") and end < len(lines):
                rest, lines[end], end = rest[:-1] + lines[end], "", end + 1
            lines[index] = magic["start"] + call_for(magic["sign"], rest, "=" in magic["start"])
        else:
            break  # Running it will say what is wrong, and where.
    return lines


def first_error(source: str) -> int:
    """Return the line of a syntax error, or 0 if there is none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return 0


def call_for(sign: str, rest: str, is_assigned: bool) -> str:
    if sign != "%":
        method = "getoutput" if is_assigned or sign == "!!" else "system"
        return f"get_ipython().{method}({rest!r})"
    if timed := TIMED.match(rest):
        return rest[timed.end() :]
    name, _, arguments = rest.partition(" ")
    return f"get_ipython().run_line_magic({name!r}, {arguments.strip()!r})"


def magic_in(line: str) -> str:
    """Return the magic or the shell command that a line of Python calls, as it is typed, or ""."""
    call = CALL.search(line)
    if not call:
        return ""
    try:
        words = " ".join(ast.literal_eval(f"[{call[2]}]")[:2])
    except (ValueError, SyntaxError, TypeError):
        words = call[0]
    return SIGNS[call[1]] + words.strip()
