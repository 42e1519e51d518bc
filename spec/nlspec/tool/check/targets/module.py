"""A target in this process."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from nlspec.contract.compare import TOLERANCE
from nlspec.contract.operations import OPERATIONS, Request
from nlspec.tool.check.altered import unaltered
from nlspec.tool.check.worker import loading
from nlspec.tool.check.worker.serving import as_bytes, echo, respond
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.targets import RIGHT, Reply, Target

from .protocol import reply_of
from .python_files import notebook_code, require_exists


class Module(Target):
    """A module or an object whose functions are called directly.

    Arguments and answers pass through JSON, just as they do for a program.
    """

    can_restart = False

    def __init__(self, module: Any, tolerance: float = TOLERANCE) -> None:
        self.module, self.tolerance = module, tolerance

    @classmethod
    def load(cls, target: str, tolerance: float, encoding: str | None) -> "Module":
        """Import a Python target into this process."""
        require_exists(target)
        require_no_clash(target)
        code = notebook_code(target, encoding)
        try:
            with exit_as_exception():
                return cls(loading.load(target, code), tolerance)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # such as pytest's own Skipped
            raise UserError(f"cannot load {target}: {loading.describe(error)}") from None

    def ask(self, request: Request) -> Reply:
        with exit_as_exception(), unaltered():  # it may use the reference
            return self.reply_to(request, by_bytes=False)

    def ask_each(self, requests: Sequence[Request]) -> Iterator[Reply]:
        for request in requests:
            with exit_as_exception(), unaltered():
                reply = self.reply_to(request, by_bytes=True)
            yield reply

    def arguments_after(self, request: Request) -> Any:
        name, params = request.operation, json.loads(request.params)
        with exit_as_exception(), unaltered():
            member = echo(self.module, name, params, OPERATIONS[name].outline)
        return json.loads(f"{{{member}}}")["result"]

    def reply_to(self, request: Request, by_bytes: bool) -> Reply:
        """Call the target. If `by_bytes`, an answer that is spelt as expected stands as RIGHT."""
        name, params = request.operation, json.loads(request.params)
        member, exception = respond(self.module, name, params, OPERATIONS[name].outline)
        if by_bytes and as_bytes(member).removeprefix(b'"result":') in request.right_answers:
            return RIGHT
        return reply_of(json.loads(f"{{{member}}}"), self.tolerance, exception)

    def reset(self) -> None:
        pass


@contextmanager
def exit_as_exception() -> Iterator[None]:
    """Make os._exit raise SystemExit, so that a target cannot end pytest with a status of 0."""
    real_exit, own_pid = os._exit, os.getpid()

    def raise_exit(status: int) -> NoReturn:
        if os.getpid() != own_pid:  # in a child that the target has forked
            real_exit(status)
        sys.exit(status)

    os._exit = raise_exit
    try:
        yield
    finally:
        os._exit = real_exit


def require_no_clash(target: str) -> None:
    """Refuse a target if a module that is already imported would stand in for one of its own."""
    folder = loading.folder_of(target)
    for name, path in loading.modules_in(folder).items():
        loaded = sys.modules.get(name)
        if loaded is None or path == Path(target).resolve() or name in ("__main__", "conftest"):
            continue
        origin = Path(getattr(loaded, "__file__", None) or sys.prefix).resolve()
        if not origin.is_relative_to(folder):
            raise UserError(
                f"{folder / name} has the name of a module that pytest has already "
                f"imported, so {target} cannot be loaded into this process. Rename it, or leave "
                "out the debugger and coverage."
            )
