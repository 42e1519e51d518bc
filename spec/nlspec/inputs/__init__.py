"""The generated input of a check. It is the same everywhere, and does not use hypothesis.

generators  the list of ways in which input is varied. Start here.
places      where values enter an operation, read from its typed arguments
builders    values that fit each other, from which any operation takes its arguments
answers     the reference's answers to generated requests

Each of the other modules makes the input of one or two generators, or a part of it. A generator's
random seed includes the name of its function, so renaming that function changes its input.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    """How much input is generated, and from which seed."""

    seed: int = 0
    deep: bool = False
