"""A Python file, notebook, lesson or module, which the worker serves in a process of its own."""

import json
import os
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.check.options import Options
from nlspec.tool.check.replies import Reply
from nlspec.tool.check.worker import start
from nlspec.tool.check.worker.loading import is_file
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.fictions import published

from .program import Program
from .sources import cells_of, is_notebook

CELL_NAME = re.compile(r"(.*?)(?:, cell (\d+))?", re.DOTALL)


class PythonProgram(Program):
    """The worker, as a program. Any `settings` replace those that follow from the options."""

    is_guarded = True

    def __init__(self, options: Options, **settings: Any) -> None:
        name, python = options.name, options.python or sys.executable
        super().__init__([python, "-B", start.__file__], name, options.seconds)
        self.load_error: UserError | None = None
        hidden = list(options.classmates)
        if Path(name).stem in sys.stdlib_module_names:
            hidden.append(name)  # A file such as token.py must not import itself by accident.
        self.settings: dict[str, Any] = {
            "name": name,
            "hidden": [os.path.realpath(path) for path in hidden],
            "lent": options.lent,
            "timeout": self.timeout,
            "outlines": {each.name: each.outline for each in OPERATIONS.values()},
            "fiction": asdict(options.fiction or published()) if options.as_lesson else None,
            **settings,
        }
        if not (options.as_lesson or is_notebook(name)):
            require_python(name)
        elif not settings:
            self.settings["cells"] = cells_of(Path(name), options.encoding)

    def start(self) -> None:
        if not self.process and not self.load_error:
            super().start()
            self.process.write(json.dumps(self.settings).encode() + b"\n", self.time_allowed)

    def wait_until_ready(self) -> None:
        """Wait until the worker has loaded the code. If that fails, it is not tried again."""
        try:
            reply = self.reply_in(self.process.read(self.longest_reply, self.time_allowed), 0)
            if reply.kind != "answer":
                raise UserError(f"cannot load {self.name}: {reply.value}")
        except UserError as error:
            self.load_error = error
            self.close()
            raise
        self.definitions = definitions_of(reply.value, self.folder)

    def send(self, request: Request) -> None:
        if self.load_error:
            raise self.load_error.with_traceback(None)
        super().send(request)

    def reply_from(self, message: dict[str, Any]) -> Reply:
        self.uses_reference |= "uses_reference" in message
        if message.get("error", {}).get("is_skip"):
            raise NotRun(f"it skipped itself: {message['error']['message']}")
        return super().reply_from(message)


def definitions_of(functions: dict[str, Any], folder: Path) -> dict[str, dict[str, Any]]:
    """Turn the file and line of each function into the `where` of a finding."""
    found = {}
    for name, (source, line) in functions.items():
        file, cell = CELL_NAME.fullmatch(source).groups()  # type: ignore[union-attr]
        path = folder / file
        file = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
        found[name] = {
            "function": name,
            "file": file,
            "line": line,
            "cell": int(cell) if cell else None,
            "place": f"{file}, cell {cell}, line {line}" if cell else f"{file}:{line}",
        }
    return found


def require_python(name: str) -> None:
    """Raise UserError unless a name can be that of a Python file, package or module."""
    path = Path(name)
    is_module_name = all(part.isidentifier() for part in name.split("."))
    if is_file(name) and not path.exists():
        raise UserError(f"there is no file {name}. Check the path.")
    if path.is_dir():
        if not (path / "__init__.py").exists() and not Path(f"{name}.py").exists():
            raise UserError(f"{name} is a folder. Name a Python file in it.")
    elif path.suffix.lower() != ".py" and (path.exists() or not is_module_name):
        raise UserError(
            f'{name!r} is not a Python file or module. For a program, use --cmd "node impl.js" '
            "(command= in nlspec.testing). For a lesson, add --as-lesson."
        )
