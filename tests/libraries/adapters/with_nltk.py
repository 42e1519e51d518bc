"""nltk. BLEU's clipped precision takes tokens, and is recall when the texts change places."""

from nltk.metrics import accuracy
from nltk.translate.bleu_score import modified_precision

import nlref


def overlap(candidate, reference, n):
    found, wanted = nlref.tokenize(candidate), nlref.tokenize(reference)
    return {
        "precision": float(modified_precision([wanted], found, n)),
        "recall": float(modified_precision([found], wanted, n)),
    }


def token_accuracy(gold, predicted):
    return accuracy(*([label for row in rows for label in row] for rows in (gold, predicted)))
