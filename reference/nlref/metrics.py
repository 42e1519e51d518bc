"""Lesson 2: four metrics that read the same rows, and what the dumbest procedure gets on each."""

from collections import Counter
from itertools import groupby

from .counting import commonest, matches, mean, ratio
from .fiction import NONE, Settings, checked
from .learning import Row, gold_labels, majority_kind
from .notes import Note
from .refusals import require, require_notes, require_paired
from .text import balanced, tokenize


def require_rows(*tables: list[Row]) -> None:
    require_notes(*tables)
    for rows in zip(*tables, strict=True):
        require_paired(*rows)


def token_accuracy(gold: list[Row], predicted: list[Row]) -> float:
    """The share of all tokens that have the right label. A right `none` counts too."""
    require_rows(gold, predicted)
    pairs = zip(gold, predicted, strict=True)
    right = [wanted == found for rows in pairs for wanted, found in zip(*rows, strict=True)]
    require(right, "there are no tokens: give at least one")
    return mean(right)


def spans(labels: Row) -> list[list[int | str]]:
    """Each maximal run of one marking label, as [start, end, label] with the end included."""
    found: list[list[int | str]] = []
    start = 0
    for label, run in groupby(labels):
        after = start + len(list(run))
        if label != NONE:
            found.append([start, after - 1, label])
        start = after
    return found


def entities(rows: list[Row]) -> set[tuple[int | str, ...]]:
    """The spans of all rows, each with the number of its note."""
    return {(number, *span) for number, row in enumerate(rows) for span in spans(row)}


def entity_scores(gold: list[Row], predicted: list[Row]) -> dict[str, float]:
    """All or nothing: a span that is one token off is both a false alarm and a miss."""
    require_rows(gold, predicted)
    wanted, found = entities(gold), entities(predicted)
    hits = len(wanted & found)
    precision, recall = ratio(hits, len(found)), ratio(hits, len(wanted))
    return {"precision": precision, "recall": recall, "balanced": balanced(precision, recall)}


def document_kind(labels: Row, fallback: str) -> str:
    """The label that marks the most tokens."""
    marks = Counter(label for label in labels if label != NONE)
    return commonest(marks) if marks else fallback


def document_accuracy(kinds: list[str], predicted: list[Row], fallback: str) -> float:
    """One decision for each note, so a single right mark can earn all of it."""
    require_notes(kinds, predicted)
    pairs = zip(kinds, predicted, strict=True)
    return mean([document_kind(row, fallback) == kind for kind, row in pairs])


def marked(words: list[str], labels: Row) -> list[str]:
    return [word for word, label in zip(words, labels, strict=True) if label != NONE]


def marked_recall(tokens: list[list[str]], gold: list[Row], predicted: list[Row]) -> float:
    """Lesson 1's recall, with the marked words as the summary. Marking too much is free."""
    require_rows(tokens, gold, predicted)
    recalls = []
    for words, gold_row, predicted_row in zip(tokens, gold, predicted, strict=True):
        wanted = marked(words, gold_row)
        recalls.append(ratio(matches(marked(words, predicted_row), wanted), len(wanted)))
    return mean(recalls)


def commonest_label(rows: list[Row]) -> str:
    return commonest(Counter(label for row in rows for label in row))


def baselines(fiction: Settings, train: list[Note], held_out: list[Note]) -> dict[str, float]:
    """Run each metric's dumbest procedure. A score means nothing until it is read beside this."""
    fiction = checked(fiction)
    require(train and held_out, "train and held_out must each have at least one note")
    label = commonest_label([gold_labels(fiction, note) for note in train])
    majority = majority_kind(fiction, train)
    tokens = [tokenize(note["text"]) for note in held_out]
    gold = [gold_labels(fiction, note) for note in held_out]

    def always(answer: str) -> list[Row]:
        return [[answer] * len(row) for row in gold]

    return {
        "token": token_accuracy(gold, always(label)),
        "entity": entity_scores(gold, always(NONE))["balanced"],
        "document": document_accuracy([note["kind"] for note in held_out], always(NONE), majority),
        "overlap": marked_recall(tokens, gold, always(majority)),
    }
