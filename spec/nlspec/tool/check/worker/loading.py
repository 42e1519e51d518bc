"""Loading a Python implementation, and saying where its functions and its errors are."""

from __future__ import annotations

import importlib.util
import os
import sys
from importlib import import_module, machinery
from pathlib import Path
from types import FunctionType
from typing import Any, Tuple, TypedDict

OUR_FOLDER = str(Path(__file__).parents[2])
STANDARD_FOLDER = str(Path(os.__file__).parent)
Place = Tuple[str, int, int]  # a file, a line, and the notebook's cell that it is in, or else 0
PLACES: dict[str, list[Place]] = {}  # for a notebook or a lesson, where each line of code is


class Code(TypedDict):
    """The code of a notebook or a lesson, taken out of its file."""

    source: str
    places: list[Place]  # of its lines
    contexts: list[tuple[int, int, str]]  # lines from a first to a last that run `with` something
    notebooks: dict[str, Code]  # those that it runs, by their paths


class SourceLoader(machinery.SourceFileLoader):
    """Always compiles the source, since a cached .pyc misses a same-size edit within a second."""

    def path_stats(self, path: str) -> Any:
        raise OSError


def is_file(name: str) -> bool:
    """Tell whether an implementation is named as a file, and not as a module."""
    return name.lower().endswith((".py", ".ipynb")) or "/" in name or os.sep in name


def is_installed(path: str) -> bool:
    return "-packages" in path or path.startswith(STANDARD_FOLDER)


def folder_of(name: str) -> Path:
    return Path(name).resolve().parent if is_file(name) else Path.cwd()


def modules_beside(name: str) -> dict[str, Path]:
    """Map the name of each other module and package in the implementation's folder to its file."""
    folder = folder_of(name)
    found = {path.stem: path for path in folder.glob("*.py")}
    found.update({path.parent.name: path for path in folder.glob("*/__init__.py")})
    return {
        module: path
        for module, path in found.items()
        if path != Path(name).resolve() and module not in ("__main__", "conftest")
    }


def prepare_imports(name: str, hidden: list[str]) -> None:
    """Let the files beside an implementation win over other modules, unless they are hidden."""

    class Finder(machinery.FileFinder):
        def find_spec(self, fullname: str, target: Any = None) -> Any:
            spec = super().find_spec(fullname, target)
            return None if spec and os.path.realpath(spec.origin or "") in hidden else spec

    def finder_for(folder: str) -> Finder:
        if is_installed(folder) or not Path(folder).is_dir():
            raise ImportError  # which leaves the folder to Python's usual finder
        extensions = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
        return Finder(folder, extensions, (SourceLoader, [".py"]))

    sys.path_hooks.insert(0, finder_for)
    sys.path_importer_cache.clear()
    own = {module for module, path in modules_beside(name).items() if str(path) not in hidden}
    for module in list(sys.modules):
        if module.partition(".")[0] in own and module not in sys.builtin_module_names:
            del sys.modules[module]


def load(name: str, code: Code | None = None) -> Any:
    """Import a file, a module or a notebook's code. Its folder goes first on the import path."""
    sys.path.insert(0, str(folder_of(name)))
    if code:
        from .statements import run_statements, statements_of

        return run_statements(name, statements_of(name, code))
    if not is_file(name):
        return import_module(name)
    path = root = Path(name).resolve()
    if path.is_dir():
        path = root = path / "__init__.py"
    while (root.parent / "__init__.py").exists():
        root = root.parent
    if root != path:  # it is in a package, so relative imports must work
        sys.path.insert(0, str(root.parent))
        dotted = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        return import_module(dotted.replace(".__init__", ""))
    module_name = path.stem + "_under_test" * is_taken(path.stem)
    loader = SourceLoader(module_name, str(path))
    spec: Any = importlib.util.spec_from_loader(module_name, loader)
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def is_taken(module: str) -> bool:
    """Tell whether a name belongs to a standard module, or to one that is already imported."""
    return module in sys.modules or module in getattr(sys, "stdlib_module_names", ())


def functions_in(names: dict[str, Any]) -> dict[str, tuple[str, int]]:
    """Return the file and the line of each function among some names."""
    codes = {
        name: getattr(getattr(value, "__wrapped__", value), "__code__", value.__code__)
        for name, value in names.items()
        if isinstance(value, FunctionType)
    }
    return {name: (code.co_filename, code.co_firstlineno) for name, code in codes.items()}


def describe(error: BaseException) -> str:
    """Write an exception on one line, with the last line of the user's code that it came from."""
    where, message = "", str(error)
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        if not file.startswith((OUR_FOLDER, "<frozen")) and not (where and is_installed(file)):
            where = location(file, step.tb_lineno)
        step = step.tb_next
    if isinstance(error, SyntaxError):
        where, message = location(str(error.filename), error.lineno or 1), error.msg
    return f"{type(error).__name__}: {message[:1000]}{where}"


def location(file: str, number: int) -> str:
    """Name a line of a file, or of a notebook's cell, in brackets."""
    file, line, cell = place_of(file, number, PLACES.get(file, []))
    return f" ({place_text((Path(file).name, line, cell))})"


def place_of(file: str, number: int, places: list[Place]) -> Place:
    """Return where a line of code was written. Without `places`, that is the line itself."""
    return places[number - 1] if number <= len(places) else (file, number, 0)


def place_text(place: Place) -> str:
    file, line, cell = place
    return f"{file}, cell {cell}, line {line}" if cell else f"{file}, line {line}"
