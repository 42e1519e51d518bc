"""Running the code of a notebook or a lesson, which the harness has taken out of its file."""

from __future__ import annotations
import __future__

import ast
import os
import sys
from types import CodeType, ModuleType
from typing import Any

FUTURE_FLAGS = __future__.annotations.compiler_flag  # the one that still does anything
IS_COROUTINE = 0x80  # inspect.CO_COROUTINE; that module is slow to import


def compiled(code: str, file: str) -> list[CodeType]:
    """Compile each top-level statement by itself.

    As in IPython, `from __future__` may then stand anywhere, and `await` needs no function.
    """
    flags, statements = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, []
    for statement in ast.parse(code, file).body:
        module = ast.Module([statement], [])
        statements.append(compile(module, file, "exec", flags, dont_inherit=True))
        flags |= statements[-1].co_flags & FUTURE_FLAGS
    return statements


def execute(statement: CodeType, names: dict[str, Any]) -> Any:
    """Run one statement or expression, wait for it if it has `await`, and return its value."""
    outcome = eval(statement, names)
    if statement.co_flags & IS_COROUTINE:
        import asyncio

        return asyncio.run(outcome)
    return outcome


def new_module(file: str) -> ModuleType:
    """Return an empty module for a document's code, with the names that IPython would give it."""
    module = sys.modules["document_under_test"] = ModuleType("document_under_test")
    shell = Shell(os.path.dirname(file))  # noqa: PTH120
    vars(module).update(display=lambda *values, **_: print(*values), get_ipython=lambda: shell)
    return module


class Shell:
    """Stands in for IPython. It runs the magics that define names, and passes over the rest."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def run_line_magic(self, name: str, line: str) -> Any:
        """Run `%time STATEMENT` and `%run SCRIPT.py` in the notebook's own names."""
        caller = sys._getframe(1)
        if name == "time":
            is_expression = isinstance(next(iter(ast.parse(line).body), None), ast.Expr)
            code = compile(line, "%time", "eval" if is_expression else "exec")
            return eval(code, caller.f_globals, caller.f_locals)
        for script in line.split() if name == "run" else ():
            path = os.path.join(self.folder, script)  # noqa: PTH118
            if script.endswith(".py") and os.path.isfile(path):  # noqa: PTH113
                from runpy import run_path

                caller.f_globals.update(run_path(path, run_name=caller.f_globals["__name__"]))
        return None

    def getoutput(self, command: str) -> list[str]:
        return []

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **keywords: None
