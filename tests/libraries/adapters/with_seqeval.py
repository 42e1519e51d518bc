"""seqeval. It reads spans from BIO tags, and is silently wrong on bare labels."""

from seqeval import metrics
from seqeval.metrics.sequence_labeling import get_entities


def bio(row):
    return [
        "O" if label == "none" else f"{'I' if row[i - 1 : i] == [label] else 'B'}-{label}"
        for i, label in enumerate(row)
    ]


def spans(labels):
    return [[start, end, label] for label, start, end in get_entities(bio(labels))]


def entity_scores(gold, predicted):
    rows = [[bio(row) for row in side] for side in (gold, predicted)]
    return {
        "precision": metrics.precision_score(*rows, zero_division=0),
        "recall": metrics.recall_score(*rows, zero_division=0),
        "balanced": metrics.f1_score(*rows, zero_division=0),
    }


def token_accuracy(gold, predicted):
    """On the bare labels: accuracy on BIO tags is another quantity."""
    return metrics.accuracy_score(gold, predicted)
