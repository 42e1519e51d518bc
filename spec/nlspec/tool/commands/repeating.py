"""The arguments that ask for a check again."""

from argparse import Namespace

from nlspec import DEFAULT_TIMEOUT
from nlspec.tool.model.checks import Effort


def naming_flags(options: Namespace) -> list[list[str]]:
    """For each target, the arguments that name it."""
    style = ["--as-lesson"] if options.as_lesson else []
    python = ["--python", options.python] if options.python else []
    files = [f"./{name}" if name.startswith("-") else name for name in options.targets]
    return [[file, *style, *python] for file in files] + [["--cmd", each] for each in options.cmd]


def repeating_flags(options: Namespace, effort: Effort) -> list[str]:
    """The flags, besides the target and the selection, that make the same run again."""
    flags = ["--strict"] if options.strict else []
    flags += effort.flags
    if options.one_process:
        flags.append("--one-process")
    if options.timeout != DEFAULT_TIMEOUT:
        flags.append(f"--timeout={options.timeout:g}")
    if options.tolerance:
        flags.append(f"--tolerance={options.tolerance:g}")
    return flags
