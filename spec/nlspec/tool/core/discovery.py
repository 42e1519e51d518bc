"""Finding the modules of a folder, so that a new file is never passed over."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    """Import a package's modules, in the order of their names. A conftest is pytest's alone."""
    names = [module.name for module in iter_modules(import_module(package).__path__)]
    return [import_module(f"{package}.{name}") for name in names if name != "conftest"]
