"""The reference: two lessons on NLP metrics as 17 pure functions over JSON values.

Read the modules in the order in which data flows:

    values, counting     the names of things, and the little arithmetic that scores share
    text                 tokens, n-gram overlap (ROUGE-N) and the balanced form (F1)
    fiction, notes       the invented world, and the corpus that is drawn from it
    learning             gold labels, and what is learned from the training notes
    summaries            lesson 1: four procedures and their scores
    systems, metrics     lesson 2: four systems, four metrics and their baselines

It takes the lessons' bare labels and tokens, not BIO tags. For those, use `nlspec score`.

Input that has no answer raises ValueError. The checks for that are in guards and validity, which
a first reading can skip.
"""

from .learning import gold_labels
from .metrics import (
    baselines,
    document_accuracy,
    document_kind,
    entity_scores,
    marked_recall,
    spans,
    token_accuracy,
)
from .notes import corpus, random_stream
from .summaries import content_ok, score_summaries, summarize
from .systems import label_tokens
from .text import balanced, overlap, tokenize

__all__ = [
    "balanced",
    "baselines",
    "content_ok",
    "corpus",
    "document_accuracy",
    "document_kind",
    "entity_scores",
    "gold_labels",
    "label_tokens",
    "marked_recall",
    "overlap",
    "random_stream",
    "score_summaries",
    "spans",
    "summarize",
    "token_accuracy",
    "tokenize",
]
