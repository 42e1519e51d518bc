"""A target in this process."""

import json
from typing import Any

from nlspec.tool.basics.errors import UserError
from nlspec.tool.model.requests import Reply, Request

from . import host
from .program import require_exists
from .protocol import reply_of


class Module:
    """Arguments and answers pass through JSON, just as they do for a program."""

    def __init__(self, module: Any) -> None:
        self.module = module

    @classmethod
    def load(cls, target: str) -> "Module":
        require_exists(target)
        try:
            return cls(host.load(target))
        except (Exception, SystemExit) as error:
            raise UserError(f"cannot load {target}: {host.describe(error)}") from None

    def ask(self, request: Request) -> Reply:
        arguments = json.loads(json.dumps(request.arguments))
        member, exception = host.respond(self.find, request.operation, arguments)
        return reply_of(json.loads(f"{{{member}}}"), exception)

    def find(self, operation: str) -> Any:
        return getattr(self.module, operation, None)

    def reset(self) -> None:
        pass
