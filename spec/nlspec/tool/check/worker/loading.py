"""Loading a target as Python itself would run it, and saying where in it an error arose."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Any, TypedDict

HERE = str(Path(__file__).parent)
OF_PYTEST = ("_pytest.", "pytest_timeout")  # they raise a time-out inside the target's code
LOCATIONS: dict[str, list[str]] = {}  # for a document's path, where each line of its code stands


class Code(TypedDict):
    """The code of a notebook or a lesson, as the harness has taken it out of the file."""

    source: str
    locations: list[str]  # of its lines in the file
    contexts: list[tuple[int, int, str]]  # lines from a first to a last that run `with` something
    notebooks: dict[str, Code]  # those that it runs, by their paths


def is_file(target: str) -> bool:
    """Tell whether a target is named as a file, and not as a module."""
    return target.lower().endswith((".py", ".ipynb")) or "/" in target or os.sep in target


def folder_of(target: str) -> Path:
    """Return the folder in which the target's own modules are."""
    return Path(target).resolve().parent if is_file(target) else Path.cwd()


def modules_in(folder: Path) -> dict[str, Path]:
    """Map the name of each module and package in a folder to its file."""
    found = {}
    for path in [*folder.glob("*.py"), *folder.glob("*/__init__.py")]:
        found[path.stem if path.parent == folder else path.parent.name] = path
    return found


def prefer_own_modules(target: str) -> None:
    """Forget what this process has imported under the name of one of the target's files."""
    own = modules_in(folder_of(target))
    for name in list(sys.modules):
        top = name.partition(".")[0]
        is_the_target = top in own and own[top] == Path(target).resolve()
        if top in own and not is_the_target and top not in ("__main__", *sys.builtin_module_names):
            del sys.modules[name]


def clashes(target: str) -> str:
    """Return a warning if files beside the target are named like standard modules, or ""."""
    standard = getattr(sys, "stdlib_module_names", sys.builtin_module_names)
    names = [f"{name}.py" for name in sorted(modules_in(folder_of(target))) if name in standard]
    if not names:
        return ""
    return f" Beside it, {', '.join(names)} has the name of a standard module: try renaming that."


def load(target: str, code: Code | None = None) -> Any:
    """Import a file, a module or a notebook's code.

    A file can import its siblings. A module is looked for in the current folder first.
    """
    sys.path.insert(0, str(folder_of(target)))
    if code:
        return load_notebook(target, code)
    if not is_file(target):
        return importlib.import_module(target)
    path = Path(target).resolve()
    if path.name == "__init__.py":
        path = path.parent
        sys.path[0] = str(path.parent)
    root, name = path.parent, path.stem
    while (root / "__init__.py").exists():  # inside a package, so relative imports must work
        root, name = root.parent, f"{root.name}.{name}"
    if root != path.parent:
        sys.path.insert(0, str(root))
        return importlib.import_module(name)
    name += "_under_test" if name in sys.modules else ""
    spec = importlib.util.spec_from_file_location(
        name, path / "__init__.py" if path.is_dir() else path
    )
    if not spec or not spec.loader:
        raise ImportError(f"{target} is not a Python file. For a program, use --cmd.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def statements_of(target: str, code: Code) -> list[Any]:
    """Compile a document's code, so that an error in it names the document's own line."""
    from .statements import NOTEBOOKS, compiled

    file = str(Path(target).resolve())
    LOCATIONS[file] = code["locations"]
    for path, notebook in code["notebooks"].items():
        NOTEBOOKS[path] = statements_of(path, notebook)
    return compiled(code["source"], file, code["contexts"])


def load_notebook(target: str, code: Code) -> Any:
    """Run a notebook's code from top to bottom, and return the module that holds its names."""
    from .statements import execute, new_module

    module = new_module(str(Path(target).resolve()))
    for statement in statements_of(target, code):
        execute(statement, vars(module))
    return module


def describe(error: BaseException) -> str:
    """Write the exception on one line, with the last place in the target's code that it came
    through.
    """
    where, message = "", str(error)
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        is_pytests = str(step.tb_frame.f_globals.get("__name__")).startswith(OF_PYTEST)
        if not file.startswith(HERE) and "importlib" not in file and not is_pytests:
            where = location(file, step.tb_lineno)
        step = step.tb_next
    if isinstance(error, SyntaxError):
        where, message = location(str(error.filename), error.lineno or 1), error.msg
    return f"{type(error).__name__}: {message[:1000]}{where}"


def location(file: str, number: int) -> str:
    """Name a line of a file, or of a notebook's cell, in brackets."""
    lines = LOCATIONS.get(file, [])
    within = lines[number - 1] if number <= len(lines) else f"line {number}"
    return f" ({Path(file).name}, {within})"
