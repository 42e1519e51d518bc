"""The reference: two lessons on NLP metrics as 17 pure functions over JSON values.

Read the modules in the order in which data flows:

    values, counting     the types of the data, and the arithmetic that all scores share
    text                 tokens, n-gram overlap (ROUGE-N) and the balanced form (F1)
    fiction, notes       the settings of the synthetic data, and the corpus drawn from them
    learning             gold labels, and what is learned from the training notes
    summaries            lesson 1: four procedures (summarizers) and their scores
    systems, metrics     lesson 2: four systems (taggers), four metrics and their baselines

Labels are plain class names, as in the lessons. To score BIO tags, use `nlspec score`.

Invalid input raises ValueError. The functions named `require...` and `checked...` see to that. They
are in the modules guards and validity, which you can skip on a first reading.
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
