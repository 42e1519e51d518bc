"""Making the target that a check's options name."""

import os
import sys
from dataclasses import replace
from inspect import ismodule
from pathlib import Path

from nlspec.tool.check.targets.module import Module
from nlspec.tool.check.targets.program import Program
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.targets import Target

from .options import Options


def target_for(options: Options) -> Target:
    """Make the target that some options name."""
    if options.command is not None:
        return Program.from_shell(options.command, options.timeout, options.tolerance)
    if not options.is_named:
        return Module(options.target, options.tolerance)
    if options.in_process and not (options.as_lesson or options.python):
        return Module.load(options.target, options.tolerance, options.encoding)
    return Program.from_python(
        options.target,
        options.python,
        options.timeout,
        options.as_lesson,
        options.tolerance,
        options.fiction,
        options.encoding,
    )


def program_of_module(options: Options) -> Target | None:
    """Return a module in this process as a program, or None for an object that has no file."""
    if options.is_named:
        return target_for(replace(options, in_process=False))
    file = getattr(options.target, "__file__", None) if ismodule(options.target) else None
    if not (file and file.endswith(".py") and Path(file).is_file()):
        return None
    path, folder = Path(file), Path.cwd()
    name = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
    try:
        program = Program.from_python(name, None, options.timeout, tolerance=options.tolerance)
    except UserError:
        return None
    program.variables["PYTHONPATH"] = os.pathsep.join(sys.path)  # so that it imports as it did here
    return program
