"""Running the code of a notebook, a lesson or a template, which comes as a list of cells."""

from __future__ import annotations
import __future__

import ast
import io
import os
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, Iterator, TypedDict

IS_COROUTINE = 0x80  # This is inspect.CO_COROUTINE, but that module is slow to import.


class Cell(TypedDict):
    """A notebook's cell or a block of code in a lesson, as plain Python."""

    file: str  # what errors call it, such as "lesson.md" or "a.ipynb, cell 2"
    source: str
    lines: list[int]  # the line of the file that each line came from, or [] if they are the same
    context: str  # a context manager to run it in, as it would be written after `with`, or ""


def parse(cell: Cell) -> list[ast.stmt]:
    """Return a cell's statements, with the line numbers that they have in the user's file."""
    lines = cell["lines"]
    try:
        tree = ast.parse(cell["source"], cell["file"])
    except SyntaxError as error:
        if lines:
            error.lineno = lines[: error.lineno][-1]
        raise
    node: Any
    for node in ast.walk(tree) if lines else ():
        if hasattr(node, "lineno"):
            node.lineno = node.end_lineno = lines[: node.lineno][-1]
            node.end_col_offset = node.col_offset
    if not cell["context"]:
        return tree.body
    wrapper: Any = ast.parse(f"with {cell['context']}: pass").body[0]
    wrapper.body += tree.body
    return [wrapper]


def compile_cells(cells: list[Cell]) -> list[CodeType]:
    """Compile each statement separately. As in IPython, `from __future__` and `await` then work."""
    flags, statements = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, []
    for cell in cells:
        for node in parse(cell):
            code = compile(ast.Module([node], []), cell["file"], "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            statements.append(code)
    return statements


def run(statements: list[CodeType], names: dict[str, Any], **replacements: Any) -> None:
    """Run compiled statements. A name in `replacements` is replaced as soon as they define it."""
    for statement in statements:
        outcome = eval(statement, names)
        if statement.co_flags & IS_COROUTINE:
            import asyncio

            asyncio.run(outcome)
        names.update({name: replacements[name] for name in replacements if name in names})


def new_module(file: str, name: str = "document_under_test") -> ModuleType:
    """Return an empty module for cells to run in. Rewritten magics call `__nlspec__`."""
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(
        __file__=os.path.realpath(file),
        __nlspec__=sys.modules[__name__],
        display=lambda *values, **_: print(*values),
        get_ipython=lambda: None,
    )
    return module


@contextmanager
def capture() -> Iterator[SimpleNamespace]:
    """Keep what a cell prints, as `%%capture` does."""
    kept = SimpleNamespace(show=lambda: None)
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        yield kept
    kept.stdout, kept.stderr = stdout.getvalue(), stderr.getvalue()
