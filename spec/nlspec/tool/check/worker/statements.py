"""Running the code of a notebook or a lesson, one statement at a time."""

from __future__ import annotations
import __future__

import ast
import io
import os
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Iterable, Iterator

from .loading import PLACES, Code

FUTURE_FLAGS = __future__.annotations.compiler_flag  # the one that still does anything
IS_COROUTINE = 0x80  # inspect.CO_COROUTINE; that module is slow to import
NOTEBOOKS: dict[str, list[CodeType]] = {}  # by its path, the code of each one that `%run` names


def top_statements(code: str, file: str, contexts: Iterable[Any] = ()) -> list[ast.stmt]:
    """Parse a document's code. The statements from a first to a last line join in a `with`."""
    statements = ast.parse(code, file).body
    for first, last, context in contexts:
        body = [each for each in statements if first <= each.lineno <= last]
        if body:
            joined: Any = ast.parse(f"with {context}: pass").body[0]
            ast.increment_lineno(joined, body[0].lineno - 1).body = body
            statements[statements.index(body[0]) : statements.index(body[-1]) + 1] = [joined]
    return statements


def compiled(code: str, file: str, contexts: Iterable[Any] = ()) -> list[CodeType]:
    """Compile each top-level statement by itself.

    As in IPython, `from __future__` may then stand anywhere, and `await` needs no function.
    """
    flags, statements = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, []
    for statement in top_statements(code, file, contexts):
        module = ast.Module([statement], [])
        statements.append(compile(module, file, "exec", flags, dont_inherit=True))
        flags |= statements[-1].co_flags & FUTURE_FLAGS
    return statements


def statements_of(name: str, code: Code) -> list[CodeType]:
    """Compile a document's code, so that an error in it names the document's own line."""
    file = str(Path(name).resolve())
    PLACES[file] = code["places"]
    for path, notebook in code["notebooks"].items():
        NOTEBOOKS[path] = statements_of(path, notebook)
    return compiled(code["source"], file, code["contexts"])


def run_statements(name: str, statements: list[CodeType], **stand_ins: Any) -> ModuleType:
    """Run statements in a new module. A stand-in replaces its namesake once that is defined."""
    module = new_module(str(Path(name).resolve()))
    names = vars(module)
    for statement in statements:
        execute(statement, names)
        names.update({key: stand_ins[key] for key in stand_ins if key in names})
    return module


def execute(statement: CodeType, names: dict[str, Any]) -> None:
    """Run one statement, and wait for it if it has `await`."""
    outcome = eval(statement, names)
    if statement.co_flags & IS_COROUTINE:
        import asyncio

        asyncio.run(outcome)


def new_module(file: str) -> ModuleType:
    """Return an empty module for a document's code, with the names that IPython would give it."""
    module = sys.modules["document_under_test"] = ModuleType("document_under_test")
    shell = Shell(Path(file).parent, vars(module))
    vars(module).update(display=lambda *values, **_: print(*values), get_ipython=lambda: shell)
    module.__file__ = file
    return module


def run_by(line: str, folder: Path) -> Path:
    """Return the file that the line of a `%run` names. A script's `.py` may be left out."""
    import shlex

    name = next((word for word in shlex.split(line) if not word.startswith("-")), "")
    return (folder / (name if (folder / name).is_file() else f"{name}.py")).resolve()


class Captured:
    """What `%%capture` keeps of a cell."""

    stdout = stderr = ""
    outputs = ()

    def show(self) -> None:
        print(self.stdout, end="")

    __call__ = show


class Shell:
    """Stands in for IPython. `implementations/magics.py` decides which magics may get here."""

    def __init__(self, folder: Path, names: dict[str, Any]) -> None:
        self.folder, self.names = folder, names

    def run_line_magic(self, name: str, line: str) -> None:
        """Honour `%env` and `%run`. The names that a script defines become the document's."""
        if name == "env" and line:
            variable, _, value = line.partition("=" if "=" in line else " ")
            os.environ.update({variable.strip(): value.strip()} if value else {})
        if name != "run":
            return
        import runpy

        path, run_name = str(run_by(line, self.folder)), self.names["__name__"]
        if line.startswith("-m "):
            self.names.update(runpy.run_module(line.split()[1], run_name=run_name))
        elif path in NOTEBOOKS:
            for statement in NOTEBOOKS[path]:
                execute(statement, self.names)
        elif path.endswith(".ipynb"):
            raise RecursionError(f"{path} runs itself")
        else:
            self.names.update(runpy.run_path(path, self.names, run_name))

    def may_raise(self) -> suppress:
        return suppress(Exception, SystemExit)

    @contextmanager
    def capture(self) -> Iterator[Captured]:
        captured = Captured()
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
            yield captured
        captured.stdout, captured.stderr = out.getvalue(), errors.getvalue()

    def getoutput(self, command: str) -> list[str]:
        return []

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **keywords: None
