"""Loading a Python implementation, and saying where its functions and its errors are."""

from __future__ import annotations

import importlib.util
import os
import sys
from importlib import import_module, machinery
from pathlib import Path
from types import FunctionType
from typing import Any

OUR_FOLDER = str(Path(__file__).parents[2])
STANDARD_FOLDER = str(Path(os.__file__).parent)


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


def modules_beside(name: str) -> dict[str, str]:
    """Map the name of each other module and package in the implementation's folder to its file."""
    folder = folder_of(name)
    found = {path.stem: path for path in folder.glob("*.py")}
    found.update({path.parent.name: path for path in folder.glob("*/__init__.py")})
    return {
        module: str(path)
        for module, path in found.items()
        if path != Path(name).resolve() and module not in ("__main__", "conftest")
    }


def prepare_imports(name: str, hidden: list[str]) -> None:
    """Let the files beside an implementation win over other modules, unless they are `hidden`."""

    class Finder(machinery.FileFinder):
        def find_spec(self, fullname: str, target: Any = None) -> Any:
            spec = super().find_spec(fullname, target)
            return None if spec and os.path.realpath(spec.origin or "") in hidden else spec

    def finder_for(folder: str) -> Finder:
        if is_installed(folder) or not Path(folder).is_dir():
            raise ImportError  # This leaves the folder to Python's usual finder.
        extensions = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
        return Finder(folder, extensions, (SourceLoader, [".py"]))

    sys.path_hooks.insert(0, finder_for)
    sys.path_importer_cache.clear()
    own = {module for module, file in modules_beside(name).items() if file not in hidden}
    for module in list(sys.modules):
        if module.partition(".")[0] in own and module not in sys.builtin_module_names:
            del sys.modules[module]


def load(name: str, cells: list[Any] | None = None) -> Any:
    """Import a file, a module or a notebook's cells. Its folder goes first on the import path."""
    sys.path.insert(0, str(folder_of(name)))
    if cells is not None:
        from .cells import compile_cells, new_module, run

        module = new_module(name)
        run(compile_cells(cells), vars(module))
        return module
    if not is_file(name):
        return import_module(name)
    path = root = Path(name).resolve()
    if path.is_dir():
        path = root = path / "__init__.py"
    while (root.parent / "__init__.py").exists():
        root = root.parent
    if root != path:  # The file is in a package, so relative imports must work.
        sys.path.insert(0, str(root.parent))
        dotted = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        return import_module(dotted.replace(".__init__", ""))
    module_name = path.stem
    if module_name in sys.modules or module_name in getattr(sys, "stdlib_module_names", ()):
        module_name += "_under_test"
    loader = SourceLoader(module_name, str(path))
    spec: Any = importlib.util.spec_from_loader(module_name, loader)
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def functions_in(names: dict[str, Any]) -> dict[str, tuple[str, int]]:
    """Return the file and the line of each function among some names."""
    found = {}
    for name, value in names.items():
        if isinstance(value, FunctionType):
            code = getattr(getattr(value, "__wrapped__", value), "__code__", value.__code__)
            found[name] = code.co_filename, code.co_firstlineno
    return found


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


def location(file: str, line: int) -> str:
    return f" ({Path(file).name}, line {line})"
