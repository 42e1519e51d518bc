"""The reference with one known mistake, as an implementation that can be asked."""

from typing import Any

from nlspec.contract.mistakes import Function, Mistake
from nlspec.tool.core.patching import replacing

from .replies import Implementation, Reply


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
