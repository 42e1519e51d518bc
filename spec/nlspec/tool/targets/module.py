"""A target in this process."""

import json
import sys
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.requests import Reply, Request, Target

from . import host
from .program import require_exists
from .protocol import reply_of


class Module(Target):
    """Arguments and answers pass through JSON, just as they do for a program."""

    def __init__(self, module: Any) -> None:
        self.module = module

    @classmethod
    def load(cls, target: str) -> "Module":
        require_exists(target)
        require_no_clash(target)
        try:
            return cls(host.load(target))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # such as pytest's own Skipped
            raise UserError(f"cannot load {target}: {host.describe(error)}") from None

    def ask(self, request: Request) -> Reply:
        arguments = json.loads(json.dumps(request.arguments))
        member, exception = host.respond(self.find, request.operation, arguments)
        return reply_of(json.loads(f"{{{member}}}"), exception)

    def find(self, operation: str) -> Any:
        return getattr(self.module, operation, None)

    def reset(self) -> None:
        pass


def require_no_clash(target: str) -> None:
    """A module that this process has already imported would stand in for the target's own."""
    folder = Path(target).resolve().parent if host.is_file(target) else Path.cwd()
    for sibling in iter_modules([str(folder)]):
        loaded = sys.modules.get(sibling.name)
        is_the_target = sibling.name == Path(target).stem and host.is_file(target)
        if loaded is None or is_the_target:
            continue
        origin = Path(getattr(loaded, "__file__", None) or sys.prefix).resolve()
        if not origin.is_relative_to(folder):
            raise UserError(
                f"{folder / sibling.name} has the name of a module that pytest has already "
                f"imported, so {target} cannot be loaded into this process. Rename it, or leave "
                "out the debugger and coverage."
            )
