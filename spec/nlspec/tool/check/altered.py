"""The reference with some of its functions replaced, to imitate a mistake or to watch it work."""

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
from nlspec.contract.mistakes import Function, Mistake
from nlspec.tool.core.replies import Implementation, Reply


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


class Imitation(Implementation):
    """The reference with one known mistake, or with none."""

    def __init__(self, mistake: Mistake | None) -> None:
        super().__init__()
        self.mistake = mistake
        self.replacements = {mistake.replaces: stand_in_for(mistake)} if mistake else {}

    def receive(self, expected: Any = None) -> Reply:
        try:
            with replacing(self.replacements):
                return Reply("answer", self.history[-1].reference_answer())
        except Exception as error:
            return Reply("rejection" if isinstance(error, ValueError) else "error", repr(error))


def stand_in_for(mistake: Mistake) -> Function:
    """Return a mistake's wrong function. When that calls what it replaces, it gets the original."""
    layers = [mistake.replaces, mistake.fresh_stand_in()]

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        top = layers.pop()
        try:
            return top(*args, **kwargs)
        finally:
            layers.append(top)

    return stand_in
