"""Taking the code out of a notebook or a lesson, as cells of plain Python for the worker."""

import json
import re
import shlex
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from nlspec.tool.check.worker.cells import Cell
from nlspec.tool.core.code_lines import code_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import decode, read_bytes, with_lf

from .magics import UnsupportedMagic, as_python, first_error

LARGEST = 2**25  # bytes, since a notebook holds its pictures too
# The tags of a cell, as nbclient and nbval write them.
SKIP = {"skip-execution", "nbval-skip"}
MAY_RAISE = {"raises-exception", "nbval-raises-exception"}
SUPPRESS = "__import__('contextlib').suppress(Exception, SystemExit)"
CAPTURE = re.compile(r"\s*%%capture(?: +-\S+)* +(\w+)")


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def notebook_code(name: str, encoding: str | None) -> list[Cell] | None:
    """Return a notebook's cells, or None for plain Python, which is simply imported."""
    return cells_of(Path(name), encoding) if is_notebook(name) else None


def cells_of(path: Path, encoding: str | None = None, callers: tuple[Path, ...] = ()) -> list[Cell]:
    """Return the code of a file. `callers` are the notebooks whose `%run` led to this one."""
    if path.resolve() in callers:
        raise UserError(f"{path} runs itself with %run, which would never end.")
    text = with_lf(decode(read_bytes(path, LARGEST), path, encoding))
    read = notebook_cells if is_notebook(path.name) else lesson_cells
    cells = []
    for cell in read(text, path):
        captured = CAPTURE.match(cell["source"])
        try:
            source = as_python(cell["source"], partial(python_for_run, (*callers, path.resolve())))
        except UnsupportedMagic as error:
            magic, index = error.args
            line = cell["lines"][index] if cell["lines"] else index + 1
            raise UserError(
                f"{cell['file']}, line {line}: `{magic[:60]}` could change the code under test, "
                "and nlspec does not run it. Write it in plain Python. If the code does not need "
                "it, remove it or give its cell the tag skip-execution."
            ) from None
        if cell["context"] and first_error(source):
            continue  # The cell is allowed to raise, and that includes a SyntaxError.
        if captured:
            cell["context"] = f"{SUPPRESS}, " if cell["context"] else ""
            cell["context"] += f"__nlspec__.capture() as {captured[1]}"
        cells.append(cell | {"source": source})
    return cells


def notebook_cells(text: str, path: Path) -> Iterator[Cell]:
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            tags = set((cell.get("metadata") or {}).get("tags") or [])
            if cell["cell_type"] == "code" and not tags & SKIP:
                source = with_lf("".join(cell["source"]))
                context = SUPPRESS if tags & MAY_RAISE else ""
                yield Cell(file=f"{path}, cell {number}", source=source, lines=[], context=context)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError(
            f"cannot read {path}: it is not a notebook of format 4. Save it again in Jupyter."
        ) from None


def lesson_cells(text: str, path: Path) -> Iterator[Cell]:
    """Yield the code of a script, Markdown or plain text. A .py file may hold a pasted lesson."""
    if path.suffix.lower() == ".py" and not first_error(text):
        yield Cell(file=str(path), source=text, lines=[], context="")
        return
    code = code_lines(text)
    for is_code, group in groupby(range(text.count("\n") + 1), code.__contains__):
        if is_code:
            lines = [index + 1 for index in group]
            source = "\n".join(code[line - 1] for line in lines)
            yield Cell(file=str(path), source=source, lines=lines, context="")


def python_for_run(callers: tuple[Path, ...], arguments: str) -> str:
    """Rewrite `%run`. The names that a script, module or notebook defines become the caller's."""
    words = shlex.split(arguments)
    name = next((word for word in words if not word.startswith("-")), "")
    path = callers[0].parent / name
    if is_notebook(name):
        cells = cells_of(path, None, callers)
        return f"__nlspec__.run(__nlspec__.compile_cells({cells}), globals())"
    if words[0] == "-m":
        call = f"run_module({name!r}, globals(), __name__)"
    else:
        file = str(path) if path.is_file() else f"{path}.py"
        call = f"run_path({file!r}, globals(), __name__)"
    return f"globals().update(__import__('runpy').{call})"
