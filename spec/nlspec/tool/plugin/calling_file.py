"""A user's test file, from which relative paths start."""

import os
from pathlib import Path

from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import quoted


class CallingFile:
    """The file that uses one of our decorators."""

    def __init__(self, path: Path) -> None:
        self.path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

    def find(self, name: str | os.PathLike[str]) -> Path:
        """Look for a file in the current folder, and beside the test file, where a new one goes."""
        here, beside = Path(name), self.path.parent / name
        if here.exists() and beside.exists() and not here.samefile(beside):
            raise UserError(
                f"{name} could be {here.absolute()} or {beside.absolute()}. Say which, as in "
                f"Path(__file__).parent / {os.fspath(name)!r}."
            )
        return here if here.exists() or not beside.parent.is_dir() else beside

    def repeat_command(self, running: str = "", check_id: str = "") -> str:
        """Return a command that runs the current test with another check, or with all of them."""
        name = os.environ.get("PYTEST_CURRENT_TEST", "").partition("::")[2].rpartition("]")[0] + "]"
        if running:
            name = name.replace(running, check_id) if "/" in check_id else name.partition("[")[0]
        # `-m` puts the current folder on the import path, which the user's imports may need.
        return quoted(["python", "-m", "pytest", f"{self.path.as_posix()}::{name}"])
