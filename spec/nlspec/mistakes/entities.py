"""Mistakes in token accuracy, spans and entity scores."""

from itertools import chain, groupby, pairwise
from typing import Any

from nlref import balanced, entity_scores, spans, token_accuracy
from nlref.counting import mean, ratio
from nlref.metrics import entities
from nlref.values import NONE, EntityScores, Row
from nlspec.contract.mistakes import Function, Mistake


def accuracy_over(counted: Function, equal: Function = lambda a, b: a == b) -> Function:
    def stand_in(gold: list[Row], predicted: list[Row]) -> float:
        pairs = [p for p in zip(chain(*gold), chain(*predicted), strict=True) if counted(*p)]
        return ratio(sum(equal(*pair) for pair in pairs), len(pairs))

    return stand_in


def bio(row: Row) -> Row:
    tags = []
    for before, label in pairwise([NONE, *row]):
        prefix = "I" if label == before else "B"
        tags.append(NONE if label == NONE else f"{prefix}-{label}")
    return tags


def relabelled(change: Function) -> Function:
    return lambda labels: spans([change(label) for label in labels])


def running_on(labels: Row) -> list[Any]:
    runs = [list(run) for _, run in groupby(labels, key=lambda label: label == NONE)]
    return spans([run[0] for run in runs for _ in run])


def from_counts(hits: int, found: int, wanted: int, empty: float = 0) -> dict[str, float]:
    precision, recall = (hits / size if size else empty for size in (found, wanted))
    return {
        "precision": precision,
        "recall": recall,
        "balanced": ratio(2 * precision * recall, precision + recall),
    }


def counting(hits: Function, empty: float = 0) -> Function:
    """An `entity_scores` that counts `hits(predicted spans, gold spans)`."""

    def stand_in(gold: list[Row], predicted: list[Row]) -> dict[str, float]:
        found, wanted = entities(predicted), entities(gold)
        return from_counts(hits(found, wanted), len(found), len(wanted), empty)

    return stand_in


def touching(found: set[Any], wanted: set[Any]) -> int:
    by_token = {
        (note, i, label) for note, start, end, label in wanted for i in range(start, end + 1)
    }
    return sum(any((n, i, x) in by_token for i in range(a, b + 1)) for n, a, b, x in found)


def per_note(gold: list[Row], predicted: list[Row]) -> dict[str, float]:
    each = [entity_scores([a], [b]) for a, b in zip(gold, predicted, strict=True)]
    precision = mean([scores["precision"] for scores in each])
    recall = mean([scores["recall"] for scores in each])
    return {"precision": precision, "recall": recall, "balanced": balanced(precision, recall)}


def twice_missed(gold: list[Row], predicted: list[Row]) -> dict[str, float]:
    """Each wrong span that touches a gold span counts as a miss of it."""
    found, wanted = entities(predicted), entities(gold)
    near = touching(found - wanted, wanted)
    return from_counts(
        len(found & wanted), len(found), len(wanted) + near - touching(wanted - found, found)
    )


def skipping_empty_gold(gold: list[Row], predicted: list[Row]) -> EntityScores:
    kept = []
    for gold_row, row in zip(gold, predicted, strict=True):
        kept.append(row if spans(gold_row) else gold_row)
    return entity_scores(gold, kept)


def unguarded_balance(gold: list[Row], predicted: list[Row]) -> EntityScores:
    scores = entity_scores(gold, predicted)
    precision, recall = scores["precision"], scores["recall"]
    return scores | {"balanced": 2 * precision * recall / (precision + recall)}


def dividing(gold: list[Row], predicted: list[Row]) -> EntityScores:
    found, wanted = entities(predicted), entities(gold)
    return entity_scores(gold, predicted) | {
        "precision": len(found & wanted) / len(found),
        "recall": len(found & wanted) / len(wanted),
    }


def padded_accuracy(gold: list[Row], predicted: list[Row]) -> float:
    longest = max(map(len, gold))
    sides = ([[*row, *[NONE] * (longest - len(row))] for row in rows] for rows in (gold, predicted))
    return token_accuracy(*sides)


