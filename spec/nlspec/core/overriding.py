"""The reference with some of its pieces swapped: how mistakes are made and causes are traced."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import nlref

Pieces = Mapping[str, Callable[..., Any]]

NAMESPACES = [vars(m) for name, m in sys.modules.items() if name.split(".")[0] == nlref.__name__]


@contextmanager
def overriding(pieces: Pieces) -> Iterator[None]:
    """Replace functions of nlref by name, in every module of it that holds them."""
    saved = [(space, name, space[name]) for name in pieces for space in NAMESPACES if name in space]
    if unknown := set(pieces) - {name for _, name, _ in saved}:
        raise LookupError(f"the reference has no piece named {sorted(unknown)}")
    try:
        for space, name, _ in saved:
            space[name] = pieces[name]
        yield
    finally:
        for space, name, original in saved:
            space[name] = original
