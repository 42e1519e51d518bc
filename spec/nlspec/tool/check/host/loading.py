"""Loading a target as Python itself would run it, and saying where in it an error arose."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nlspec.tool.core.documents import Document

HERE = str(Path(__file__).parent)
DOCUMENTS: dict[str, Document] = {}  # those that code was taken from, by their paths


def is_file(target: str) -> bool:
    return target.lower().endswith((".py", ".ipynb")) or "/" in target or os.sep in target


def folder_of(target: str) -> Path:
    """Where the target's own modules are."""
    return Path(target).resolve().parent if is_file(target) else Path.cwd()


def modules_in(folder: Path) -> dict[str, Path]:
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
    """A word on the target's files that have the name of a standard module, if there are any."""
    standard = getattr(sys, "stdlib_module_names", sys.builtin_module_names)
    names = [f"{name}.py" for name in sorted(modules_in(folder_of(target))) if name in standard]
    if not names:
        return ""
    return f" Beside it, {', '.join(names)} has the name of a standard module: try renaming that."


def load(target: str) -> Any:
    """A file can import its siblings. A module is looked for in the current folder first."""
    sys.path.insert(0, str(folder_of(target)))
    if not is_file(target):
        return importlib.import_module(target)
    path = Path(target).resolve()
    if path.suffix.lower() == ".ipynb":
        module = new_module()
        exec(compile(read(path).code, str(path), "exec"), vars(module))
        return module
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


def read(path: Path) -> Document:
    from nlspec.tool.core.documents import Document

    document = DOCUMENTS[str(path)] = Document(path)
    return document


def new_module() -> ModuleType:
    """For the code of a document. A notebook may call IPython's `display`."""
    module = sys.modules["document_under_test"] = ModuleType("document_under_test")
    vars(module)["display"] = print
    return module


def describe(error: BaseException) -> str:
    """The exception on one line, with the last place in the target's code that it came through."""
    where, message = "", str(error)
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        if not file.startswith(HERE) and "importlib" not in file:
            where = place(file, step.tb_lineno)
        step = step.tb_next
    if isinstance(error, SyntaxError):
        where, message = place(str(error.filename), error.lineno or 1), error.msg
    return f"{type(error).__name__}: {message[:1000]}{where}"


def place(file: str, number: int) -> str:
    lines = DOCUMENTS[file].lines if file in DOCUMENTS else []
    within = lines[number - 1].place if number <= len(lines) else f"line {number}"
    return f" ({Path(file).name}, {within})"
