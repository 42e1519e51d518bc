"""A target that makes known mistakes."""

from collections import defaultdict
from typing import Any

import nlref
from nlspec.mistakes.mistake import Mistake
from nlspec.tool.model.operations import Reply, Request
from nlspec.tool.targets.replacing import ORIGINALS, Piece, Pieces, namespaces, overriding

from .program import Module

CATALOGUE = namespaces("nlspec.mistakes.")


class Mistaken(Module):
    """The reference with the pieces of some mistakes, and perhaps pieces of another target.

    The catalogue's own modules see the changed pieces too, so that mistakes combine.
    """

    def __init__(self, *mistakes: Mistake, borrowed: Pieces | None = None) -> None:
        super().__init__(nlref)
        self.mistakes, self.borrowed = mistakes, borrowed or {}
        self.reset()

    def ask(self, request: Request) -> Reply:
        with overriding(self.pieces, CATALOGUE):
            return super().ask(request)

    def reset(self) -> None:
        layers = defaultdict(list)
        for mistake in self.mistakes:
            for name, piece in mistake.fresh_pieces().items():
                layers[name].append(piece)
        own = {name: stacked([ORIGINALS[name], *pieces]) for name, pieces in layers.items()}
        self.pieces = own | dict(self.borrowed)


def stacked(layers: list[Piece]) -> Piece:
    """The top layer. When it calls its own name it gets the layer below, as with super()."""

    def piece(*args: Any, **kwargs: Any) -> Any:
        top = layers.pop()
        try:
            return top(*args, **kwargs)
        finally:
            layers.append(top)

    return piece
