"""Scores of your own labels or summaries, each beside its baseline. See docs/scoring.md."""

from nlspec.tool.scoring import score_labels, score_summaries

__all__ = ["score_labels", "score_summaries"]
