"""The lessons' tables for a reader's own data. docs/scoring.md describes the two functions.

functions                                     the two functions: read whole, count, conclude
reading/                                      from what people have to the records of `data`
rows, schemes, words, labels, summaries       counting, for all texts at once
bootstrap, comparison, conclusions, report    what the scores mean
"""

from .errors import DataWarning
from .functions import score_labels, score_summaries

__all__ = ["DataWarning", "score_labels", "score_summaries"]
