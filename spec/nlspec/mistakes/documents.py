"""Mistakes in the document score, marked recall and the baselines."""

from collections import Counter
from itertools import chain
from typing import Any

from nlref import (
    balanced,
    baselines,
    document_accuracy,
    document_kind,
    entity_scores,
    gold_labels,
    label_tokens,
    marked_recall,
    spans,
    tokenize,
)
from nlref.counting import commonest, matches, mean, ratio
from nlref.metrics import commonest_label, marked
from nlref.values import NONE, Note, Row
from nlspec.contract.mistakes import Function, Mistake

from .learning import in_object_order


def from_marks(choose: Function) -> Function:
    """A `document_kind` from a function of the marks of a row that has some."""

    def stand_in(labels: Row, fallback: str) -> Any:
        marks = [label for label in labels if label != NONE]
        return choose(marks) if marks else fallback

    return stand_in


def tied(marks: Row) -> list[str]:
    counts = Counter(marks)
    most = max(counts.values())
    return [label for label in counts if counts[label] == most]


def first_to_the_total(marks: Row) -> str:
    last = {label: position for position, label in enumerate(marks)}
    return min(tied(marks), key=last.__getitem__)


def recalling(matched: Function, empty: float | None = 0) -> Function:
    """A `marked_recall` from `matched(words, gold row, predicted row)`.

    A note without gold marks scores `empty`, or is left out if that is None.
    """

    def stand_in(tokens: list[Row], gold: list[Row], predicted: list[Row]) -> float:
        scores = []
        for words, gold_row, predicted_row in zip(tokens, gold, predicted, strict=True):
            wanted = marked(words, gold_row)
            if wanted:
                scores.append(matched(words, gold_row, predicted_row) / len(wanted))
            elif empty is not None:
                scores.append(empty)
        return mean(scores) if scores else 0

    return stand_in


def clipped(words: Row, gold: Row, predicted: Row) -> int:
    return matches(marked(words, predicted), marked(words, gold))


def among(words: Row, others: Row) -> int:
    pool = set(others)
    return sum(word in pool for word in words)


def with_labels(words: Row, row: Row) -> list[Any]:
    return [pair for pair in zip(words, row, strict=True) if pair[1] != NONE]


def one_baseline(key: str, value: Function) -> Function:
    return lambda **task: baselines(**task) | {key: value(**task)}


def from_held_out(key: str) -> Function:
    return one_baseline(
        key, lambda fiction, train, held_out: dict(baselines(fiction, held_out, held_out))[key]
    )


def entity_score_of_d(fiction: dict[str, Any], train: list[Note], held_out: list[Note]) -> float:
    rows = label_tokens(fiction, "D", train, [note["phrases"] for note in held_out])
    return entity_scores([gold_labels(fiction, note) for note in held_out], rows)["balanced"]


