"""What an implementation must offer, and how its answers are judged. See docs/contract.md.

operations     the 17 operations, and a request to one
shapes         the types of their arguments and answers, which `schemas` writes as JSON Schema
limits         what may be sent
compare        when two answers are the same
laws           `law`, which links a hypothesis test to a rule
mistakes       `Mistake`, a known way to be wrong
json_values    numbers and paths, which the others share
check_ids.txt  every check's id, under the version of the spec that added it
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    """Import a package's modules, in the order of their names. A conftest is left to pytest."""
    names = [module.name for module in iter_modules(import_module(package).__path__)]
    return [import_module(f"{package}.{name}") for name in names if name != "conftest"]
