"""The reference with some of its pieces swapped: how mistakes are made and causes are traced."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import nlref.fiction

Pieces = Mapping[str, Callable[..., Any]]

NAMESPACES = [vars(m) for name, m in sys.modules.items() if name.split(".")[0] == nlref.__name__]
VALIDATION = vars(nlref.fiction)


@contextmanager
def overriding(pieces: Pieces) -> Iterator[None]:
    """Replace functions of nlref by name, in every module of it that holds them."""
    saved = [(space, name, space[name]) for name in pieces for space in NAMESPACES if name in space]
    # A fiction stays valid whatever a wrong tokenizer would make of its phrases.
    saved = [each for each in saved if not (each[0] is VALIDATION and each[1] == "tokenize")]
    if unknown := set(pieces) - {name for _, name, _ in saved}:
        raise LookupError(f"the reference has no piece named {sorted(unknown)}")
    try:
        for space, name, _ in saved:
            space[name] = pieces[name]
        yield
    finally:
        for space, name, original in saved:
            space[name] = original