MISTAKES = [
    Mistake(
        "first-mark-decides",
        "NL68.most-tokens",
        "the document's kind is its first mark",
        "A row can have several different labels. Choose the one that marks the most tokens.",
        replaces=document_kind,
        by=from_marks(lambda marks: marks[0]),
    ),
    Mistake(
        "last-mark-decides",
        "NL68.most-tokens",
        "the document's kind is its last mark",
        "A row can have several different labels. Choose the one that marks the most tokens.",
        replaces=document_kind,
        by=from_marks(lambda marks: marks[-1]),
    ),
    Mistake(
        "none-competes",
        "NL68.most-tokens",
        "'none' can be the document's kind",
        "Leave out the label 'none' before counting.",
        replaces=document_kind,
        by=lambda labels, fallback: (
            commonest(Counter(labels)) if set(labels) - {NONE} else fallback
        ),
    ),
    Mistake(
        "kind-by-spans",
        "NL68.most-tokens",
        "the document's kind is the label with most spans",
        "Count tokens, not spans.",
        replaces=document_kind,
        by=lambda labels, fallback: document_kind(
            [str(span[2]) for span in spans(labels)], fallback
        ),
    ),
    Mistake(
        "kind-tie-alphabetical",
        "NL68.tie",
        "a tie for the document's kind goes to the label that sorts first",
        "Choose the tied label that occurs first in the row.",
        replaces=document_kind,
        by=from_marks(lambda marks: min(tied(marks))),
    ),
    Mistake(
        "kind-tie-reverse-alphabetical",
        "NL68.tie",
        "a tie for the document's kind goes to the label that sorts last",
        "Choose the tied label that occurs first in the row.",
        replaces=document_kind,
        by=from_marks(lambda marks: max(tied(marks))),
    ),
    Mistake(
        "kind-tie-to-the-last",
        "NL68.tie",
        "a tie for the document's kind goes to the label that occurs last",
        "Choose the tied label that occurs first in the row.",
        replaces=document_kind,
        by=from_marks(lambda marks: tied(marks)[-1]),
    ),
    Mistake(
        "kind-tie-to-the-leader",
        "NL68.tie",
        "a tie for the document's kind goes to the label that reaches its total first",
        "Of the labels with the largest count in the whole row, choose the one that occurs first.",
        replaces=document_kind,
        by=from_marks(first_to_the_total),
    ),
    Mistake(
        "kind-tie-in-object-order",
        "NL68.tie",
        "a tie for the document's kind goes to a label such as '1', which a JavaScript object "
        "lists first",
        "Choose the tied label that occurs first in the row. A Map keeps that order.",
        replaces=document_kind,
        by=from_marks(lambda marks: in_object_order(tied(marks))[0]),
    ),
    Mistake(
        "fallback-ignored",
        "NL68.fallback",
        "an unmarked row has the kind 'none'",
        "Return the argument `fallback` when no token is marked.",
        replaces=document_kind,
        by=lambda labels, fallback: document_kind(labels, NONE),
    ),
    Mistake(
        "published-fallback",
        "NL68.fallback",
        "an unmarked row has the kind 'ordinary'",
        "That is only the published fiction's majority kind. Return the argument `fallback`.",
        replaces=document_kind,
        by=lambda labels, fallback: document_kind(labels, "ordinary"),
    ),
    Mistake(
        "unmarked-notes-are-wrong",
        "NL68.accuracy",
        "an unmarked note never counts as right",
        "An unmarked note is given the fallback, and is right if that is its kind.",
        replaces=document_accuracy,
        by=lambda kinds, predicted, fallback: document_accuracy(kinds, predicted, NONE),
    ),
    Mistake(
        "any-right-mark-counts",
        "NL68.accuracy",
        "a note is right if any token has its kind",
        "Only the commonest mark counts. Use document_kind.",
        replaces=document_accuracy,
        by=lambda kinds, predicted, fallback: mean(
            [k in (marked(r, r) or [fallback]) for k, r in zip(kinds, predicted, strict=True)]
        ),
    ),
    Mistake(
        "marked-precision",
        "NL69.bags",
        "marked recall divides by the predicted words",
        "That is precision. Divide by the words that gold marks.",
        replaces=marked_recall,
        by=lambda tokens, gold, predicted: marked_recall(tokens, predicted, gold),
    ),
    Mistake(
        "marked-recall-unclipped",
        "NL69.clipped",
        "each predicted word that gold has counts, without clipping",
        "A word matches as often as the smaller of its two counts.",
        replaces=marked_recall,
        by=recalling(lambda w, gold, row: among(marked(w, row), marked(w, gold))),
    ),
    Mistake(
        "marked-recall-by-membership",
        "NL69.clipped",
        "each gold word that is predicted at all counts, without clipping",
        "A word matches as often as the smaller of its two counts.",
        replaces=marked_recall,
        by=recalling(lambda w, gold, row: among(marked(w, gold), marked(w, row))),
    ),
    Mistake(
        "marked-words-in-a-set",
        "NL69.clipped",
        "a marked word counts once, however often it occurs",
        "Repeats count. Compare the two counts of each word.",
        replaces=marked,
        by=lambda words, labels: list(dict.fromkeys(marked(words, labels))),
    ),
    Mistake(
        "marked-recall-by-position",
        "NL69.words-alone",
        "marked recall compares positions",
        "A word also matches the same word at another position. Compare bags of words.",
        replaces=marked_recall,
        by=recalling(
            lambda w, gold, row: sum(NONE not in pair for pair in zip(gold, row, strict=True))
        ),
    ),
    Mistake(
        "marked-recall-reads-labels",
        "NL69.words-alone",
        "a word matches only under the same label",
        "The other metrics compare labels. This one asks only whether a word is marked.",
        replaces=marked,
        by=with_labels,
    ),
    Mistake(
        "marked-words-tokenized",
        "NL69.as-given",
        "marked words are compared as if they were tokenized again",
        "Tokenizing changes case and commas. Compare words as given.",
        replaces=marked,
        by=lambda words, labels: tokenize(" ".join(marked(words, labels))),
    ),
    Mistake(
        "marked-words-lower-cased",
        "NL69.as-given",
        "marked words are lower-cased",
        "They are tokens already. Compare them as given.",
        replaces=marked,
        by=lambda words, labels: [word.lower() for word in marked(words, labels)],
    ),
    Mistake(
        "marked-recall-pooled",
        "NL69.mean-of-notes",
        "marked recall is pooled over the notes",
        "The token and entity scores are pooled, but this one is not. Score each note, and take "
        "the mean.",
        replaces=marked_recall,
        by=lambda tokens, gold, predicted: ratio(
            sum(map(clipped, tokens, gold, predicted)), sum(x != NONE for x in chain(*gold))
        ),
    ),
    Mistake(
        "unmarked-gold-left-out",
        "NL69.mean-of-notes",
        "notes without gold marks are left out of the mean",
        "Such a note scores 0, and counts in the mean.",
        replaces=marked_recall,
        by=recalling(clipped, empty=None),
    ),
    Mistake(
        "unmarked-gold-scores-one",
        "NL69.mean-of-notes",
        "a note without gold marks scores 1",
        "Recall is 0 when gold marks nothing.",
        replaces=marked_recall,
        by=recalling(clipped, empty=1),
    ),
    Mistake(
        "token-baseline-always-none",
        "NL70.token",
        "the token baseline always predicts 'none'",
        "The commonest label depends on the fiction. Count the gold labels of train.",
        replaces=commonest_label,
        by=lambda rows: NONE,
    ),
    Mistake(
        "token-baseline-never-none",
        "NL70.token",
        "the token baseline leaves 'none' out of the count",
        "Count 'none' like any other label. Only document_kind leaves it out.",
        replaces=commonest_label,
        by=lambda rows: document_kind([*chain(*rows)], NONE),
    ),
    Mistake(
        "token-baseline-from-held-out",
        "NL70.token",
        "the token baseline takes its label from the held-out notes",
        "A baseline must not see the answers. Count the labels of train.",
        replaces=baselines,
        by=from_held_out("token"),
    ),
    Mistake(
        "token-baseline-tie-alphabetical",
        "NL70.token-tie",
        "a tie for the commonest gold label goes to the one that sorts first",
        "Choose the tied label that occurs first in train.",
        replaces=commonest_label,
        by=lambda rows: min(tied([*chain(*rows)])),
    ),
    Mistake(
        "token-baseline-tie-to-the-last",
        "NL70.token-tie",
        "a tie for the commonest gold label goes to the one that occurs last",
        "Choose the tied label that occurs first in train.",
        replaces=commonest_label,
        by=lambda rows: tied([*chain(*rows)])[-1],
    ),
    Mistake(
        "entity-baseline-is-d",
        "NL70.entity",
        "the entity baseline marks everything",
        "Marking everything is system D. The lesson's entity baseline predicts no span.",
        replaces=baselines,
        by=one_baseline("entity", entity_score_of_d),
    ),
    Mistake(
        "document-baseline-from-held-out",
        "NL70.document",
        "the document baseline takes its kind from the held-out notes",
        "A baseline must not see the answers. Use the majority kind of train.",
        replaces=baselines,
        by=from_held_out("document"),
    ),
    Mistake(
        "baselines-scored-on-train",
        "NL70.token",
        "the baselines are scored on the training notes",
        "They learn from train, but are scored on held_out.",
        replaces=baselines,
        by=lambda fiction, train, held_out: baselines(fiction, train, train),
    ),
    Mistake(
        "overlap-baseline-is-zero",
        "NL70.overlap",
        "the overlap baseline marks nothing",
        "Marking nothing is the entity baseline. The overlap baseline marks every token.",
        replaces=baselines,
        by=one_baseline("overlap", lambda **task: 0),
    ),
    Mistake(
        "marked-overlap-balanced",
        "NL64.same-recall",
        "the overlap metric is the balanced form of marked precision and recall",
        "Lesson 2's overlap metric is the recall alone.",
        replaces=marked_recall,
        by=lambda tokens, gold, predicted: balanced(
            marked_recall(tokens, predicted, gold), marked_recall(tokens, gold, predicted)
        ),
    ),
    Mistake(
        "none-votes",
        "NL68.most-tokens",
        "'none' is counted like any label, and wins where nothing is marked",
        "Leave out 'none', and use the fallback if nothing is left.",
        replaces=document_kind,
        by=lambda labels, fallback: commonest(Counter(labels)) if labels else fallback,
    ),
    Mistake(
        "none-wins-the-fallback",
        "NL68.most-tokens",
        "'none' is counted, and the fallback is returned when it wins",
        "Leave out 'none' before counting.",
        replaces=document_kind,
        by=lambda labels, fallback: document_kind([commonest(Counter(labels or [NONE]))], fallback),
    ),
]
