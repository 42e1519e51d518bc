"""The generated input of a check. It is the same everywhere, and owes nothing to hypothesis.

families    the list of ways in which input is varied. Start here.
places      where values enter an operation, read from its typed arguments
builders    values that fit each other, from which any operation takes its arguments
answers     the reference's answers to generated requests

Each of the other modules makes the input of one or two families, or a part of it.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    """How much input is generated, and from which seed."""

    seed: int = 0
    deep: bool = False
