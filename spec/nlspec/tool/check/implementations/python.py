"""A Python file, notebook, lesson or module, which the worker serves in a process of its own."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.options import Options
from nlspec.tool.check.replies import Reply
from nlspec.tool.check.worker import start
from nlspec.tool.check.worker.lesson import fingerprint_of
from nlspec.tool.check.worker.loading import Code, is_file, place_of, place_text
from nlspec.tool.core.errors import NotRun, UserError
from nlspec.tool.core.fictions import published

from .program import Program
from .protocol import reply_of
from .sources import code_of, is_notebook


class PythonProgram(Program):
    """The worker, as a program. `settings` tell it what to load.

    A lesson's template is not read from its file. Its `code` is given, once it has been rendered.
    """

    is_guarded = True

    def __init__(self, options: Options, code: Code | None = None) -> None:
        name = options.name
        command = [options.python or sys.executable, "-B", start.__file__]
        super().__init__(command, name, options.seconds)
        self.is_known_to_start = True  # the worker says so itself
        self.load_error: UserError | None = None
        if options.as_lesson or is_notebook(name):
            code = code or code_of(Path(name), options.encoding)
        else:
            require_python(name)
        # A file named like a standard module, such as token.py, must not import itself by accident.
        hidden = [*options.classmates, *[name] * (Path(name).stem in sys.stdlib_module_names)]
        self.settings: dict[str, Any] = {
            "name": name,
            "code": code,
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
        self.definitions = definitions_of(reply.value, self.folder, self.settings)

    def reply_from(self, message: dict[str, Any]) -> Reply:
        self.uses_reference |= "uses_reference" in message
        if "skipped" in message:
            raise NotRun(f"it skipped itself: {message['error']['message']}")
        return reply_of(message)


def definitions_of(
    functions: dict[str, Any], folder: Path, settings: dict[str, Any]
) -> dict[str, dict[str, Any]]:
    """Turn the file and line of each function into the place that a reader would look for."""
    code = settings.get("code")
    places = {str((folder / settings["name"]).resolve()): code["places"]} if code else {}
    found: dict[str, dict[str, Any]] = {}
    for name, (file, number) in functions.items():
        file, line, cell = place_of(file, number, places.get(file, []))
        path = folder / file
        file = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
        place = place_text((file, line, cell)) if cell else f"{file}:{line}"
        found[name] = {"function": name, "file": file, "line": line}
        found[name] |= {"cell": cell or None, "place": place}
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
