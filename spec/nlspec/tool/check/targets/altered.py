"""The reference, altered to make known mistakes, as a target."""

from collections import defaultdict
from typing import Any

from nlspec.contract.mistakes import Function, Mistake, Stateful
from nlspec.tool.core.targets import Reply, Request, Target

from .replacing import Replacements, replacing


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