MISTAKES = [
    Mistake(
        "accuracy-on-gold-marks",
        "NL66.token-accuracy",
        "tokens that gold leaves unmarked are not counted",
        "Taggers often leave the outside label out. Here every token counts.",
        replaces=token_accuracy,
        by=accuracy_over(lambda gold, predicted: gold != NONE),
    ),
    Mistake(
        "right-none-not-counted",
        "NL66.token-accuracy",
        "tokens that both sides leave unmarked are not counted",
        "Count every token. A token that both sides label 'none' is right.",
        replaces=token_accuracy,
        by=accuracy_over(lambda *labels: set(labels) != {NONE}),
    ),
    Mistake(
        "accuracy-ignores-labels",
        "NL66.token-accuracy",
        "any mark equals any other mark",
        "The overlap metric ignores the label, but accuracy compares it.",
        replaces=token_accuracy,
        by=accuracy_over(lambda *labels: True, lambda a, b: (a == NONE) == (b == NONE)),
    ),
    Mistake(
        "accuracy-on-bio-tags",
        "NL66.token-accuracy",
        "accuracy is taken on BIO tags",
        "With BIO tags, a right label counts as wrong if its span starts elsewhere. Compare the "
        "plain labels.",
        replaces=token_accuracy,
        by=lambda gold, predicted: token_accuracy([*map(bio, gold)], [*map(bio, predicted)]),
    ),
    Mistake(
        "accuracy-averaged-per-note",
        "NL66.pooled",
        "token accuracy is averaged per note",
        "Pool the tokens of all notes, and divide once (a micro average).",
        replaces=token_accuracy,
        by=lambda gold, predicted: mean(
            [token_accuracy([a], [b]) for a, b in zip(gold, predicted, strict=True) if a]
        ),
    ),
    Mistake(
        "accuracy-averaged-with-empty-notes",
        "NL66.pooled",
        "token accuracy is averaged per note, with 0 for an empty one",
        "Pool the tokens of all notes, and divide once (a micro average).",
        replaces=token_accuracy,
        by=lambda gold, predicted: mean(
            [token_accuracy([a], [b]) if a else 0 for a, b in zip(gold, predicted, strict=True)]
        ),
    ),
    Mistake(
        "exclusive-span-end",
        "NL67.span-form",
        "a span's end is exclusive",
        "The end is the position of the span's last token, unlike the end of a slice.",
        replaces=spans,
        by=lambda labels: [[a, int(b) + 1, x] for a, b, x in spans(labels)],
    ),
    Mistake(
        "positions-from-one",
        "NL67.span-form",
        "positions count from 1",
        "The first token has position 0.",
        replaces=spans,
        by=lambda labels: spans([NONE, *labels]),
    ),
    Mistake(
        "null-for-no-spans",
        "NL67.span-form",
        "a row with no span gives null",
        "Return []. Some languages write an empty list that was never allocated as null.",
        replaces=spans,
        by=lambda labels: spans(labels) or None,
    ),
    Mistake(
        "last-span-lost",
        "NL67.maximal-run",
        "a span at the row's end is lost",
        "The end of the row closes a span, as a change of label does.",
        replaces=spans,
        by=lambda labels: [span for span in spans(labels) if span[1] != len(labels) - 1],
    ),
    Mistake(
        "span-runs-on",
        "NL67.maximal-run",
        "a span continues when the label changes",
        "Any change of label ends a span, and not only a change to 'none'.",
        replaces=spans,
        by=running_on,
    ),
    Mistake(
        "a-span-for-each-token",
        "NL67.maximal-run",
        "each marked token is a span",
        "Neighbours with one label form one span.",
        replaces=spans,
        by=lambda labels: [[i, i, label] for i, label in enumerate(labels) if label != NONE],
    ),
    Mistake(
        "label-cut-at-a-hyphen",
        "NL67.whole-labels",
        "labels are cut at a hyphen",
        "Labels are not BIO tags. Compare whole labels.",
        replaces=spans,
        by=relabelled(lambda label: label.rpartition("-")[2]),
    ),
    Mistake(
        "o-is-unmarked",
        "NL67.whole-labels",
        "the label O is taken as unmarked",
        "That is the BIO convention. Here only 'none' is unmarked.",
        replaces=spans,
        by=relabelled(lambda label: NONE if label == "O" else label),
    ),
    Mistake(
        "empty-label-is-unmarked",
        "NL67.whole-labels",
        "the empty label is taken as unmarked",
        "Only 'none' is unmarked. The empty string is a label like any other.",
        replaces=spans,
        by=relabelled(lambda label: label or NONE),
    ),
    Mistake(
        "hit-ignores-the-label",
        "NL67.hit",
        "a span with the wrong label is a hit",
        "Start, end and label must all agree.",
        replaces=entities,
        by=lambda rows: {span[:3] for span in entities(rows)},
    ),
    Mistake(
        "hit-ignores-the-end",
        "NL67.hit",
        "a span with the wrong end is a hit",
        "Start, end and label must all agree.",
        replaces=entities,
        by=lambda rows: {(note, start, label) for note, start, _, label in entities(rows)},
    ),
    Mistake(
        "hit-by-touching",
        "NL67.hit",
        "a span that only overlaps a gold span is a hit",
        "That is partial matching. Start, end and label must all agree.",
        replaces=entity_scores,
        by=counting(touching),
    ),
    Mistake(
        "spans-of-all-notes-in-one-set",
        "NL67.hit",
        "spans are compared without regard to which note they are in",
        "Equal spans in two notes are different entities. Match spans within each note.",
        replaces=entities,
        by=lambda rows: {span[1:] for span in entities(rows)},
    ),
    Mistake(
        "rows-run-together",
        "NL67.hit",
        "a span runs on from one note into the next",
        "Read each row by itself.",
        replaces=entities,
        by=lambda rows: entities([[*chain(*rows)]]),
    ),
    Mistake(
        "entity-sides-swapped",
        "NL67.pooled",
        "entity precision and recall are swapped",
        "Gold is the first argument. Precision divides by the predicted spans.",
        replaces=entity_scores,
        by=lambda gold, predicted: entity_scores(predicted, gold),
    ),
    Mistake(
        "entities-averaged-per-note",
        "NL67.pooled",
        "entity precision and recall are averaged per note",
        "Pool the hits and spans of all notes, and divide once (a micro average).",
        replaces=entity_scores,
        by=per_note,
    ),
    Mistake(
        "split-span-counted-twice",
        "NL67.pooled",
        "a gold span that is split is missed once for each piece",
        "Recall divides by the number of gold spans.",
        replaces=entity_scores,
        by=twice_missed,
    ),
    Mistake(
        "no-spans-crashes",
        "NL67.no-spans",
        "having no gold span or no predicted span causes an error",
        "Return 0 when a denominator is 0.",
        replaces=entity_scores,
        by=dividing,
    ),
    Mistake(
        "no-spans-scores-one",
        "NL67.no-spans",
        "precision or recall is 1 when there is no span to divide by",
        "Return 0 when a denominator is 0.",
        replaces=entity_scores,
        by=counting(lambda found, wanted: len(found & wanted), empty=1),
    ),
    Mistake(
        "accuracy-of-the-last-note",
        "NL66.pooled",
        "token accuracy is that of the last note alone",
        "Count the tokens of all notes.",
        replaces=token_accuracy,
        by=lambda gold, predicted: accuracy_over(lambda *labels: True)(gold[-1:], predicted[-1:]),
    ),
    Mistake(
        "notes-without-gold-skipped",
        "NL67.pooled",
        "notes without a gold span are skipped",
        "A span that is predicted in such a note is a false positive, and lowers precision.",
        replaces=entity_scores,
        by=skipping_empty_gold,
    ),
    Mistake(
        "no-hits-crashes",
        "NL67.no-spans",
        "having no hit causes an error",
        "Precision and recall are both 0 then, and so is the balanced form.",
        replaces=entity_scores,
        by=unguarded_balance,
    ),
    Mistake(
        "padding-counted-as-right",
        "NL66.pooled",
        "the score is as if rows were padded to the longest, and the padding were right",
        "Count only the tokens that there are.",
        replaces=token_accuracy,
        by=padded_accuracy,
    ),
]
