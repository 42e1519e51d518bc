"""Lesson 2: four metrics that read the same rows, and what the dumbest procedure gets on each."""

from collections import Counter
from itertools import groupby

from .counting import commonest, matches, mean, ratio
from .fiction import Fiction, Settings
from .guards import (
    checked_kinds,
    checked_list,
    require_corpus,
    require_rows,
    require_rows_for_words,
    require_rows_with_tokens,
)
from .learning import gold_labels, majority_kind
from .text import balanced, tokenize
from .validity import checked
from .values import NONE, Baselines, EntityScores, Label, Note, Row, Share, Span, Word


def token_accuracy(gold: list[Row], predicted: list[Row]) -> Share:
    """The share of all tokens that have the right label. A right `none` counts too."""
    require_rows_with_tokens(gold, predicted)
    right = []
    for gold_row, predicted_row in zip(gold, predicted, strict=True):
        for wanted, found in zip(gold_row, predicted_row, strict=True):
            right.append(wanted == found)
    return mean(right)


def spans(labels: Row) -> list[Span]:
    """Each maximal run of one label other than `none`, as [start, end, label], end included."""
    labels = checked_list(labels)
    found: list[Span] = []
    start = 0
    for label, run in groupby(labels):
        after = start + len(list(run))
        if label != NONE:
            found.append([start, after - 1, label])
        start = after
    return found


def entities(rows: list[Row]) -> set[tuple[int | str, ...]]:
    """The spans of all rows, each with the number of its note."""
    found: set[tuple[int | str, ...]] = set()
    for number, row in enumerate(rows):
        for start, end, label in spans(row):
            found.add((number, start, end, label))
    return found


def entity_scores(gold: list[Row], predicted: list[Row]) -> EntityScores:
    """All or nothing: a span that is one token off is both a false alarm and a miss."""
    require_rows(gold, predicted)
    wanted = entities(gold)
    found = entities(predicted)
    hits = len(wanted & found)
    precision = ratio(hits, len(found))
    recall = ratio(hits, len(wanted))
    return {"precision": precision, "recall": recall, "balanced": balanced(precision, recall)}


def document_kind(labels: Row, fallback: Label) -> Label:
    """The label that marks the most tokens, or the fallback if no token is marked."""
    labels = checked_list(labels)
    marks = Counter(label for label in labels if label != NONE)
    return commonest(marks) if marks else fallback


def document_accuracy(kinds: list[Label], predicted: list[Row], fallback: Label) -> Share:
    """One decision for each note, so a single right mark can earn all of it."""
    kinds = checked_kinds(kinds, predicted)
    right = []
    for kind, row in zip(kinds, predicted, strict=True):
        right.append(document_kind(row, fallback) == kind)
    return mean(right)


def marked(words: list[Word], labels: Row) -> list[Word]:
    return [word for word, label in zip(words, labels, strict=True) if label != NONE]


def marked_recall(tokens: list[list[Word]], gold: list[Row], predicted: list[Row]) -> Share:
    """Lesson 1's recall, with the marked words as the summary. Marking too much is free."""
    require_rows_for_words(tokens, gold, predicted)
    recalls = []
    for words, gold_row, predicted_row in zip(tokens, gold, predicted, strict=True):
        wanted = marked(words, gold_row)
        found = marked(words, predicted_row)
        recalls.append(ratio(matches(found, wanted), len(wanted)))
    return mean(recalls)


def commonest_label(rows: list[Row]) -> Label:
    return commonest(Counter(label for row in rows for label in row))


def baselines(fiction: Fiction | Settings, train: list[Note], held_out: list[Note]) -> Baselines:
    """Run each metric's dumbest procedure. A score means nothing until it is read beside this."""
    fiction = checked(fiction)
    require_corpus(train, held_out)
    label = commonest_label([gold_labels(fiction, note) for note in train])
    majority = majority_kind(fiction, train)
    kinds = [note["kind"] for note in held_out]
    tokens = [tokenize(note["text"]) for note in held_out]
    gold = [gold_labels(fiction, note) for note in held_out]

    def always(answer: Label) -> list[Row]:
        return [[answer] * len(row) for row in gold]

    return {
        "token": token_accuracy(gold, always(label)),
        "entity": entity_scores(gold, always(NONE))["balanced"],
        "document": document_accuracy(kinds, always(NONE), majority),
        "overlap": marked_recall(tokens, gold, always(majority)),
    }
