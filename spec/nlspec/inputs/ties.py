"""Ties, which an implementation that follows the order of a hash table gets right only by luck."""

from nlref.values import NONE

from .builders import TestInput, fiction, rows, thresholds, world

# Code that is wrong one time in ten passes this many repeats less than once in a thousand runs.
REPEATS = 66
SEVERAL = ["m", "t", "b", "k", "x", "d", "r", "f", "w"]
VOTING = ("summarize generator", "label_tokens A", "label_tokens B")
MAJORITY = ("baselines", "label_tokens D")


def tied_inputs() -> list[TestInput]:
    """Return a tie of two and a tie of several."""
    return [*tied(["m", "b"]), *tied(SEVERAL)]


def in_each_order() -> list[TestInput]:
    """Return the tie of several with each name first in turn.

    The order of a set lets one name win them all, so it fails here whatever the hash seed is.
    """
    orders = [SEVERAL[first:] + SEVERAL[:first] for first in range(1, len(SEVERAL))]
    return [test_input for names in orders for test_input in tied(names)]


def tied(names: list[str]) -> list[TestInput]:
    """Build test inputs in which these names tie under every rule that breaks a tie."""
    row = [NONE, *names, *reversed(names)]
    notes = [[f"says {number}"] for number in range(len(names))]
    kinds = {name: list(note) for name, note in zip(names, notes, strict=True)}
    kinds[names[-1]].append("shared")
    voting = world(
        fiction(kinds, thresholds=thresholds(0)),
        train=[[*note, "shared"] for note in notes],
        blind=[["shared"], [note[0] for note in reversed(notes)], ["says"]],
    )
    return [
        rows([row], [row], kinds=names[:1]).only_where("fallback"),
        voting.only_for(*VOTING),
        world(fiction(kinds), notes, [["north"]], [(notes[0], "")]).only_for(*MAJORITY),
    ]
