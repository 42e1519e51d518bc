"""Turning a cell of IPython into plain Python, line for line, with IPython's own transformer.

IPython is slow to import, so that is done only for a cell that may need it.
"""

import ast
import re
from difflib import SequenceMatcher
from functools import cache

from .code_in_text import is_python, parsed
from .lines import Chunk, Line

PYTHON_CELLS = ("time", "capture", "prun")  # under any other %%, a cell is not Python to run
PROSE_CELLS = ("markdown", "html", "latex")
CELL_MAGIC = re.compile(r"\s*%%(\S*)(.*)")
TIMED = re.compile(r"^(\s*(?:[\w, ]+= *)?)%time +(?:--no-raise-error +)?")  # and then a statement
COMMAND = re.compile(r"\s*(\w+)(\s+[^\s=,(].*)?\s*")  # such as `pip install numpy`, or `ls`


def as_code(lines: list[Line], chunk: Chunk, defined: set[str]) -> list[Line]:
    """Mark the lines of a cell or a fence as code, in plain Python. What is not to run is blank.

    `defined` has the names that earlier cells define, which hide magics of the same name. This
    cell's names are added to it.
    """
    magic = CELL_MAGIC.match(chunk.source)
    if magic and magic[1].lower() in PROSE_CELLS:
        return [line._replace(chunk=chunk) for line in lines]
    python = [""] * len(lines)
    if not chunk.is_skipped and (not magic or magic[1] in PYTHON_CELLS):
        python = as_python([line.text for line in lines], defined)
    if chunk.may_raise and not is_python("\n".join(python)):
        python = [""] * len(lines)
    defined.update(names_defined("\n".join(python)))
    pairs = zip(lines, python, strict=True)
    return [line.with_text(text)._replace(is_code=True, chunk=chunk) for line, text in pairs]


def contexts_of(chunk: Chunk) -> list[str]:
    """List what a chunk's statements must run `with`, to do what its tags and `%%capture` ask."""
    contexts = ["get_ipython().may_raise()"] if chunk.may_raise else []
    magic = CELL_MAGIC.match(chunk.source)
    if magic and magic[1] == "capture":
        names = [f" as {word}" for word in magic[2].split() if word.isidentifier()]
        contexts.append("get_ipython().capture()" + "".join(names[:1]))
    return contexts


def as_python(lines: list[str], defined: set[str]) -> list[str]:
    """Return a cell as Python with as many lines."""
    lines = list(lines)
    filled = [index for index, line in enumerate(lines) if line.strip()]
    first = lines[filled[0]].lstrip() if filled else ""
    if CELL_MAGIC.match(first):
        lines[filled[0]] = ""
    elif len(filled) == 1 and is_bare_magic(first, defined):
        lines[filled[0]] = f"%{first}"
    if is_python("\n".join(lines)):
        return lines
    return transformed([TIMED.sub(r"\1", line) for line in lines])


def is_bare_magic(line: str, defined: set[str]) -> bool:
    """Tell whether a cell of one line is a magic without its %, which IPython allows."""
    command = COMMAND.fullmatch(line)
    if not command or command[1] in defined or command[1] in ("import", "from"):
        return False
    return command[1] in line_magics()


@cache
def line_magics() -> set[str]:
    """Return the names of IPython's own line magics and shell aliases."""
    from IPython.core import alias, magics
    from IPython.core.magic import Magics

    named = [getattr(magics, name) for name in dir(magics) if name.endswith("Magics")]
    names = {name for each in named if each is not Magics for name in each.magics["line"]}
    return names | {name for name, _ in alias.default_aliases()}


def transformed(lines: list[str]) -> list[str]:
    """Transform a cell. Blank lines are put in where IPython joins or drops some."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        python = TransformerManager().transform_cell("\n".join(lines)).rstrip("\n").split("\n")
    except (SyntaxError, RuntimeError):
        return lines  # running it will say what is wrong, and where
    aligned: list[str] = []
    before, after = ([line.strip() for line in side] for side in (lines, python))
    for _, _, old_end, start, end in SequenceMatcher(None, before, after, False).get_opcodes():
        aligned += python[start:end]
        aligned += [""] * (old_end - len(aligned))
    return aligned if len(aligned) == len(lines) else lines


def names_defined(code: str) -> set[str]:
    """Return every name that some code assigns, imports or defines."""
    names = set()
    for node in ast.walk(parsed(code) or ast.Module([], [])):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
    return names
