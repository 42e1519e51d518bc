"""What a known mistake is."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nlspec.tool.targets.replacing import Piece as Piece


@dataclass(frozen=True)
class Stateful:
    """A piece that remembers things between calls, and so is made anew for each target."""

    make: Callable[[], Piece]


class Mistake:
    """`advice` says what its author probably believed, and how to mend it.

    Each keyword names a function of nlref, and gives the function that stands in for it.
    """

    def __init__(
        self, name: str, rule: str, summary: str, advice: str, /, **pieces: Piece | Stateful
    ) -> None:
        self.name, self.rule, self.summary, self.advice = name, rule, summary, advice
        self.pieces = pieces

    def fresh_pieces(self) -> dict[str, Piece]:
        return {k: v.make() if isinstance(v, Stateful) else v for k, v in self.pieces.items()}

    def __repr__(self) -> str:
        return self.name


def cached_by(key: Piece, piece: Piece) -> Stateful:
    """A cache whose key leaves out something that matters."""

    def make() -> Piece:
        kept: dict[str, Any] = {}
        return lambda *args, **kwargs: kept.setdefault(
            json.dumps(key(*args, **kwargs)), piece(*args, **kwargs)
        )

    return Stateful(make)
