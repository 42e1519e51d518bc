"""Replacing some of the reference's functions for a while, for example to imitate a mistake."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from inspect import isclass, isfunction
from typing import Any

import nlref.validity
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.contract import modules_of
from nlspec.contract.mistakes import Function


@cache
def holders() -> dict[Function, list[tuple[object, str]]]:
    """Map each function to every attribute through which the reference or a mistake calls it."""
    owners: list[Any] = [*PROCEDURES.values(), *SYSTEMS.values()]
    for module in [nlref, *modules_of("nlref"), *modules_of("nlspec.mistakes")]:
        classes = filter(isclass, vars(module).values())
        owners += [module, *(each for each in classes if each.__module__ == module.__name__)]
    found: dict[Function, list[tuple[object, str]]] = defaultdict(list)
    for owner in owners:
        for name, held in vars(owner).items():
            # A fiction stays valid whatever a wrong tokenizer would make of its words.
            if isfunction(held) and (owner, name) != (nlref.validity, "tokenize"):
                found[held].append((owner, name))
    return found


@contextmanager
def replacing(replacements: Mapping[Function, Function]) -> Iterator[None]:
    """Replace functions of the reference until the block ends."""
    places = [(*holder, new) for old, new in replacements.items() for holder in holders()[old]]
    saved = [(owner, name, getattr(owner, name)) for owner, name, _ in places]
    try:
        for place in places:
            setattr(*place)
        yield
    finally:
        for place in saved:
            setattr(*place)
