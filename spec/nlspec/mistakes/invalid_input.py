"""Mistakes that accept invalid input. Only a check with --strict finds these."""

from collections.abc import Collection
from typing import Any

from nlref import (
    baselines,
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
from nlref.guards import require_task
from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS
from nlref.validity import bad_shares, checked
from nlref.values import Baselines
from nlspec.contract.mistakes import Function, Mistake
from nlspec.contract.operations import Request


def cut_short(operation: Function) -> Function:
    """Truncate the lists, and the rows within them, to the shortest, as `zip` does."""

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        arguments = Request.of(operation.__name__, *args, **kwargs).arguments
        lists = {name: value for name, value in arguments.items() if isinstance(value, list)}
        notes = [shortest(note) for note in zip(*lists.values(), strict=False)]
        for i, name in enumerate(lists):
            arguments[name] = [note[i] for note in notes]
        return operation(**arguments)

    return stand_in


def shortest(entries: tuple[Any, ...]) -> list[Any]:
    rows = all(isinstance(entry, list) for entry in entries)
    return [entry[: min(map(len, entries))] if rows else entry for entry in entries]


def or_else(operation: Function, key: str, known: Collection[str], default: str) -> Function:
    def stand_in(**task: Any) -> Any:
        if task[key] not in known:
            task[key] = default
        return operation(**task)

    return stand_in


def with_some_noise(fiction: Any) -> Any:
    if isinstance(fiction, dict) and not fiction["noise"]:
        return fiction | {"noise": ["never read"]}
    return fiction


def c_without_train(fiction: dict[str, Any], system: str, train: Any, notes: Any) -> Any:
    if system == "C" and not train:
        return SYSTEMS["C"].predict(checked(fiction), train, notes)
    return label_tokens(fiction, system, train, notes)


MISTAKES = [
    Mistake(
        "shares-not-checked",
        "NL56.refusals",
        "shares that do not sum to 1 are accepted",
        "Such a fiction is invalid. Check the sum, and reject the input.",
        replaces=bad_shares,
        by=lambda fiction: [bad for bad in bad_shares(fiction) if bad.key != "kinds"],
    ),
    Mistake(
        "n-below-one-taken-as-one",
        "NL59.refusals",
        "n below 1 is taken as 1",
        "n must be at least 1. Reject the input.",
        replaces=overlap,
        by=lambda candidate, reference, n: overlap(candidate, reference, max(n, 1)),
    ),
    Mistake(
        "empty-train-accepted",
        "NL61.refusals",
        "an empty train or blind note is accepted",
        "Reject this input for every procedure, even the copy, which does not read train.",
        replaces=require_task,
        by=lambda fiction, train, notes: None,
    ),
    Mistake(
        "unknown-kind-fails-quietly",
        "NL62.refusals",
        "an unknown kind gives false",
        "A misspelt kind then looks like a bad summary. Reject the input.",
        replaces=content_ok,
        by=lambda fiction, candidate, kind: (
            kind in checked(fiction).kind_named and content_ok(fiction, candidate, kind)
        ),
    ),
    Mistake(
        "unknown-procedure-is-the-generator",
        "NL63.refusals",
        "an unknown procedure runs the generator",
        "Reject a procedure name that you do not know.",
        replaces=summarize,
        by=or_else(summarize, "procedure", PROCEDURES, "generator"),
    ),
    Mistake(
        "gold-skips-validation",
        "NL65.refusals",
        "gold_labels accepts a fiction whose noise list is empty",
        "Reject an invalid fiction, even if the operation does not read the invalid setting.",
        replaces=gold_labels,
        by=lambda fiction, note: gold_labels(with_some_noise(fiction), note),
    ),
    Mistake(
        "token-rows-cut-short",
        "NL66.refusals",
        "token accuracy truncates lists of unequal length",
        "Truncating hides misaligned data. Reject lists whose lengths differ.",
        replaces=token_accuracy,
        by=cut_short(token_accuracy),
    ),
    Mistake(
        "entity-rows-cut-short",
        "NL67.refusals",
        "entity scores truncate lists of unequal length",
        "Truncating hides misaligned data. Reject lists whose lengths differ.",
        replaces=entity_scores,
        by=cut_short(entity_scores),
    ),
    Mistake(
        "kinds-cut-short",
        "NL68.refusals",
        "document accuracy truncates lists of unequal length",
        "Truncating hides misaligned data. Reject lists whose lengths differ.",
        replaces=document_accuracy,
        by=cut_short(document_accuracy),
    ),
    Mistake(
        "marked-rows-cut-short",
        "NL69.refusals",
        "marked recall truncates lists of unequal length",
        "Truncating hides misaligned data. Reject lists whose lengths differ.",
        replaces=marked_recall,
        by=cut_short(marked_recall),
    ),
    Mistake(
        "unknown-system-is-d",
        "NL72.refusals",
        "an unknown system runs D",
        "Reject a system name that you do not know.",
        replaces=label_tokens,
        by=or_else(label_tokens, "system", SYSTEMS, "D"),
    ),
    Mistake(
        "no-held-out-notes-score-zero",
        "NL70.refusals",
        "the baselines are 0 when held_out is empty",
        "A score needs at least one note. Reject the input.",
        replaces=baselines,
        by=lambda fiction, train, held_out: (
            baselines(fiction, train, held_out)
            if held_out
            else dict.fromkeys(Baselines.__annotations__, 0)
        ),
    ),
    Mistake(
        "c-accepts-an-empty-train",
        "NL71.refusals",
        "system C answers with no training notes",
        "Reject an empty train for every system, even C, which does not read it.",
        replaces=label_tokens,
        by=c_without_train,
    ),
]
