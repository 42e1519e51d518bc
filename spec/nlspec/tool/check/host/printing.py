"""Running a lesson's code one statement at a time, to see what each prints."""

from __future__ import annotations

import ast
import io
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from .loading import Handed, prefer_own_modules, statements_of
from .statements import execute, new_module

MOST_OUTPUT = 2**19  # characters from one statement


class Output(io.StringIO):
    """Collects what is printed, and stops a flood."""

    encoding = "utf-8"

    def write(self, text: str) -> int:
        if self.tell() + len(text) > MOST_OUTPUT:
            raise OverflowError("it prints more than any lesson shows")
        return super().write(text)


class Printer:
    """A lesson that runs as a script does, in its own folder."""

    def __init__(self, target: str, handed: Handed) -> None:
        folder = Path(target).parent
        os.chdir(folder)
        sys.path.insert(0, str(folder))
        prefer_own_modules(target)
        os.environ["MPLBACKEND"] = "agg"  # or a picture would wait to be closed
        self.statements = statements_of(target, handed)
        self.nodes = ast.parse(handed["code"]).body
        self.lines = handed["code"].split("\n")
        self.cells = [handed["cells"][node.lineno - 1] for node in self.nodes]
        module = sys.modules["__main__"] = new_module(target)
        self.names = vars(module)
        self.names.update(__name__="__main__", __file__=target)
        self.has_ended = False

    def run(self, number: int) -> str:
        """Run one statement, and return what it prints."""
        with redirect_stdout(Output()) as printed:
            try:
                if not self.has_ended:
                    self.run_and_show(number)
            except SystemExit as ended:
                if ended.code:
                    raise
                self.has_ended = True
        return printed.getvalue()

    def run_and_show(self, number: int) -> None:
        """Run a statement. As in a notebook, the value that ends a cell is shown."""
        node, cell = self.nodes[number], self.cells[number]
        ends_its_cell = cell and self.cells[number + 1 : number + 2] != [cell]
        is_silenced = self.lines[(node.end_lineno or 1) - 1].rstrip().endswith(";")
        if not (ends_its_cell and isinstance(node, ast.Expr)) or is_silenced:
            execute(self.statements[number], self.names)
            return
        file, flags = self.statements[number].co_filename, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        value = execute(compile(ast.Expression(node.value), file, "eval", flags), self.names)
        if value is not None:
            print(repr(value))
