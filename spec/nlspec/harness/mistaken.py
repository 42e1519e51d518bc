"""A target that makes known mistakes."""

import nlref
from nlspec.core.operations import Reply, Request
from nlspec.core.overriding import Pieces, overriding
from nlspec.mistakes.mistake import Mistake

from .targets import Module


class Mistaken(Module):
    """The reference with the pieces of some mistakes, and perhaps pieces of another target."""

    def __init__(self, *mistakes: Mistake, borrowed: Pieces | None = None) -> None:
        super().__init__(nlref)
        self.mistakes, self.borrowed = mistakes, borrowed or {}
        self.reset()

    def ask(self, request: Request) -> Reply:
        with overriding(self.pieces):
            return super().ask(request)

    def reset(self) -> None:
        own = {name: piece for each in self.mistakes for name, piece in each.fresh_pieces().items()}
        self.pieces = own | dict(self.borrowed)
