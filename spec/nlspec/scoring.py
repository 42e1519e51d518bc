"""Scores of your own labels or summaries, each beside its baseline. See docs/scoring.md."""

from nlspec.tool.scoring.errors import DataWarning
from nlspec.tool.scoring.functions import score_labels, score_summaries

__all__ = ["DataWarning", "score_labels", "score_summaries"]
