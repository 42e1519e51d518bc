"""The lessons' tables for a reader's own data. docs/scoring.md describes the two functions.

records, columns, tagged_files, alignment, text_files    reading what people have
tagged, schemes, words                                   tags as spans, and texts as tokens
rows, labels, summaries                                  counting, for all texts at once
bootstrap, comparison, conclusions, report               what the scores mean
"""

from .labels import score_labels
from .summaries import score_summaries

__all__ = ["score_labels", "score_summaries"]
