"""The reference with some of its pieces swapped: how mistakes are made and causes are traced."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import isfunction
from typing import Any

import nlref.fiction

Piece = Callable[..., Any]
Pieces = Mapping[str, Piece]
Namespace = dict[str, Any]


def namespaces(prefix: str) -> list[Namespace]:
    return [vars(module) for name, module in sys.modules.items() if name.startswith(prefix)]


REFERENCE = [vars(nlref), *namespaces("nlref.")]
ORIGINALS = {name: f for space in REFERENCE for name, f in space.items() if isfunction(f)}


@contextmanager
def overriding(pieces: Pieces, also: Sequence[Namespace] = ()) -> Iterator[None]:
    """Replace functions of nlref by name, in every module of it that holds them."""
    saved = [
        (space, name, space[name])
        for name in pieces
        for space in (*REFERENCE, *also)
        # A fiction stays valid whatever a wrong tokenizer would make of its phrases.
        if name in space and not (name == "tokenize" and space is vars(nlref.fiction))
    ]
    try:
        for space, name, _ in saved:
            space[name] = pieces[name]
        yield
    finally:
        for space, name, original in saved:
            space[name] = original
