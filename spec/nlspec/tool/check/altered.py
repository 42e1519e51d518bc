"""The reference with some of its functions replaced, to make mistakes and to trace causes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from inspect import isclass, isfunction
from typing import Any

import nlref.validity
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlspec.contract import modules_of
from nlspec.contract.mistakes import Function, Mistake, Stateful
from nlspec.contract.operations import Request
from nlspec.tool.core.targets import Reply, Target

Replacements = Mapping[Function, Function]  # for a function of the reference, what stands in for it
Holder = tuple[object, str]  # a module, class or record, and the attribute that holds a function


def all_holders() -> dict[Function, list[Holder]]:
    """Map each function to every attribute through which the reference or a mistake calls it."""
    owners: list[Any] = [*PROCEDURES.values(), *SYSTEMS.values()]
    for module in [nlref, *modules_of("nlref"), *modules_of("nlspec.mistakes")]:
        classes = [held for held in vars(module).values() if isclass(held)]
        owners += [module, *(each for each in classes if each.__module__ == module.__name__)]
    holders: dict[Function, list[Holder]] = defaultdict(list)
    for owner in owners:
        for name, held in vars(owner).items():
            if isfunction(held):
                holders[held].append((owner, name))
    # A fiction stays valid whatever a wrong tokenizer would make of its words.
    holders[nlref.tokenize].remove((nlref.validity, "tokenize"))
    return dict(holders)


HOLDERS = all_holders()
IN_FORCE: list[Replacements] = []  # from the outermost block


@contextmanager
def replacing(replacements: Replacements) -> Iterator[None]:
    """Put stand-ins in place of functions until the block ends."""
    places = [(*holder, new) for old, new in replacements.items() for holder in HOLDERS[old]]
    saved = [(owner, name, getattr(owner, name)) for owner, name, _ in places]
    IN_FORCE.append(replacements)
    try:
        for owner, name, new in places:
            setattr(owner, name, new)
        yield
    finally:
        IN_FORCE.pop()
        for owner, name, old in saved:
            setattr(owner, name, old)


def in_force() -> Replacements:
    """Return the replacements that hold just now."""
    return {old: new for replacements in IN_FORCE for old, new in replacements.items()}


def unaltered() -> AbstractContextManager[None]:
    """Undo all replacements until the block ends."""
    return replacing({old: old for old in in_force()}) if IN_FORCE else nullcontext()


class AlteredReference(Target):
    """The reference with some mistakes, and perhaps with operations borrowed from another target.

    The catalogue's own modules see the replaced functions too, so that mistakes combine.
    """

    def __init__(self, *mistakes: Mistake, borrowed: Replacements | None = None) -> None:
        self.mistakes = mistakes
        self.borrowed = borrowed or {}
        self.reset()

    @property
    def keeps_state(self) -> bool:
        return any(isinstance(mistake.by, Stateful) for mistake in self.mistakes)

    def ask(self, request: Request) -> Reply:
        try:
            with replacing(self.replacements):
                return Reply("answer", request.reference_answer())
        except ValueError as error:
            return Reply("refusal", repr(error))
        except Exception as error:
            return Reply("error", repr(error))

    def reset(self) -> None:
        layers = defaultdict(list)
        for mistake in self.mistakes:
            layers[mistake.replaces].append(mistake.fresh_stand_in())
        own = {original: stacked([original, *above]) for original, above in layers.items()}
        self.replacements = own | dict(self.borrowed)


def stacked(layers: list[Function]) -> Function:
    """Chain functions: the last is called, and when it calls what it replaces, it gets the one
    before.
    """

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        top = layers.pop()
        try:
            return top(*args, **kwargs)
        finally:
            layers.append(top)

    return stand_in
