"""A user's test file, from which relative paths start, and the failure that it is shown."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from nlspec.tool.core.display import plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.shells import quoted


class CheckFailed(pytest.fail.Exception, AssertionError):  # type: ignore[misc,name-defined]
    """A failed test, which pytest shows as its message alone."""

    __module__ = "nlspec"  # pytest's summary has little room for the name

    def __init__(self, message: str) -> None:
        pytest.fail.Exception.__init__(self, plain_lines(message), pytrace=False)


class CallingFile:
    """The file in which one of our decorators stands."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = Path.cwd()  # where pytest was started; a test may move elsewhere

    def find(self, name: str | os.PathLike[str]) -> Path:
        """Look for a file in the current folder and beside the test file, and then above that."""
        here, beside = self.folder / name, self.path.parent / name
        if here.exists() and beside.exists() and not here.samefile(beside):
            raise UserError(
                f"{name} could be {here} or {beside}. Say which, as in "
                f"Path(__file__).parent / {os.fspath(name)!r}."
            )
        if not here.exists():
            above = (folder / name for folder in self.path.parents)
            return next((path for path in above if path.exists()), Path(name))
        return Path(name)

    def place_for(self, name: str | os.PathLike[str]) -> Path:
        """Find a file that is to be written. A new one goes beside the test file, if it can."""
        found, beside = self.find(name), self.path.parent / name
        return found if found.exists() or not beside.parent.is_dir() else self.from_here(beside)

    def from_here(self, path: Path) -> Path:
        return path.relative_to(self.folder) if path.is_relative_to(self.folder) else path

    def repeat_command(self, running: str = "", check: str = "") -> str:
        """Return a command that runs the current test again, from where pytest was started.

        With the id of the check that it is `running`, it runs another `check` in its place, or all.
        """
        node_id = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0]
        file, separator, name = node_id.partition("::")
        name = name[: name.rfind("]") + 1] or name  # xdist may add "@group"
        if running:
            name = name.replace(running, check) if check else name.partition("[")[0]
        # A node id starts from pytest's root, which is some folder above the test file.
        found = (folder / file for folder in self.path.parents)
        path = self.from_here(next((path for path in found if path.is_file()), self.path))
        # `-m` puts the current folder on the path, which the user's imports may need.
        is_on_path = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
        python = "python" if is_on_path else sys.executable
        return quoted([python, "-m", "pytest", f"{path.as_posix()}{separator}{name}"])

    def repeatable(self, test: Callable[[], object]) -> Callable[[], None]:
        """Wrap a test, so that its failure ends with the command that repeats it."""

        def check() -> None:
            __tracebackhide__ = True
            try:
                test()
            except CheckFailed as failure:
                raise CheckFailed(f"{failure}\n\nTo repeat: {self.repeat_command()}") from None

        return check
