"""An implementation in pytest's own process, whose functions are simply called."""

import json
import os
import sys
from bdb import BdbQuit
from dataclasses import replace
from functools import cached_property
from inspect import ismodule
from pathlib import Path
from typing import Any
from unittest import SkipTest

import orjson
import pytest

from nlspec.contract.operations import OPERATIONS
from nlspec.tool.check.options import Options
from nlspec.tool.check.replies import Implementation, Reply
from nlspec.tool.check.worker import loading
from nlspec.tool.check.worker.calling import answer, error_code
from nlspec.tool.core.errors import UserError

from .protocol import error_reply
from .python import PythonProgram, definitions_of
from .sources import notebook_code

# These are left for pytest to handle, as are its skips and failures, which are not Exceptions.
PYTESTS_OWN = (BdbQuit, SkipTest, pytest.exit.Exception)


class Module(Implementation):
    """A module or an object. Arguments and answers pass through JSON, as they do for a program."""

    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options, self.folder = options, Path.cwd()
        self.program: PythonProgram | None = None  # the same code, for fresh processes
        file = str(getattr(options.implementation, "__file__", ""))
        if options.is_named:
            self.program = PythonProgram(options)
        elif ismodule(options.implementation) and file.endswith(".py") and Path(file).exists():
            self.program = PythonProgram(replace(options, implementation=file))
            self.program.variables["PYTHONPATH"] = os.pathsep.join(sys.path)

    @cached_property
    def module(self) -> Any:
        """The implementation, which is imported at its first call if it was given by name."""
        options = self.options
        module = imported(options) if options.is_named else options.implementation
        functions = loading.functions_in(getattr(module, "__dict__", {}))
        self.definitions = definitions_of(functions, self.folder)
        return module

    def receive(self, expected: Any = None) -> Reply:
        __tracebackhide__ = True
        request, module = self.history[-1], self.module
        outline = OPERATIONS[request.operation].outline
        try:
            function = getattr(module, request.operation, None)
            text = answer(function, orjson.loads(request.params), outline)
        except PYTESTS_OWN:
            raise
        except (Exception, SystemExit) as error:
            member = {"code": error_code(error), "message": loading.describe(error)}
            return error_reply(member, error)
        return Reply("answer", expected if text == orjson.dumps(expected) else json.loads(text))

    def fresh(self, hash_seed: int) -> Implementation | None:
        return self.program.fresh(hash_seed) if self.program else None


def imported(options: Options) -> Any:
    """Import an implementation, unless one of its files is hidden by a module that is loaded."""
    name = options.name
    for module, path in loading.modules_beside(name).items():
        file = getattr(sys.modules.get(module), "__file__", None)
        if file and Path(file).resolve() != Path(path).resolve():
            raise UserError(
                f"{path} has the name of a module that pytest has already imported, so {name} "
                "cannot be loaded into this process. Rename it, or run without a debugger or "
                "coverage."
            )
    cells = notebook_code(name, options.encoding)
    try:
        return loading.load(name, cells)
    except PYTESTS_OWN:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"cannot load {name}: {loading.describe(error)}") from None
