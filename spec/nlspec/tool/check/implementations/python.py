"""A Python file, notebook, lesson or module, which the worker serves in a process of its own."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.options import Options
from nlspec.tool.check.worker import start
from nlspec.tool.check.worker.lesson import fingerprint_of
from nlspec.tool.check.worker.loading import is_file
from nlspec.tool.core.documents import Document
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.fictions import published
from nlspec.tool.core.lines import Line
from nlspec.tool.core.replies import Reply

from .notebooks import code_of
from .program import Program
from .protocol import reply_of


class PythonProgram(Program):
    """The worker, as a program. `settings` tell it what to load."""

    is_guarded = True

    def __init__(self, options: Options) -> None:
        name = options.name
        command = [options.python or sys.executable, "-B", start.__file__]
        super().__init__(command, name, options.seconds)
        self.is_known_to_start = True  # the worker says so itself
        self.load_error: UserError | None = None
        self.document = None
        if options.as_lesson or name.lower().endswith(".ipynb"):
            self.document = Document(Path(name), options.encoding)
        else:
            require_python(name)
        # A file named like a standard module, such as token.py, must not import itself by accident.
        hidden = [*options.classmates, *[name] * (Path(name).stem in sys.stdlib_module_names)]
        self.settings: dict[str, Any] = {
            "name": name,
            "code": self.document and code_of(self.document),
            "hidden": [os.path.realpath(path) for path in hidden],
            "lent": options.lent,
            "timeout": self.timeout,
            "outlines": {each.name: each.outline for each in OPERATIONS.values()},
        }
        if options.as_lesson:
            self.settings["fingerprint"] = fingerprint_of(asdict(options.fiction or published()))

    def start(self) -> None:
        if not self.process and not self.load_error:
            super().start()
            self.process.write(json.dumps(self.settings).encode() + b"\n", self.time_allowed)

    def prepare(self) -> None:
        """Start the worker if need be, and wait until it has loaded the code."""
        super().prepare()
        if self.load_error:
            raise self.load_error.with_traceback(None)
        self.is_waiting = True
        try:
            reply = self.reply_in(self.process.read(self.longest_reply, self.time_allowed), 0)
            if reply.kind != "answer":
                raise UserError(f"cannot load {self.name}: {reply.value}")
        except UserError as error:
            self.load_error = error
            self.close()
            raise
        self.is_starting = False
        self.definitions = definitions_of(reply.value, self.folder, self.document)

    def reply_from(self, message: dict[str, Any]) -> Reply:
        self.uses_reference |= "uses_reference" in message
        if "skipped" in message:
            raise NotRun(f"it skipped itself: {message['error']['message']}")
        return reply_of(message)


def definitions_of(
    functions: dict[str, Any], folder: Path, document: Document | None = None
) -> dict[str, dict[str, Any]]:
    """Turn the file and line of each function into the place that a reader would look for."""
    found: dict[str, dict[str, Any]] = {}
    for name, (file, number) in functions.items():
        path, line = Path(file), Line("", number, 0)
        if document and path == (folder / document.path).resolve():
            line = document.lines[number - 1]
        file = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
        place = f"{file}, {line.location}" if line.cell else f"{file}:{line.number}"
        found[name] = {"function": name, "file": file, "line": line.number}
        found[name] |= {"cell": line.cell or None, "place": place}
    return found


def require_python(name: str) -> None:
    """Raise UserError unless a name can be that of a Python file, package or module."""
    path = Path(name)
    if is_file(name) and not path.exists():
        raise UserError(f"there is no file {name}. Check the path.")
    if path.is_dir():
        if not (path / "__init__.py").exists() and not Path(f"{name}.py").exists():
            raise UserError(f"{name} is a folder. Name a Python file in it.")
    elif path.suffix.lower() != ".py" and (
        path.exists() or not all(map(str.isidentifier, name.split(".")))
    ):
        raise UserError(
            f'{name!r} is not a Python file or module. For a program, use --cmd "node impl.js" '
            "(command= in nlspec.testing). For a lesson, add --as-lesson."
        )
