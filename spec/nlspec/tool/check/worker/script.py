"""Running the code blocks of a lesson's template as one script, to see what they print."""

from __future__ import annotations

import os
import sys
from tempfile import TemporaryFile
from typing import Any

from .cells import Cell, compile_cells, new_module, run
from .lesson import LESSON_NAMES
from .loading import folder_of, functions_in


class Script:
    """The script so far. Its output goes to a file, so that a subprocess's is captured too."""

    def __init__(self, name: str) -> None:
        sys.path.insert(0, str(folder_of(name)))
        self.names = vars(new_module(name, "__main__"))
        self.output = TemporaryFile(buffering=0)  # noqa: SIM115
        os.dup2(self.output.fileno(), 1)
        sys.stdout = self.stdout = os.fdopen(1, "w", buffering=1, encoding="utf-8", closefd=False)

    def run(self, cell: Cell) -> dict[str, Any]:
        """Run one block. Return what it printed, and which of the lessons' names now exist."""
        start = self.output.tell()
        run(compile_cells([cell]), self.names)
        self.stdout.flush()
        self.output.seek(start)
        printed = self.output.readall().decode()
        functions = sorted(LESSON_NAMES & functions_in(self.names).keys())
        filler = self.names.get("FILLER")
        filler = [*map(str, filler)] if isinstance(filler, (list, tuple)) else None
        return {"printed": printed, "functions": functions, "filler": filler}
