"""Running the code blocks of a lesson's template as one script, to see what they print."""

from __future__ import annotations

import os
import sys
from tempfile import TemporaryFile
from types import ModuleType
from typing import Any

from .lesson import LESSON_NAMES
from .loading import PLACES, Place, folder_of, functions_in


class Script:
    """The script so far. Its output goes to a file, so that a subprocess's is captured too."""

    def __init__(self, name: str) -> None:
        sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(sys.modules["__main__"])
        self.names["__file__"] = name
        sys.path.insert(0, str(folder_of(name)))
        self.output = TemporaryFile(buffering=0)  # noqa: SIM115
        os.dup2(self.output.fileno(), 1)
        stdout: Any = sys.__stdout__
        stdout.reconfigure(encoding="utf-8", line_buffering=True)
        sys.stdout = self.stdout = stdout

    def run(self, source: str, places: list[Place]) -> dict[str, Any]:
        """Run one block. Return what it printed, and what the script has by the lessons' names."""
        file = f"<block {len(PLACES)}>"
        PLACES[file] = places
        exec(compile(source, file, "exec", dont_inherit=True), self.names)
        self.stdout.flush()
        self.output.seek(0)
        printed = self.output.readall().decode()
        self.output.seek(0)
        self.output.truncate()
        filler = self.names.get("FILLER")
        filler = [*map(str, filler)] if isinstance(filler, (list, tuple)) else None
        functions = sorted(LESSON_NAMES & functions_in(self.names).keys())
        return {"printed": printed, "functions": functions, "filler": filler}
