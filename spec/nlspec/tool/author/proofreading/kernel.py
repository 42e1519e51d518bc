"""Running a notebook's cells in IPython itself, with shell commands and installs switched off.

The host loads this file by its path, in the lesson's interpreter, so it imports nothing of ours.
"""

from __future__ import annotations

import json
import re
from functools import wraps
from pathlib import Path
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.packaging import PackagingMagics
from IPython.core.magics.script import ScriptMagics
from IPython.utils.text import SList


def nothing(*arguments: Any, **keywords: Any) -> None:
    pass


class Kernel:
    """Runs cells, and collects their outputs as Jupyter's kernel would send them."""

    def __init__(self, target: str, start_capture: Any) -> None:
        self.outputs: list[dict[str, Any]] = []
        self.number = 0  # of the cell that is running
        self.was_refused = False  # whether it has asked for what is switched off
        self.clears_next = False
        self.shell = shell_for(self)
        self.shell.user_ns["__file__"] = target
        self.capture = start_capture()  # see host/capture.py

    def cell(self, number: int, source: str, may_raise: bool) -> dict[str, Any]:
        """Run one cell. An exception that it `may_raise` is one of its outputs."""
        self.number, self.outputs, self.was_refused, self.clears_next = number, [], False, False
        result = self.shell.run_cell(source, store_history=True)
        self.add_printed()
        if not result.success:
            error = result.error_before_exec or result.error_in_exec
            if not may_raise:
                raise error
            self.add({"ename": type(error).__name__, "evalue": str(error)})
        self.capture.stderr()
        return {"outputs": self.outputs, "was_refused": self.was_refused}

    def add(self, output: dict[str, Any]) -> None:
        if self.clears_next:
            self.outputs, self.clears_next = [], False
        self.outputs.append(output)

    def add_printed(self) -> None:
        printed = self.capture.stdout()
        if printed["text"]:
            self.add(printed)

    def show(self, data: dict[str, Any], *arguments: Any, **keywords: Any) -> None:
        """Add a value to the outputs, or update one that has its id. Only its texts are kept."""
        texts = {kind: data[kind] if kind.startswith("text/") else "" for kind in data}
        display_id = (keywords.get("transient") or {}).get("display_id")
        self.add_printed()
        for output in self.outputs:
            if display_id and output.get("id") == display_id:
                output["data"] = texts
        if not keywords.get("update"):
            self.add({"data": texts, "id": display_id})

    def clear(self, wait: bool = False) -> None:
        """Clear the cell's outputs, or with `wait` do so when the next one comes."""
        self.add_printed()
        self.outputs, self.clears_next = self.outputs if wait else [], wait

    def refuse(self, *arguments: Any, **keywords: Any) -> None:
        self.was_refused = True


def shell_for(kernel: Kernel) -> Any:
    """Make an IPython that sends its values to a kernel, and starts no other program."""

    class Values(DisplayHook):
        write_output_prompt = nothing
        write_format_data = kernel.show

    class Displays(DisplayPublisher):
        publish = kernel.show
        clear_output = kernel.clear

    class Compiler(CachingCompiler):
        def get_code_name(self, *arguments: Any) -> str:
            return f"cell {kernel.number}"

    class Shell(InteractiveShell):
        system = system_piped = system_raw = kernel.refuse
        showtraceback = showsyntaxerror = enable_gui = nothing

        def getoutput(self, *arguments: Any, **keywords: Any) -> Any:
            kernel.refuse()
            return SList()

        def safe_execfile_ipy(self, path: str, *arguments: Any, **keywords: Any) -> None:
            """Do `%run NOTEBOOK`, for which IPython itself would need the package nbformat."""
            if not str(path).endswith(".ipynb"):
                super().safe_execfile_ipy(path, *arguments, **keywords)
                return
            for cell in json.loads(Path(path).read_bytes())["cells"]:
                if cell["cell_type"] == "code":
                    self.run_cell("".join(cell["source"]), silent=True).raise_error()

    shell = Shell.instance(
        displayhook_class=Values, display_pub_class=Displays, compiler_class=Compiler
    )
    shell.set_hook("show_in_pager", nothing)  # Jupyter does not store what help shows
    shell.register_magic_function(nothing, "line", "matplotlib")
    shell.register_magic_function(only_once(shell.find_line_magic("timeit")), "line_cell", "timeit")
    for magics in (PackagingMagics(shell), ScriptMagics(shell)):
        for sort, names in magics.magics.items():
            for name in names:
                shell.register_magic_function(kernel.refuse, sort, name)
    return shell


def only_once(timeit: Any) -> Any:
    """Have `%timeit` run its code once, unless it is told how often. No timing is compared."""

    @wraps(timeit)
    def magic(line: str, *arguments: Any, **keywords: Any) -> Any:
        flags = "" if re.match(r"(-\w+ )*-[nr]", line) else "-n1 -r1 "
        return timeit(flags + line, *arguments, **keywords)

    return magic
