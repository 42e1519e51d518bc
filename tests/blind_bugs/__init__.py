"""Implementations that the catalogue of mistakes does not have. Each is a `Submission`.

batch_*      wrong ones, model-written without sight of the spec's cases or its generated input
right*       right ones in unusual styles, written likewise
planted      bugs in the adapters of real libraries, written likewise
port_edits   wrong edits of the JavaScript port
faults       faults of our own making, each with what its finding must say
narrow       faults of our own making that only some checks can show

checking.py runs the checks on one of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

BATCHES = sorted(path.stem for path in Path(__file__).parent.glob("batch_*.py"))
MAKERS = {}  # by a module's name and a submission's


@dataclass(frozen=True, repr=False)
class Submission:
    """An implementation's source, as a text with edits, and what a report should say about it."""

    name: str
    text: str
    edits: Sequence[tuple[str, str]] = ()  # each is (old, new)
    idea: str = ""
    witness: Sequence[tuple[str, dict]] = ()  # calls, of which it gets the last wrong
    only: str = ""  # the checks that show its fault, as for --only
    rule: str = ""  # the rule to blame, or just its note
    is_known: bool = False  # whether it answers as the catalogue's mistake of its name does
    hints: list[str] | None = None  # the kinds of all the hints that are true of it
    says: str = ""  # words of its finding

    def __repr__(self):
        return self.name


def made_by(make, name="", **wanted):
    """Return the submission whose file calls `make`, which gives its functions by operation."""
    name = name or make.__name__.replace("_", "-")
    module = make.__module__
    MAKERS[module, name] = make
    text = (
        f"import sys\nsys.path.append({str(Path(__file__).parents[2])!r})\n"
        f"import {module}\nfrom {__name__} import MAKERS\n"
        f"globals().update(MAKERS[{module!r}, {name!r}]())\n"
    )
    return Submission(name, text, **{"only": ",".join(make())} | wanted)


def batch(name):
    """List the submissions in a module."""
    module = import_module(f"{__name__}.{name}")
    return module.RIGHT if name.startswith("right") else module.WRONG
