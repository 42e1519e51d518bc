"""Answers to input that has none. Only a strict check sees these."""

from typing import Any

from nlref import (
    content_ok,
    document_accuracy,
    entity_scores,
    gold_labels,
    label_tokens,
    marked_recall,
    overlap,
    summarize,
    token_accuracy,
)
from nlref.fiction import checked, faults
from nlspec.tool.model.operations import Request

from .mistake import Mistake, Piece


def cut_short(operation: Piece) -> Piece:
    """What `zip` does: lists, and the rows within them, end with the shortest."""

    def piece(*args: Any, **kwargs: Any) -> Any:
        arguments = Request.of(operation.__name__, *args, **kwargs).arguments
        lists = {name: value for name, value in arguments.items() if isinstance(value, list)}
        notes = [shortest(note) for note in zip(*lists.values(), strict=False)]
        return operation(
            **arguments | {name: [n[i] for n in notes] for i, name in enumerate(lists)}
        )

    return piece


def shortest(entries: tuple[Any, ...]) -> list[Any]:
    rows = all(isinstance(entry, list) for entry in entries)
    return [entry[: min(map(len, entries))] if rows else entry for entry in entries]


def or_else(operation: Piece, key: str, known: set[str], default: str) -> Piece:
    return lambda **task: operation(**task | {key: task[key] if task[key] in known else default})


def unchecked(fiction: dict[str, Any]) -> dict[str, Any]:
    return fiction | {"noise": fiction["noise"] or ["never read"]}


CUT = "zip stops at the shorter list and hides a misalignment. Compare the lengths, and refuse."

MISTAKES = [
    Mistake(
        "shares-not-checked",
        "NL56.refusals",
        "shares that do not sum to 1 are accepted",
        "The last kind silently takes the rest. Check the sum, and refuse.",
        faults=lambda settings: [fault for fault in faults(settings) if "sum to 1" not in fault[1]],
    ),
    Mistake(
        "n-below-one-taken-as-one",
        "NL59.refusals",
        "n below 1 is taken as 1",
        "There is no such n-gram. Refuse.",
        overlap=lambda candidate, reference, n: overlap(candidate, reference, max(n, 1)),
    ),
    Mistake(
        "empty-train-accepted",
        "NL61.refusals",
        "an empty train or blind note is accepted",
        "The copy has no use for train, but the operation has one contract. Refuse.",
        require_task=lambda fiction, train, notes: None,
    ),
    Mistake(
        "unknown-kind-fails-quietly",
        "NL62.refusals",
        "an unknown kind gives false",
        "Then a misspelt kind looks like a bad summary. Refuse.",
        content_ok=lambda fiction, candidate, kind: (
            kind in checked(fiction).kinds and content_ok(fiction, candidate, kind)
        ),
    ),
    Mistake(
        "unknown-procedure-is-the-generator",
        "NL63.refusals",
        "an unknown procedure runs the generator",
        "The last branch catches everything. Refuse unknown names.",
        summarize=or_else(summarize, "procedure", {"copy", "first", "selector"}, "generator"),
    ),
    Mistake(
        "gold-skips-validation",
        "NL65.refusals",
        "gold labels are given in a fiction with no noise",
        "This operation does not read the list, but the fiction is invalid. Refuse.",
        gold_labels=lambda fiction, note: gold_labels(unchecked(fiction), note),
    ),
    Mistake(
        "token-rows-cut-short",
        "NL66.refusals",
        "token accuracy cuts unequal lists short",
        CUT,
        token_accuracy=cut_short(token_accuracy),
    ),
    Mistake(
        "entity-rows-cut-short",
        "NL67.refusals",
        "entity scores cut unequal lists short",
        CUT,
        entity_scores=cut_short(entity_scores),
    ),
    Mistake(
        "kinds-cut-short",
        "NL68.refusals",
        "document accuracy cuts unequal lists short",
        CUT,
        document_accuracy=cut_short(document_accuracy),
    ),
    Mistake(
        "marked-rows-cut-short",
        "NL69.refusals",
        "marked recall cuts unequal lists short",
        CUT,
        marked_recall=cut_short(marked_recall),
    ),
    Mistake(
        "unknown-system-is-d",
        "NL72.refusals",
        "an unknown system runs D",
        "The last branch catches everything. Refuse unknown names.",
        label_tokens=or_else(label_tokens, "system", {"A", "B", "C"}, "D"),
    ),
]
