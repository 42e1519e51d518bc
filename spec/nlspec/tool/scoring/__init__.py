"""Scoring a user's own labels or summaries. The public names are in `nlspec.scoring`."""
