"""Lesson 2: four metrics that read the same rows, and what the dumbest procedure gets on each."""

from collections import Counter
from itertools import groupby

from .counting import commonest, matches, mean, ratio
from .fiction import NONE, Settings, checked
from .learning import Row, gold_labels, majority_kind
from .notes import Note
from .refusals import by_note, paired, require
from .text import balanced, tokenize


def token_accuracy(gold: list[Row], predicted: list[Row]) -> float:
    """The share of all tokens that have the right label. A right `none` counts too."""
    right = [
        wanted == found for rows in by_note(gold, predicted) for wanted, found in paired(*rows)
    ]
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
    for rows in by_note(gold, predicted):
        paired(*rows)  # spans alone would not show that two rows differ in length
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
    return mean([document_kind(row, fallback) == kind for kind, row in by_note(kinds, predicted)])


def marked(words: list[str], labels: Row) -> list[str]:
    return [word for word, label in paired(words, labels) if label != NONE]


def marked_recall(tokens: list[list[str]], gold: list[Row], predicted: list[Row]) -> float:
    """Lesson 1's recall, with the marked words as the summary. Marking too much is free."""
    recalls = []
    for words, gold_row, predicted_row in by_note(tokens, gold, predicted):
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
